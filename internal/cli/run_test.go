package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"chuhe/internal/bench"
	"chuhe/internal/rundir"
)

func decoded[T any](t *testing.T, args ...string) (report T) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeeds(t, append(args, "--json")...)), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func verified(t *testing.T, dir string) statusReport {
	t.Helper()
	return decoded[statusReport](t, "status", "--dir", dir, "--verify")
}

// brief is a run of a moment.
func brief(dir string, more ...string) []string {
	return append([]string{"run", "--dir", dir, "--config", "smoke", "--threads", "1", "--positions", "300"}, more...)
}

func TestSmokeRunLearnsToBeatRandom(t *testing.T) {
	dir := t.TempDir()
	summary := succeeds(t, "run", "--dir", dir, "--config", "smoke", "--threads", "1", "--seed", "1", "--generations", "15")
	if !strings.Contains(summary, filepath.Join(dir, "champion.safetensors")) {
		t.Errorf("the summary is %q", summary)
	}
	s := verified(t, dir)
	if s.Generation != 15 || s.Promotions+s.Rejections != 15 || !s.FromScratch || s.GamesBytes >= 32*s.Positions {
		t.Errorf("got %+v", s)
	}
	// Search alone beats random moves most of the time, so the untrained network is the harder test.
	for opponent, least := range map[string]int{"random": 56, dir + ",gen=0,nodes=12": 45} {
		if wins := decoded[gateReport](t, "arena", dir+",nodes=12", opponent, "--games", "60").Wins; wins < least {
			t.Errorf("won %d of 60 games against %s", wins, opponent)
		}
	}
}

func TestStagesOneByOne(t *testing.T) {
	dir, wide := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "wide")
	var players sync.WaitGroup
	for range 3 {
		players.Go(func() {
			if got := chuhe(t, "selfplay", "--dir", dir, "--config", "smoke", "--games", "4"); got.status != exitDone {
				t.Error(got.stderr)
			}
		})
	}
	players.Wait()
	fails(t, exitFailed, "no candidate", "arena", "--dir", dir)
	succeeds(t, "train", "--dir", dir, "--steps", "60")
	gate := decoded[gateReport](t, "arena", "--dir", dir)
	if s := verified(t, dir); gate.Generation != 1 || s.Generation != 1 || (s.Champion == 1) != gate.Promoted || s.Games < int64(12+gate.Wins+gate.Draws+gate.Losses) {
		t.Errorf("got %+v after %+v", s, gate)
	}

	succeeds(t, "train", "--dir", wide, "--games-from", dir, "--set", "network.hidden=64", "--steps", "5")
	candidate, err := rundir.LoadNetwork(filepath.Join(wide, "candidate.safetensors"))
	if s := verified(t, wide); err != nil || candidate.Hidden != 64 || s.Games != 0 || s.FromScratch {
		t.Errorf("got %+v: %v", s, err)
	}
	fails(t, exitFailed, "has no games", "train", "--dir", wide, "--steps", "5")
	fails(t, exitFailed, "holds no run", "train", "--dir", filepath.Join(dir, "nothing"), "--steps", "5")
}

func TestStoredSettingsHold(t *testing.T) {
	dir := t.TempDir()
	succeeds(t, brief(dir, "--seed", "3", "--rules", "check-only")...)
	got := chuhe(t, brief(dir, "--seed", "3", "--set", "train.rate=0.001")...)
	log, _ := os.ReadFile(filepath.Join(dir, "changes.jsonl"))
	if !strings.Contains(got.stderr, "Changed train.rate from 0.004 to 0.001") || !strings.Contains(string(log), "train.rate") {
		t.Errorf("got %+v, and the log %q", got, log)
	}
	succeeds(t, brief(dir)...)
	if d, err := rundir.Open(dir); err != nil || d.Config.Train.Rate != 0.001 || d.Config.Rules.Repetition != "check-only" || d.Config.Seed != 3 {
		t.Errorf("got %+v: %v", d, err)
	}
	fails(t, exitFailed, "network.hidden cannot change", brief(dir, "--set", "network.hidden=64")...)
	fails(t, exitFailed, "seed cannot change", brief(dir, "--seed", "4")...)
	fails(t, exitFailed, "config long does not fit", "run", "--dir", dir, "--config", "long")
	fails(t, exitUsage, `"train.speed" is unknown`, brief(dir, "--set", "train.speed=1")...)
	fails(t, exitUsage, "train.batch is 1, outside", brief(dir, "--set", "train.batch=1")...)

	config := filepath.Join(dir, "config.toml")
	text, _ := os.ReadFile(config)
	_ = os.WriteFile(config, []byte(strings.Replace(string(text), "hidden = 32", "hidden = 64", 1)), 0o600)
	fails(t, exitFailed, "network.hidden is 64, but the network's is 32", "run", "--dir", dir)
}

