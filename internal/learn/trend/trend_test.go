package trend

import (
	"path/filepath"
	"strings"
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

func TestARunFromATrainedNetworkStallsOnlyOnceItHasPlayedAsMuch(t *testing.T) {
	dir := &rundir.Dir{Path: t.TempDir(), State: rundir.State{Inherited: 1000}}
	for _, c := range []struct {
		positions int64
		want      Trend
	}{{500, ""}, {700, ""}, {1000, ""}, {1400, Stalled}} {
		if err := dir.AddGain(rundir.Gain{Positions: c.positions, EarlierPairs: [5]int{20, 20, 40, 20, 20}}); err != nil {
			t.Fatal(err)
		}
		if r := Now(dir); r.Trend != c.want || !strings.HasSuffix(r.String(), "from halfway through this run") {
			t.Errorf("at %d positions: got %q and %q, want %q and no claim of half the positions", c.positions, r.Trend, r, c.want)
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

func TestAReportShowsASweepAsGamesAndSaysItsAge(t *testing.T) {
	dir := &rundir.Dir{Path: t.TempDir(), State: rundir.State{Generation: 40, Champion: 39, CPUSeconds: 100}}
	if err := dir.AddGain(rundir.Gain{Generation: 5, Earlier: 2, CPUSeconds: 10, EarlierPairs: [5]int{4: 6}, BuiltinPairs: [5]int{2}}); err != nil {
		t.Fatal(err)
	}
	const want = "generation 5 won all 12 games against generation 2, which had half its positions, and lost all 4 games against the built-in network; " +
		"that was an earlier champion, 35 generations and 1m30s of processor time ago"
	if r := Now(dir); r.String() != want || r.BuiltinBound != "unknown" {
		t.Errorf("got %q with the bound %q, want %q and no bound", r, r.BuiltinBound, want)
	}
	if r := Of([]rundir.Gain{{BuiltinPairs: [5]int{2}, BuiltinReplaced: true}}); !strings.HasSuffix(r.String(), "the built-in network of another version") {
		t.Errorf("got %q, want it to say that the built-in network was another", r)
	}
}
