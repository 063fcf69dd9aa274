package cli

import (
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// The least time between two reports of progress, on a terminal and elsewhere.
const (
	barInterval  = 100 * time.Millisecond
	lineInterval = 5 * time.Second
)

const barWidth = 12

// A meter shows progress on stderr: as a bar on a terminal, and otherwise as a line now and then.
type meter struct {
	env        *environment
	steps      int
	onTerminal bool
	shownAt    time.Time
	// predicts adds the time that is left.
	predicts bool

	// screen and bar are nil while nothing is drawn. The screen reads label from a goroutine of its own.
	screen *mpb.Progress
	bar    *mpb.Bar
	label  atomic.Value
}

// newMeter returns a meter whose bar has so many steps, or is a spinner for −1.
func newMeter(env *environment, steps int) *meter {
	return &meter{env: env, steps: steps, onTerminal: isTerminal(env.stderr), shownAt: time.Now(), predicts: steps > 0}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// due reports whether it is time to show progress again.
func (m *meter) due() bool {
	return time.Since(m.shownAt) >= lineInterval || m.onTerminal && time.Since(m.shownAt) >= barInterval
}

// show moves and labels the bar, or else writes the line.
func (m *meter) show(step int, label, line string) {
	elapsed := time.Since(m.shownAt)
	if m.shownAt = time.Now(); !m.onTerminal {
		m.env.logf("%s", line)
		return
	}
	m.label.Store(label)
	// A full bar would end itself.
	current := int64(max(min(step, m.steps-1), 0))
	if m.bar == nil {
		m.draw()
		m.bar.SetCurrent(current)
	} else {
		m.bar.EwmaSetCurrent(current, elapsed)
	}
}

// draw puts the label last, since that is what a narrow terminal cuts.
func (m *meter) draw() {
	var style mpb.BarFillerBuilder = mpb.BarStyle()
	var after []decor.Decorator
	width := barWidth
	if m.steps < 0 {
		style, width = mpb.SpinnerStyle("|", "/", "-", `\`), 1
	} else {
		after = append(after, decor.NewPercentage("%d "))
	}
	if m.predicts {
		const averagedUpdates = 60
		after = append(after, decor.EwmaETA(decor.ET_STYLE_GO, averagedUpdates), decor.Name(" left, "))
	}
	after = append(after, decor.Any(func(decor.Statistics) string { return m.label.Load().(string) }))
	m.screen = mpb.New(mpb.WithOutput(m.env.stderr), mpb.WithRefreshRate(barInterval))
	m.bar = m.screen.New(int64(m.steps), style, mpb.BarWidth(width), mpb.AppendDecorators(after...))
}

// clear takes the bar off the terminal, until the next show.
func (m *meter) clear() {
	if m.bar != nil {
		m.bar.Abort(true)
		m.screen.Wait()
		m.screen, m.bar = nil, nil
	}
}
