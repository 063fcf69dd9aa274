package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"chuhe/internal/ladder"
)

// A ladderProgress shows a ladder on stderr: as a bar on a terminal, and
// otherwise as a line now and then.
type ladderProgress struct {
	env      *environment
	bar      *progressbar.ProgressBar
	interval time.Duration
	shownAt  time.Time
}

func newLadderProgress(env *environment) *ladderProgress {
	p := &ladderProgress{env: env, interval: lineInterval, shownAt: time.Now()}
	if file, ok := env.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.interval = 100 * time.Millisecond
		p.bar = progressbar.NewOptions(100, progressbar.OptionSetWriter(file), progressbar.OptionSetWidth(30), progressbar.OptionClearOnFinish())
	}
	return p
}

func (p *ladderProgress) show(now ladder.Progress) {
	if time.Since(p.shownAt) < p.interval {
		return
	}
	p.shownAt = time.Now()
	percent := int(100 * now.Done)
	if p.bar == nil {
		p.env.logf("%d games, %d%% done", now.Games, percent)
		return
	}
	p.bar.Describe(fmt.Sprintf("%d games", now.Games))
	_ = p.bar.Set(percent)
}

func (p *ladderProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
