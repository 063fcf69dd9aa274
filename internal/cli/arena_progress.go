package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"chuhe/internal/arena"
)

// A matchProgress shows a match on stderr: as a bar on a terminal, and otherwise
// as a line now and then. Every forfeit gets a line.
type matchProgress struct {
	env   *environment
	match *arena.Match
	games int
	tally *arena.Tally

	bar      *progressbar.ProgressBar
	interval time.Duration
	shownAt  time.Time
}

func newMatchProgress(env *environment, m *arena.Match, games int, tally *arena.Tally) *matchProgress {
	p := &matchProgress{env: env, match: m, games: games, tally: tally, interval: lineInterval, shownAt: time.Now()}
	if file, ok := env.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.interval = 100 * time.Millisecond
		p.bar = progressbar.NewOptions(games, progressbar.OptionSetWriter(file), progressbar.OptionSetWidth(10),
			progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(m.SPRT == nil), progressbar.OptionClearOnFinish())
		_ = p.bar.Set(tally.Games.Games())
	}
	return p
}

func (p *matchProgress) show(played *arena.Played) {
	if played.Fault != "" {
		p.clear()
		p.env.logf("Game %d: %s loses by %s", played.Index+1, p.match.Players[played.Loser()].Spec.Name, played.Ending())
	}
	if time.Since(p.shownAt) < p.interval {
		return
	}
	p.shownAt = time.Now()
	results := p.tally.Games
	standing := fmt.Sprintf("+%d =%d -%d, Elo %v", results[2], results[1], results[0], p.tally.Estimate().Interval)
	if test := p.match.SPRT; test != nil {
		standing += fmt.Sprintf(", LLR %.2f", test.LLR(p.tally.Pairs))
	}
	if p.bar == nil {
		p.env.logf("%d of %d games: %s", results.Games(), p.games, standing)
		return
	}
	p.bar.Describe(standing)
	_ = p.bar.Set(results.Games())
}

func (p *matchProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
