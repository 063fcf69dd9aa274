package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// The least time between two reports of progress, on a terminal and elsewhere.
const (
	barInterval  = 100 * time.Millisecond
	lineInterval = 5 * time.Second
)

// A meter shows progress on stderr: as a bar on a terminal, and otherwise as a line now and then.
type meter struct {
	env      *environment
	bar      *progressbar.ProgressBar // nil without a terminal
	interval time.Duration
	shownAt  time.Time
	// drawn is the width of the line on the terminal.
	drawn int
}

// newMeter returns a meter whose bar has so many steps, or is a spinner for −1.
func newMeter(env *environment, steps int, options ...progressbar.Option) *meter {
	m := &meter{env: env, interval: lineInterval, shownAt: time.Now()}
	if isTerminal(env.stderr) {
		// The meter draws the line itself, since the library neither fits it to the terminal nor erases it on Windows.
		options = append(options, progressbar.OptionSetWidth(10), progressbar.OptionSetWriter(io.Discard))
		m.bar, m.interval = progressbar.NewOptions(steps, options...), barInterval
	}
	return m
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// due reports whether it is time to show progress again.
func (m *meter) due() bool { return time.Since(m.shownAt) >= m.interval }

// show moves and labels the bar, or else writes the line.
func (m *meter) show(step int, label, line string) {
	m.shownAt = time.Now()
	if m.bar == nil {
		m.env.logf("%s", line)
		return
	}
	_ = m.bar.Set(step)
	columns, _, _ := term.GetSize(int(m.env.stderr.(*os.File).Fd()))
	m.draw(fitLine(label, strings.TrimSpace(m.bar.String()), columns))
}

// fitLine shortens the label first. It leaves the last column free, since filling that starts a new line on some terminals.
func fitLine(label, bar string, columns int) string {
	if columns <= 0 {
		columns = 80
	}
	room := max(columns-2-len([]rune(bar)), 0)
	return fmt.Sprintf("%.*s", columns-1, strings.TrimSpace(fmt.Sprintf("%.*s %s", room, label, bar)))
}

// draw replaces the line, with spaces over whatever is left of the last.
func (m *meter) draw(line string) {
	_, _ = fmt.Fprintf(m.env.stderr, "\r%-*s", m.drawn, line)
	m.drawn = len([]rune(line))
}

func (m *meter) clear() {
	if m.drawn > 0 {
		m.draw("")
		_, _ = fmt.Fprint(m.env.stderr, "\r")
	}
}
