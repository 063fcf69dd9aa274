package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chuhe/internal/learn/compare"
	"chuhe/internal/store/rundir"
)

func TestCompareGoesOnFromCopiesOfARun(t *testing.T) {
	source, dir := t.TempDir(), t.TempDir()
	succeeds(t, "run", "--dir", source, "--config", "smoke", "--set", "gate.enabled=false", "--positions", "8000", "--threads", "1")
	before := verified(t, source)
	args := []string{"compare", "stored", "train.reuse=1", "--from", source, "--positions", "8000", "--seeds", "2", "--games", "4", "--limit", "nodes=4", "--dir", dir}
	r := reportOf[compare.Report](t, args...)
	for i, c := range r.Configs {
		for _, run := range c.Runs {
			copied, _ := rundir.Open(run.Dir)
			if s := verified(t, run.Dir); s.Positions < before.Positions+8000 || copied.Config.Seed != run.Seed || copied.Config.Gate.Enabled || (copied.Config.Train.Reuse == 1) != (i == 1) {
				t.Errorf("%s: got %+v with %+v, want the source's games and settings, with the change and 8000 more positions", c.Name, s, copied.Config)
			}
		}
		if len(c.Curve) != 3 || c.Curve[0].Budget != 2000 || c.Curve[2].Elo != c.Elo {
			t.Errorf("%s: got the curve %v, want three points from a quarter of the budget to the end", c.Name, c.Curve)
		}
	}
	if picture, _ := os.ReadFile(r.Chart); verified(t, source).Positions != before.Positions || !strings.HasPrefix(string(picture), "\x89PNG") {
		t.Errorf("the source has changed, or %s is no picture", r.Chart)
	}
}

func TestCompareTrainsAfreshWhenItsFirstNetworkHasChanged(t *testing.T) {
	dir, first := t.TempDir(), filepath.Join(t.TempDir(), "first.safetensors")
	var folders []string
	for _, seed := range []string{"1", "2"} {
		source := t.TempDir()
		succeeds(t, "run", "--dir", source, "--config", "smoke", "--seed", seed, "--positions", "1")
		if err := os.Rename(filepath.Join(source, "champion.safetensors"), first); err != nil {
			t.Fatal(err)
		}
		r := reportOf[compare.Report](t, "compare", "smoke,gate.enabled=false", "smoke,gate.enabled=false,train.reuse=1", "--init", first,
			"--positions", "4000", "--seeds", "1", "--games", "2", "--limit", "nodes=4", "--dir", dir)
		folders = append(folders, r.Configs[0].Runs[0].Dir)
	}
	if folders[0] == folders[1] {
		t.Errorf("%s stands for runs from two networks", folders[0])
	}
}

func TestCompareSaysWhenNothingWasTrained(t *testing.T) {
	args := []string{"compare", "smoke", "smoke,train.reuse=1", "--positions", "100", "--seeds", "1", "--dir", t.TempDir()}
	// The second call finds the runs that the first has stored.
	for range 2 {
		fails(t, exitFailed, "nothing was trained for smoke", args...)
	}
}
