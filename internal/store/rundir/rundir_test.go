package rundir

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"chuhe/configs"
	"chuhe/internal/store/filelock"
	"chuhe/internal/testing/errtest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newOwner(t *testing.T) *Owner {
	t.Helper()
	config := configs.Default()
	config.Network.Hidden = 32
	d, _, err := OpenOrCreate(t.TempDir(), func() (Initial, error) { return Initial{Config: config}, nil })
	check(t, err)
	o, err := Own(d.Path)
	check(t, err)
	t.Cleanup(o.Close)
	return o
}

func judge(t *testing.T, o *Owner, promoted bool) {
	t.Helper()
	candidate, err := o.Champion()
	check(t, err)
	candidate.Generation = o.State.Generation + 1
	check(t, o.Commit(candidate, &Metric{Promoted: promoted}, 0))
}

// Putting an older file back makes the folder that a kill in the middle of a commit leaves.
func TestOwnerFinishesOrUndoesACommit(t *testing.T) {
	for _, c := range []struct {
		unwritten []string
		want      int
	}{{[]string{championFile}, 2}, {[]string{championFile, stateFile}, 2}, {[]string{championFile, stateFile, metricsFile}, 1}} {
		o := newOwner(t)
		judge(t, o, true)
		old := map[string][]byte{}
		for _, name := range c.unwritten {
			old[name], _ = os.ReadFile(o.file(name))
		}
		judge(t, o, true)
		for name, content := range old {
			check(t, os.WriteFile(o.file(name), content, 0o666))
		}
		o.Close()

		o, err := Own(o.Path)
		check(t, err)
		champion, err := o.Champion()
		check(t, err)
		metrics, _ := os.ReadFile(o.file(metricsFile))
		if champion.Generation != c.want || bytes.Count(metrics, []byte("\n")) != c.want || len(o.storedGenerations()) != c.want+1 {
			t.Errorf("without %v: champion %d, networks %v and metrics\n%s\nwant all three at generation %d", c.unwritten, champion.Generation, o.storedGenerations(), metrics, c.want)
		}
		o.Close()
	}
}

func TestRejectionKeepsTheChampion(t *testing.T) {
	o := newOwner(t)
	for _, promoted := range []bool{true, false, false} {
		judge(t, o, promoted)
	}
	d, err := Open(o.Path)
	check(t, err)
	if s := d.State; s.Generation != 3 || s.Champion != 1 || s.Streak() != 2 || !slices.Equal(d.Generations(), []int{0, 1}) {
		t.Errorf("got %+v with %v; want generation 3, champion 1, and the networks 0 and 1", s, d.Generations())
	}
}

func TestThinningIsLogarithmic(t *testing.T) {
	var kept []int
	for generation := range 10_001 {
		kept = append(kept, generation)
		extra := surplus(kept)
		kept = slices.DeleteFunc(kept, func(g int) bool { return slices.Contains(extra, g) })
	}
	if len(kept) > 80 || kept[0] != 0 || kept[len(kept)-keptNewest] != 10_001-keptNewest {
		t.Fatalf("kept %v; want at most 80, with the first and the newest", kept)
	}
	for i := 1; i < len(kept); i++ {
		if float64(kept[i]) > 1.3*float64(kept[i-1]+1) {
			t.Errorf("nothing is kept between %d and %d, want gaps of at most 30%%", kept[i-1], kept[i])
		}
	}
}

func TestBadStateIsNamed(t *testing.T) {
	o := newOwner(t)
	for text, cause := range map[string]string{
		`{"version": 1`:                   "damaged",
		`{"version": 1, "generation": 2}`: "do not add up",
		`{"version": 2, "champion": []}`:  "newer version",
	} {
		check(t, os.WriteFile(o.file(stateFile), []byte(text), 0o666))
		_, err := Open(o.Path)
		errtest.Want(t, err, cause)
		errtest.Want(t, err, stateFile)
	}
}

func FuzzStateAndMetrics(f *testing.F) {
	f.Add([]byte(`{"version":1,"generation":2,"champion":1,"promotions":1,"rejections":1}`), []byte("{\"generation\":1}\n\n{\"generation\":3}\n{"))
	f.Fuzz(func(t *testing.T, state, metrics []byte) {
		s, err := parseState(state)
		if err != nil {
			return
		}
		d := &Dir{Path: t.TempDir(), State: s}
		check(t, os.WriteFile(filepath.Join(d.Path, metricsFile), metrics, 0o666))
		read, err := d.Metrics()
		if err == nil && slices.ContainsFunc(read, func(m Metric) bool { return m.Generation > s.Generation }) {
			t.Errorf("read %+v, want no uncommitted generation", read)
		}
		r := &repair{survey: &survey{Dir: d, log: parseMetrics(metrics)}}
		if r.planMetrics(); r.log.fault("") != nil {
			t.Errorf("after repair: %v", r.log.fault(""))
		}
	})
}

// The golden folder has no networks or games, which have golden files of their own.
func TestGoldenFolder(t *testing.T) {
	d, err := Open("testdata/v1")
	check(t, err)
	metrics, err := d.Metrics()
	check(t, err)
	teachers, err := d.Teachers()
	check(t, err)
	if s := d.State; s.Generation != 2 || s.Champion != 2 || s.CandidateAt != 6232 || s.WallSeconds != 1.919593086 {
		t.Errorf("got %+v, want the counters in the folder's run.json", s)
	}
	if c := d.Config; c.Seed != 5 || c.Train.Reuse != 2 || c.SelfPlay.Simulations != 16 || c.Rules.NoCaptureLimit != 120 {
		t.Errorf("got %+v; want seed 5, reuse 2, 16 simulations and a limit of 120", c)
	}
	if len(metrics) != 2 || metrics[1].Positions != 7217 || metrics[1].GatePairs != [5]int{1, 0, 3, 1, 1} || !slices.Equal(teachers, []string{"the network builtin"}) {
		t.Errorf("got %+v and %q, want the folder's two metrics and one teacher", metrics, teachers)
	}
}

func TestThinningSparesAGenerationInUse(t *testing.T) {
	o := newOwner(t)
	const used = 11
	for range used {
		judge(t, o, true)
	}
	release := filelock.Share(o.NetworkPath(used))
	for range keptNewest + 1 {
		judge(t, o, true)
	}
	spared := slices.Contains(o.Generations(), used)
	release()
	if judge(t, o, true); !spared || slices.Contains(o.Generations(), used) {
		t.Errorf("spared: %v, and afterwards %v are kept; want generation %d to go only once it is released", spared, o.Generations(), used)
	}
}
