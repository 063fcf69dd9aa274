package cli

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"chuhe/internal/pipeline"
	"chuhe/internal/rundir"
)

// lineInterval is the time between lines of progress where there is no terminal.
const lineInterval = 5 * time.Second

// barSteps is the resolution of a bar.
const barSteps = 1000

// A stageProgress shows a stage on stderr: as a bar on a terminal, and
// otherwise as a line now and then. It is a pipeline.Observer.
type stageProgress struct {
	env     *environment
	started time.Time
	// describe says how the stage stands, and what share of it is done, which is negative if it has no end.
	describe func(p *stageProgress) (text string, share float64)

	mu      sync.Mutex
	status  pipeline.Status
	verdict *rundir.Metric // the last, or nil
	bar     *progressbar.ProgressBar
	shownAt time.Time
}

func newStageProgress(env *environment, describe func(*stageProgress) (string, float64)) *stageProgress {
	p := &stageProgress{env: env, started: time.Now(), describe: describe, shownAt: time.Now()}
	if file, ok := env.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		steps := barSteps
		if _, share := describe(p); share < 0 {
			steps = -1
		}
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(file), progressbar.OptionSetWidth(10),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionSpinnerType(9))
	}
	return p
}

func (p *stageProgress) elapsed() time.Duration { return max(time.Since(p.started), time.Millisecond) }

func (p *stageProgress) perSecond(n int64) float64 { return float64(n) / p.elapsed().Seconds() }

func (p *stageProgress) Progress(status pipeline.Status) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = status
	text, share := p.describe(p)
	text = fmt.Sprintf("%d:%02d %s", int(p.elapsed().Minutes()), int(p.elapsed().Seconds())%60, text)
	if p.bar != nil {
		p.bar.Describe(text)
		// A full bar would end itself.
		_ = p.bar.Set(min(max(int(share*barSteps), 0), barSteps-1))
	} else if time.Since(p.shownAt) >= lineInterval {
		p.shownAt = time.Now()
		p.env.logf("%s", text)
	}
}

func (p *stageProgress) Judged(m rundir.Metric) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.verdict = &m
}

func (p *stageProgress) Warn(err error) { p.say("Warning: " + err.Error()) }

// say writes a line that stays.
func (p *stageProgress) say(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
	p.env.logf("%s", line)
}

func (p *stageProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// run calls a stage on the threads that a flag asks for, and leaves the terminal's line clear.
func (p *stageProgress) run(threads int, stage func(pipeline.Options) error) error {
	defer p.clear()
	return stage(pipeline.Options{Threads: threads, Observer: p})
}

func verdictText(m *rundir.Metric) string {
	word := "rejected"
	if m.Promoted {
		word = "promoted"
	}
	return fmt.Sprintf("%s +%d=%d-%d", word, m.GateWins, m.GateDraws, m.GateLosses)
}