func TestInitStartsFromANetwork(t *testing.T) {
	source, dir := t.TempDir(), t.TempDir()
	succeeds(t, brief(source)...)
	for range 2 {
		succeeds(t, "run", "--dir", dir, "--init", source, "--positions", "100")
	}
	first, _ := rundir.LoadNetwork(source)
	second, _ := rundir.LoadNetwork(dir)
	if s := verified(t, dir); s.FromScratch || first.Shape != second.Shape || first.Weights[99] != second.Weights[99] {
		t.Errorf("got %+v", s)
	}
	fails(t, exitFailed, "do not fit", "run", "--dir", t.TempDir(), "--init", source, "--set", "network.hidden=64")
	fails(t, exitFailed, "is missing", "run", "--dir", t.TempDir(), "--init", "nowhere.safetensors")
}

func TestFolderIsGuarded(t *testing.T) {
	dir := t.TempDir()
	succeeds(t, brief(dir)...)
	owner, err := rundir.Own(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{brief(dir), {"train", "--dir", dir, "--steps", "1"}, {"arena", "--dir", dir}} {
		fails(t, exitFailed, "in use by another", args...)
	}
	succeeds(t, "selfplay", "--dir", dir, "--games", "1")
	verified(t, dir)
	owner.Close()

	_ = os.Remove(filepath.Join(dir, "run.json"))
	fails(t, exitFailed, "would overwrite", brief(dir)...)
	mine := t.TempDir()
	_ = os.WriteFile(filepath.Join(mine, "config.toml"), []byte("# mine"), 0o600)
	fails(t, exitFailed, "would overwrite its config.toml", brief(mine)...)
}

func TestImport(t *testing.T) {
	dir, file := filepath.Join(t.TempDir(), "warm"), filepath.Join(t.TempDir(), "games.pgn")
	game := func(moves string) string { return "[Event \"x\"]\n\n" + moves + "\n\n" }
	text := game("1. 炮二平五 马８进７ 1-0") + game("1. h2e2 h9g7 1-0") + game("1. b0c2 h9g7 2. h2e2 *") + game("1. h2e2 h2e2 0-1")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	got := chuhe(t, "import", "--dir", dir, "--config", "smoke", file)
	if got.status != exitFailed || !strings.Contains(got.stderr, "game 4, ply 2") || !strings.Contains(got.stdout, "Added 2 games") || !strings.Contains(got.stdout, "1 of them with no result") {
		t.Errorf("got %+v", got)
	}
	if got = chuhe(t, "import", "--dir", dir, filepath.Dir(file)); !strings.Contains(got.stdout, "Skipped 3 duplicates") {
		t.Errorf("got %+v", got)
	}
	if s := verified(t, dir); s.Games != 2 || s.Positions != 5 || s.Imported != 2 || s.FromScratch {
		t.Errorf("got %+v", s)
	}
	succeeds(t, "train", "--dir", dir, "--steps", "100")
	succeeds(t, brief(dir)...)
	if status := succeeds(t, "status", "--dir", dir); !strings.Contains(status, "not from scratch") {
		t.Errorf("got %q", status)
	}
}

func TestBench(t *testing.T) {
	r := decoded[bench.Report](t, "bench", "--time", "10ms", "--config", "smoke")
	if min(r.PerftNodes, r.Simulations, r.Samples) <= 0 || len(r.Signature) != 16 {
		t.Errorf("got %+v", r)
	}
}
