package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chuhe/internal/match/ladder"
	"chuhe/internal/match/ladder/laddertest"
	"chuhe/internal/match/rating"
)

func TestLadder(t *testing.T) {
	t.Chdir(t.TempDir())
	dir := filepath.Join("runs", "xiangqi")
	laddertest.Grow(t, dir, 1, 1)
	var report struct{ Players []map[string]any }
	if err := json.Unmarshal([]byte(succeeds(t, "ladder", "--nodes", "4", "--games", "8", "--json")), &report); err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, p := range report.Players {
		rows = append(rows, fmt.Sprintf("%v %v %T %T", p["name"], p["generation"], p["elo"], p["elo_error"]))
	}
	want := fmt.Sprintf("random <nil> float64 float64; %[1]s,gen=0 0 float64 float64; %[1]s,gen=1 1 float64 float64", dir)
	if got := strings.Join(rows, "; "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	again := chuhe(t, "ladder", "--dir", dir, "--nodes", "4", "--games", "8")
	if !strings.Contains(again.stderr, "Played 0 new games") || !strings.Contains(again.stdout, dir+",gen=1\nElo is above random") {
		t.Errorf("got %+v; want no new games, and generation 1 last", again)
	}
}

func TestLadderTable(t *testing.T) {
	var table strings.Builder
	err := printLadder(&environment{stdout: &table}, &ladder.Report{Zero: "random", Players: []ladder.Player{
		{Name: "random", Games: 120},
		{Name: "a,gen=1", Elo: 1200, EloError: 95, Games: 124, Gain: new(-5.0), GainError: new(60.0), TrainingGames: new(700), CPUSeconds: new(12.0)},
		{Name: "fish", Elo: 2000, EloError: 400, Bound: rating.AtLeast, Games: 120},
		{Name: "late", EloError: 9999, Bound: rating.Unknown},
	}})
	const want = `             Elo       gain   games   trained on   CPU-s   player
         0 ±   0                120                        random
      1200 ±  95   -5 ±  60     124          700      12   a,gen=1
   at least 1600                120                        fish
         unknown                  0                        late
Elo is above random. It compares these players only, and is no human rating.
`
	if err != nil || table.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &table, want)
	}
}

func TestLadderRefusesBadInput(t *testing.T) {
	dir := t.TempDir()
	fails(t, exitFailed, "holds no run", "ladder", "--dir", dir)
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("it left %v behind, want an empty folder", left)
	}
	laddertest.Grow(t, dir, 1, 0)
	fails(t, exitUsage, "--games is 0", "ladder", "--dir", dir, "--games", "0")
	fails(t, exitUsage, "--engine-nodes is 0", "ladder", "--dir", dir, "--engine-nodes", "10,0")
	fails(t, exitUsage, "speed", "ladder", "--dir", dir, "--engine", "fish,speed=2")
	fails(t, exitFailed, "no-such-engine", "ladder", "--dir", dir, "--engine", "no-such-engine")
	fails(t, exitUsage, "belongs to the run", "ladder", "--dir", dir, "--out", filepath.Join(dir, "run.json"))
}

func TestLadderPlaysByTheRulesAskedFor(t *testing.T) {
	run, out := runWithGames(t), t.TempDir()
	succeeds(t, "ladder", run, "--games", "2", "--nodes", "1", "--rules", "check-only", "--out", out)
	files, _ := filepath.Glob(filepath.Join(out, "results-*"))
	if len(files) != 1 || !strings.Contains(contentOf(t, files[0]), `"repetition":"check-only"`) {
		t.Errorf("got %v, want one file of results under check-only", files)
	}
	fails(t, exitUsage, "chinese", "ladder", run, "--rules", "chinese")
}
