package cli

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chuhe/data"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

var damageRounds = flag.Int("damage-rounds", 40, "how many damaged folders to try")

// A snapshot is a folder's files by their slashed names.
type snapshot map[string][]byte

func snapshotOf(t *testing.T, dir string) snapshot {
	t.Helper()
	files := snapshot{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (s snapshot) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range s {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (s snapshot) names(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

func (s snapshot) remove(prefix string) {
	for _, name := range s.names(prefix) {
		delete(s, name)
	}
}

// history returns a small check-only run at its creation and after each of several calls.
func history(t *testing.T, seed string) (moments []snapshot) {
	t.Helper()
	dir := t.TempDir()
	succeeds(t, "selfplay", "--dir", dir, "--config", "smoke", "--rules", "check-only", "--seed", seed, "--games", "1", "--threads", "1",
		"--set", "selfplay.simulations=2", "--set", "selfplay.max_plies=30", "--set", "gate.generation_base=200",
		"--set", "gate.min_pairs=1", "--set", "storage.keep_all_networks=true")
	for _, generations := range []string{"2", "1", "3", "1", ""} {
		if moments = append(moments, snapshotOf(t, dir)); generations != "" {
			succeeds(t, "run", "--dir", dir, "--threads", "1", "--generations", generations)
		}
	}
	return moments
}

// trainedWork lists the intact networks and games that a folder's run uses.
func trainedWork(t *testing.T, dir string) (work map[string]bool) {
	t.Helper()
	work = map[string]bool{}
	for name, content := range snapshotOf(t, dir) {
		if n, err := nn.Decode(content); err == nil && !strings.HasPrefix(name, "aside/") {
			work[fmt.Sprint("generation ", n.Generation)] = true
		}
		if strings.HasPrefix(name, "games/") {
			shard, _ := data.SalvageShard(filepath.Join(dir, name), data.Label{})
			for g := range shard.All() {
				work[fmt.Sprintf("game %x", sha256.Sum256(fmt.Append(nil, g)))] = true
			}
		}
	}
	return work
}

// recoverRun resumes a folder, after a repair if it is refused, and returns the refusal.
func recoverRun(t *testing.T, files snapshot) (dir, refusal string) {
	t.Helper()
	dir = files.write(t)
	unchanged := func() bool {
		now := snapshotOf(t, dir)
		maps.DeleteFunc(now, func(name string, _ []byte) bool { return strings.HasSuffix(name, ".lock") && files[name] == nil })
		return maps.EqualFunc(now, files, bytes.Equal)
	}
	verifies := chuhe(t, "status", dir, "--verify").status == exitDone
	resume := []string{"run", "--dir", dir, "--threads", "1", "--generations", "1"}
	got := chuhe(t, resume...)
	if got.status == exitDone {
		if succeeds(t, "repair", dir); !verified(t, dir).Verified {
			t.Error("it does not verify after a repair")
		}
		return dir, ""
	}
	if succeeds(t, "repair", dir, "--dry-run"); verifies || !strings.Contains(got.stderr, "chuhe repair") || !unchanged() {
		t.Fatalf("verifies: %v, unchanged: %v, and got %+v; want a refusal to fail verification, point to repair and change nothing", verifies, unchanged(), got)
	}
	said := succeeds(t, "repair", dir)
	verified(t, dir)
	if again := succeeds(t, "repair", dir); !strings.Contains(said, "Done") || !strings.Contains(again, "needs no repair") {
		t.Errorf("repair said %q and then %q, want it done in one go", said, again)
	}
	succeeds(t, resume...)
	return dir, got.stderr
}

func TestDamageThatPeopleDo(t *testing.T) {
	moments, stranger := history(t, "1"), history(t, "2")
	last := moments[len(moments)-1]
	whole := verified(t, last.write(t))
	editMetrics := func(old, replacement string) func(snapshot) {
		return func(s snapshot) {
			s["metrics.jsonl"] = bytes.Replace(s["metrics.jsonl"], []byte(old), []byte(replacement), 1)
		}
	}
	for name, c := range map[string]struct {
		damage func(snapshot)
		// refusal is "" if the run is to go on. lostMetrics is how many lines cannot be rebuilt.
		refusal     string
		lostMetrics int
	}{
		"a fresh run.json":  {func(s snapshot) { s["run.json"] = moments[0]["run.json"] }, "run.json only to 0", 0},
		"a bare run.json":   {func(s snapshot) { s["run.json"] = []byte(`{"version":1}`) }, "run.json only to 0", 0},
		"no run.json":       {func(s snapshot) { delete(s, "run.json") }, "has no run.json", 0},
		"a wild generation": {editMetrics(`"generation":3,`, `"generation":912,`), "out of order", 0},
		"a wild last line":  {editMetrics(`"generation":7,`, `"generation":912,`), "up to generation 912", 0},
		"a garbled line":    {editMetrics(`"generation":3,`, `"gener`), "line 3, is garbled", 1},
		"saved by Notepad": {func(s snapshot) {
			s["metrics.jsonl"] = append([]byte("\ufeff"), bytes.TrimSpace(bytes.ReplaceAll(s["metrics.jsonl"], []byte("\n"), []byte("\r\n")))...)
		}, "", 0},
		"an empty config":       {func(s snapshot) { s["config.toml"] = []byte{} }, "config.toml is incomplete", 0},
		"only the games' rules": {func(s snapshot) { s.remove("config"); s.remove("checkpoint") }, "config.toml", 0},
		"another champion":      {func(s snapshot) { s["champion.safetensors"] = stranger[2]["champion.safetensors"] }, "not the run's champion", 0},
		"no checkpoint":         {func(s snapshot) { s.remove("checkpoint") }, "", 0},
		"a damaged checkpoint":  {func(s snapshot) { s["checkpoint.safetensors"] = []byte("x") }, "checkpoint.safetensors is damaged", 0},
		"no old shards":         {func(s snapshot) { delete(s, s.names("games/")[1]) }, "", 0},
		"no games":              {func(s snapshot) { s.remove("games/") }, "", 0},
		"no nets":               {func(s snapshot) { s.remove("nets/") }, "", 0},
		"no network at all":     {func(s snapshot) { s.remove("nets/"); s.remove("champion") }, "champion.safetensors is missing", 0},
		"a slow copy": {func(s snapshot) {
			for _, prefix := range []string{"c", "games/", "metrics", "nets/"} {
				s.remove(prefix)
				for _, name := range moments[1].names(prefix) {
					s[name] = moments[1][name]
				}
			}
		}, "", 5},
	} {
		t.Run(name, func(t *testing.T) {
			files := maps.Clone(last)
			c.damage(files)
			dir, refusal := recoverRun(t, files)
			if (refusal == "") != (c.refusal == "") || !strings.Contains(refusal, c.refusal) {
				t.Errorf("got the refusal %q, want %q", refusal, c.refusal)
			}
			d, _ := rundir.Open(dir)
			metrics, _ := d.Metrics()
			if s := verified(t, dir); s.Generation != whole.Generation+1 || s.Positions <= whole.Positions || s.Rules != "check-only" || len(metrics) != s.Generation-c.lostMetrics {
				t.Errorf("went from %+v to %+v with %d metrics, want one more generation, more positions and the same rules", whole, s, len(metrics))
			}
			kept := slices.Collect(maps.Values(snapshotOf(t, dir)))
			for _, name := range append(files.names("nets/"), files.names("champion")...) {
				if !slices.ContainsFunc(kept, func(content []byte) bool { return bytes.Equal(content, files[name]) }) {
					t.Errorf("%s was deleted or overwritten", name)
				}
			}
		})
	}
}

func TestRandomDamageLosesNothingIntact(t *testing.T) {
	moments := history(t, "3")
	last := moments[len(moments)-1]
	for seed := range uint64(*damageRounds) {
		random, files, done := rand.New(rand.NewPCG(seed, 0)), maps.Clone(last), fmt.Sprint(seed)
		for range 1 + random.IntN(3) {
			names := slices.DeleteFunc(files.names(""), func(name string) bool { return len(files[name]) == 0 })
			name := names[random.IntN(len(names))]
			content, at := slices.Clone(files[name]), random.IntN(len(files[name]))
			kind := []string{"missing", "cut", "flipped", "older"}[random.IntN(4)]
			switch kind {
			case "missing":
				content = nil
			case "cut":
				content = content[:at]
			case "flipped":
				content[at] ^= 1 << random.IntN(8)
			case "older":
				content = moments[random.IntN(len(moments)-1)][name]
			}
			if files[name], done = content, done+" "+kind+" "+filepath.Base(name); content == nil {
				delete(files, name)
			}
		}
		t.Run(done, func(t *testing.T) {
			intact := trainedWork(t, files.write(t))
			dir, _ := recoverRun(t, files)
			used := trainedWork(t, dir)
			for work := range intact {
				if !used[work] {
					t.Errorf("%s was intact, and the run has lost it", work)
				}
			}
		})
	}
}

func TestBudgetSparesAnOpenShard(t *testing.T) {
	dir := t.TempDir()
	run := []string{"run", "--dir", dir, "--config", "smoke", "--set", "selfplay.simulations=2", "--set", "train.reuse=0.1", "--positions"}
	succeeds(t, append(run, "1")...)
	d, _ := rundir.Open(dir)
	slow := d.NewWriter()
	defer slow.Close()
	if err := slow.Append([]*data.Game{{Ending: data.TooLong}}); err != nil {
		t.Fatal(err)
	}
	before := snapshotOf(t, dir).names("games/")
	succeeds(t, append(run, "70000")...)
	succeeds(t, append(run, "1", "--set", "storage.max_games_mb=1")...)
	if after := snapshotOf(t, dir); after[before[0]] != nil || after[before[1]] == nil {
		t.Errorf("went from %v to %v, want the first shard deleted and the open one spared", before, after.names("games/"))
	}
}
