package trend

import (
	"path/filepath"
	"testing"
	"time"

	"chuhe/internal/match/ladder/laddertest"
	"chuhe/internal/store/rundir"
)

func TestTheTrendNeedsEvidence(t *testing.T) {
	won, lost, level, few := [5]int{5, 5, 30, 20, 40}, [5]int{40, 20, 30, 5, 5}, [5]int{20, 20, 40, 20, 20}, [5]int{2, 1, 2, 1, 2}
	for _, c := range []struct {
		pairs [][5]int
		want  Trend
	}{
		{nil, ""}, {[][5]int{level, won}, Gaining}, {[][5]int{won, lost}, Sliding}, {[][5]int{level, level}, Stalled},
		{[][5]int{won, level}, ""}, {[][5]int{few, few}, ""}, {[][5]int{{0, 0, 0, 0, 30}}, Gaining},
	} {
		var gains []rundir.Gain
		for _, pairs := range c.pairs {
			gains = append(gains, rundir.Gain{EarlierPairs: pairs})
		}
		if r := Of(gains); r.Trend != c.want || (r.Warning() != nil) != (c.want == Sliding || c.want == Stalled) {
			t.Errorf("%v: got %q and %v, want %q", c.pairs, r.Trend, r.Warning(), c.want)
		}
	}
}

func TestTheMonitorKeepsToItsShare(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	laddertest.Grow(t, path, 1, 2)
	dir, err := rundir.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	m := NewMonitor(dir)
	for i, c := range []struct {
		positions int64
		used      time.Duration
		due       bool
	}{{900, time.Second, false}, {900, 10 * time.Second, true}, {5000, 10 * time.Second, false}, {1000, time.Hour, false}} {
		report, err := m.Work(t.Context(), c.positions, c.used, c.used)
		if err != nil || (report != nil) != c.due {
			t.Fatalf("call %d: got %v and %v, want a measurement: %v", i, report, err, c.due)
		}
		if c.due && (*report.Generation != 2 || *report.Builtin > 0 && report.BuiltinBound == "" || len(dir.Gains()) != 1) {
			t.Errorf("got %v, want generation 2 stored, and behind the built-in network", report)
		}
	}
}
