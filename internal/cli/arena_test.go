package cli

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chuhe/internal/match/arena"
	"chuhe/internal/testing/nntest"
)

func matchReport(t *testing.T, args ...string) (r arena.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeeds(t, append([]string{"arena", "--json"}, args...)...)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestArenaPlaysTheGamesAskedFor(t *testing.T) {
	for text, games := range map[string]int{"1": 1, "7": 7} {
		if r := matchReport(t, "random", "random,name=B", "--games", text); r.Wins+r.Draws+r.Losses != games || r.Players[1].Name != "B" {
			t.Errorf("%d games: got %+v; want them all counted, and the second player named B", games, r)
		}
	}
	var fields map[string]any
	if err := json.Unmarshal([]byte(succeeds(t, "arena", "random", "random", "--games", "2", "--json")), &fields); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"wins", "draws", "losses", "elo", "elo_error"} {
		if _, ok := fields[name].(float64); !ok {
			t.Errorf("%s is %v, want a number", name, fields[name])
		}
	}
}

func TestArenaStopsAtTheSPRT(t *testing.T) {
	r := matchReport(t, "random", "random", "--max-moves", "1", "--sprt", "0,35")
	if r.SPRT.Decision != "H0" || r.Draws != r.Games || r.Games > 100 {
		t.Errorf("got %+v and %+v; want H0 within 100 games, all drawn", r, r.SPRT)
	}
}

func TestArenaResumesAfterCtrlC(t *testing.T) {
	args := []string{"arena", "random", "random", "--resume", filepath.Join(t.TempDir(), "match"), "--json", "--games"}
	succeeds(t, append(args, "3")...)

	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var stdout, stderr strings.Builder
	status := execute(&environment{ctx: ctx, stdout: &stdout, stderr: &stderr}, "", append(args, "8"))
	if out := stdout.String(); status != exitDone || !strings.Contains(out, `"games":3,`) || !strings.Contains(out, `"interrupted":true`) {
		t.Errorf("got status %d, %s%s; want success and an interrupted report of 3 games", status, out, &stderr)
	}

	resumed, whole := matchReport(t, append(args[1:], "8")...), matchReport(t, "random", "random", "--games", "8")
	if resumed.Games != 8 || resumed.Pentanomial != whole.Pentanomial || resumed.Players[0].Moves != whole.Players[0].Moves {
		t.Errorf("got %+v, want %+v", resumed, whole)
	}
}

func TestArenaWithNetworks(t *testing.T) {
	_, network := nntest.Small(t, "xiangqi")
	path, openings := filepath.Join(t.TempDir(), "net"), filepath.Join(t.TempDir(), "openings")
	if err := network.Save(path); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(openings, []byte("h2e2\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	got := chuhe(t, "arena", path+",nodes=4", path+",nodes=4", "--games", "6", "--openings", openings)
	if !strings.Contains(got.stdout, "6, 1 distinct") || !strings.Contains(got.stderr, "only 1 of the 6 games") {
		t.Errorf("got %+v; want 1 distinct game of 6, with a warning", got)
	}

	network.Game = "banqi"
	if err := network.Save(path); err != nil {
		t.Fatal(err)
	}
	fails(t, exitFailed, "plays banqi, not xiangqi", "arena", "random", path, "--game", "xiangqi")
}

func TestArenaRefusesBadArguments(t *testing.T) {
	fails(t, exitUsage, "two players", "arena", "random")
	fails(t, exitUsage, "takes no players", "arena", "--dir", t.TempDir(), "random", "random")
	fails(t, exitFailed, "holds no run", "arena", "--dir", t.TempDir())
	fails(t, exitUsage, "--games is 0", "arena", "random", "random", "--games", "0")
	fails(t, exitUsage, "nodes", "arena", "random,nodes=many", "random")
	fails(t, exitUsage, "two bounds", "arena", "random", "random", "--sprt", "5")
	fails(t, exitUsage, `"chinese"`, "arena", "random", "random", "--rules", "chinese")
	fails(t, exitFailed, "no-such-network", "arena", "no-such-network", "random")
	fails(t, exitFailed, "no-such-book", "arena", "random", "random", "--openings", "no-such-book")
}
