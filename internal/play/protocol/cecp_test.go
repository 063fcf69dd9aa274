package protocol

import (
	"strings"
	"testing"
	"time"
)

func FuzzTimeControl(f *testing.F) {
	for _, lines := range []string{"level 40 0:30 0.5\ntime 1200\notim -3", "st 1e300\nnps 5000", "sd -1\nlevel 0 9999999999999999999 0"} {
		f.Add(lines)
	}
	f.Fuzz(func(t *testing.T, lines string) {
		control := defaultTimeControl
		for line := range strings.Lines(lines) {
			_ = control.set(splitCommand(line))
		}
		l := control.limits(3)
		if min(l.Nodes, l.Depth, l.Own.MovesToGo) < 0 || min(l.MoveTime, l.Own.Left, l.Own.Increment) < time.Duration(0) || !l.Timed() && l.Nodes == 0 && l.Depth == 0 {
			t.Errorf("limits that make no sense: %+v", l)
		}
	})
}
