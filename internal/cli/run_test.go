package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"chuhe/internal/learn/bench"
	"chuhe/internal/store/rundir"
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
		t.Errorf("the summary is %q, want the champion's path in it", summary)
	}
	s := verified(t, dir)
	if s.Generation != 15 || s.Promotions+s.Rejections != 15 || !s.FromScratch || s.GamesBytes >= 32*s.Positions {
		t.Errorf("got %+v; want 15 generations from scratch, at under 32 bytes a position", s)
	}
	// Search alone beats random moves most of the time, so the untrained network is the harder test.
	for opponent, least := range map[string]int{"random": 56, dir + ",gen=0,nodes=12": 24} {
		if r := matchReport(t, dir+",nodes=12", opponent, "--games", "60"); r.Wins-r.Losses < least {
			t.Errorf("won %d and lost %d of 60 games against %s, want a lead of at least %d", r.Wins, r.Losses, opponent, least)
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
		t.Errorf("got %+v after %+v; want generation 1, the gate's verdict and its games", s, gate)
	}

	succeeds(t, "train", "--dir", wide, "--games-from", dir, "--set", "network.hidden=64", "--steps", "5")
	candidate, err := rundir.LoadNetwork(filepath.Join(wide, "candidate.safetensors"))
	if s := verified(t, wide); err != nil || candidate.Hidden != 64 || s.Games != 0 || s.FromScratch {
		t.Errorf("got %+v: %v; want a candidate 64 wide, no games, and not from scratch", s, err)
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
		t.Errorf("got %+v, and the log %q; want the change of train.rate in both", got, log)
	}
	succeeds(t, brief(dir)...)
	if d, err := rundir.Open(dir); err != nil || d.Config.Train.Rate != 0.001 || d.Config.Rules.Repetition != "check-only" || d.Config.Seed != 3 {
		t.Errorf("got %+v: %v; want rate 0.001, check-only rules and seed 3", d, err)
	}
	fails(t, exitFailed, "seed cannot change", brief(dir, "--seed", "4")...)
	fails(t, exitFailed, "config default does not fit", "run", "--dir", dir, "--config", "default")
	fails(t, exitUsage, `"train.speed" is unknown`, brief(dir, "--set", "train.speed=1")...)
	fails(t, exitUsage, "train.batch is 1, outside", brief(dir, "--set", "train.batch=1")...)

	succeeds(t, "run", "--dir", dir, "--set", "network.hidden=64", "--set", "gate.enabled=false", "--generations", "1")
	if champion, err := rundir.LoadNetwork(dir); err != nil || champion.Hidden != 64 {
		t.Errorf("got %v, want the champion widened to 64", err)
	}
	fails(t, exitFailed, "cannot narrow to 32", "run", "--dir", dir, "--set", "network.hidden=32")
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
		t.Errorf("got %+v; want the given network's weights, and not from scratch", s)
	}
	fails(t, exitFailed, "cannot narrow", "run", "--dir", t.TempDir(), "--init", "builtin", "--config", "smoke")
	wide := t.TempDir()
	succeeds(t, "run", "--dir", wide, "--init", source, "--set", "network.hidden=192", "--set", "gate.enabled=false", "--generations", "1")
	if champion, err := rundir.LoadNetwork(wide); err != nil || champion.Hidden != 192 {
		t.Errorf("got %v, want the network widened to 192", err)
	}
	fails(t, exitFailed, "is missing", "run", "--dir", t.TempDir(), "--init", "nowhere.safetensors")
}

func TestBuildingOnARunKeepsItsSchedulesAndItsChampion(t *testing.T) {
	source, heir, wide := t.TempDir(), t.TempDir(), t.TempDir()
	succeeds(t, "run", "--dir", source, "--config", "smoke", "--set", "gate.enabled=false", "--set", "train.rate_samples=1000", "--generations", "4")
	succeeds(t, "run", "--dir", heir, "--init", source, "--config", "smoke", "--set", "train.rate_samples=1000", "--generations", "1")
	lastRate := func(path string) float64 {
		d, _ := rundir.Open(path)
		metrics, _ := d.Metrics()
		return metrics[len(metrics)-1].LearningRate
	}
	if before, after := lastRate(source), lastRate(heir); after >= before {
		t.Errorf("the learning rate went from %v to %v, want it to go on falling", before, after)
	}

	succeeds(t, "train", "--dir", wide, "--games-from", source, "--config", "smoke", "--set", "network.hidden=64", "--steps", "5")
	first, _ := rundir.LoadNetwork(source)
	rival, _ := rundir.LoadNetwork(wide)
	if got := chuhe(t, "arena", "--dir", wide); !slices.Equal(first.Weights, rival.Weights) || strings.Contains(got.stderr, "random") || lastRate(wide) == 0 {
		t.Errorf("got %+v, want a gate against the source's champion, and a learning rate in its metric", got)
	}
}

func TestStartsInEveryGame(t *testing.T) {
	for name, line := range map[string]string{"xiangqi": "\ufeff3k5/9/9/9/9/9/9/9/4R4/4K4 w\r\n\r\nh2e2 h9g7\r\n", "jieqi": "e0e1", "banqi": "c2c2h"} {
		dir, file := t.TempDir(), filepath.Join(t.TempDir(), "starts.txt")
		_ = os.WriteFile(file, []byte(line), 0o600)
		succeeds(t, brief(dir, "--game", name, "--starts", file, "--set", "selfplay.starts_share=1")...)
		succeeds(t, "selfplay", "--dir", dir, "--games", "2")
		if s := verified(t, dir); s.FromScratch || len(s.TaughtBy) != 1 || !strings.Contains(s.TaughtBy[0], "starts from "+file) {
			t.Errorf("%s: got %+v, want the starts named as what taught the run", name, s)
		}
		_ = os.WriteFile(file, []byte(line+"\nnonsense"), 0o600)
		fails(t, exitFailed, file+": line", "selfplay", "--dir", dir, "--games", "1", "--starts", file)
	}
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
		t.Errorf("got %+v; want 2 games added, 1 with no result, and a flaw at game 4, ply 2", got)
	}
	if got = chuhe(t, "import", "--dir", dir, filepath.Dir(file)); !strings.Contains(got.stdout, "Skipped 3 duplicates") {
		t.Errorf("got %+v, want 3 duplicates skipped", got)
	}
	if s := verified(t, dir); s.Games != 2 || s.Positions != 5 || s.Imported != 2 || s.FromScratch {
		t.Errorf("got %+v; want 2 imported games of 5 positions, and not from scratch", s)
	}
	succeeds(t, "train", "--dir", dir, "--steps", "100")
	succeeds(t, brief(dir)...)
	if status := succeeds(t, "status", "--dir", dir); !strings.Contains(status, "not from scratch") {
		t.Errorf("got %q, want it to say not from scratch", status)
	}
}

func TestBench(t *testing.T) {
	r := decoded[bench.Report](t, "bench", "--time", "10ms", "--config", "smoke")
	if min(r.PerftNodes, r.Simulations, r.Samples) <= 0 || len(r.Signature) != 16 {
		t.Errorf("got %+v, want positive speeds and a signature of 16 digits", r)
	}
}
