package cli

import (
	"fmt"
	"sync"
	"time"

	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/trend"
	"chuhe/internal/store/rundir"
)

// barSteps is the resolution of a bar.
const barSteps = 1000

// A stageProgress shows a stage of the pipeline. It is a pipeline.Observer.
type stageProgress struct {
	*meter
	started time.Time
	// describe says how the stage stands, and what share of it is done, which is negative if it has no end.
	describe func(p *stageProgress) (text string, share float64)

	mu      sync.Mutex
	status  pipeline.Status
	verdict *rundir.Metric // the last, or nil
}

func newStageProgress(env *environment, describe func(*stageProgress) (string, float64)) *stageProgress {
	p := &stageProgress{started: time.Now(), describe: describe}
	steps := barSteps
	if _, share := describe(p); share < 0 {
		steps = -1
	}
	p.meter = newMeter(env, steps)
	p.predicts = false
	return p
}

func (p *stageProgress) elapsed() time.Duration { return max(time.Since(p.started), time.Millisecond) }

func (p *stageProgress) perSecond(n int64) float64 { return float64(n) / p.elapsed().Seconds() }

func (p *stageProgress) Progress(status pipeline.Status) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = status
	if !p.due() {
		return
	}
	text, share := p.describe(p)
	text = fmt.Sprintf("%d:%02d %s", int(p.elapsed().Minutes()), int(p.elapsed().Seconds())%60, text)
	p.show(int(share*barSteps), text, text)
}

func (p *stageProgress) Judged(m rundir.Metric) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.verdict = &m
}

func (p *stageProgress) Measured(r trend.Report) {
	p.say(fmt.Sprintf("Measured: %v.", r))
	if warning := r.Warning(); warning != nil {
		p.Warn(warning)
	}
}

func (p *stageProgress) Warn(err error) { p.say("Warning: " + err.Error()) }

// say writes a line that stays.
func (p *stageProgress) say(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
	p.env.logf("%s", line)
}

func (p *stageProgress) sayf(format string, args ...any) { p.say(fmt.Sprintf(format, args...)) }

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
