package cli

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chuhe/internal/learn/compare"
	"chuhe/internal/match/tournament"
)

func reportOf[Report any](t *testing.T, args ...string) (r Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeeds(t, append(args, "--json")...)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestATournamentResumesAndRatesAll(t *testing.T) {
	dir := t.TempDir()
	pgn := filepath.Join(dir, "games.pgn")
	players := []string{"tournament", "builtin,nodes=20", "random", "builtin,nodes=2"}
	kept := append(slices.Clone(players), "--pgn", pgn, "--resume", filepath.Join(dir, "journal"))
	succeeds(t, append(kept, "--games", "4")...)
	resumed := reportOf[tournament.Report](t, append(kept, "--games", "8", "--threads", "3")...)
	whole := reportOf[tournament.Report](t, append(players, "--games", "8", "--threads", "1")...)
	var sum float64
	for i, p := range resumed.Players {
		if sum += p.Elo; p != whole.Players[i] || p.Games != 16 || p.Elo < resumed.Players[1].Elo {
			t.Errorf("got %+v, want %+v, with 16 games and no weaker than random", p, whole.Players[i])
		}
	}
	if text, err := os.ReadFile(pgn); err != nil || strings.Count(string(text), "[Result ") != 24 || math.Abs(sum) > 1 {
		t.Errorf("got %v, %d games in the PGN and ratings that sum to %v; want 24 and 0", err, strings.Count(string(text), "[Result "), sum)
	}
	fails(t, exitFailed, "journal", append(kept, "--gauntlet")...)
	if r := reportOf[tournament.Report](t, append(players, "--games", "2", "--gauntlet")...); len(r.Pairings) != 2 || r.Players[0].Games != 4 {
		t.Errorf("got %+v, want the first player in both pairings", r)
	}
	fails(t, exitUsage, "2 to 100 players", "tournament", "random")
}

func TestCompareFindsTheConfigThatLearns(t *testing.T) {
	dir := t.TempDir()
	args := []string{"compare", "smoke,train.rate=1e-6", "smoke", "--positions", "25000", "--seeds", "2", "--games", "24", "--limit", "nodes=16", "--dir", dir}
	r := reportOf[compare.Report](t, args...)
	if c := r.Configs[1]; c.Lead < 50 || len(c.Runs) != 2 || r.Games != 144 {
		t.Errorf("got %+v, want a clear lead for the second config, over 144 games", r)
	}
	if again := reportOf[compare.Report](t, args...); again.Configs[1].Lead != r.Configs[1].Lead {
		t.Errorf("a second call gave %+v", again)
	}
	fails(t, exitFailed, "the same settings", "compare", "smoke", "smoke", "--dir", dir)
	fails(t, exitUsage, "train.rat", "compare", "smoke", "smoke,train.rat=1", "--dir", dir)
}

func TestFlagsOfAMatchAreObeyedOrRefused(t *testing.T) {
	dir := t.TempDir()
	for _, flag := range []string{"--seed=1", "--shuffle", "--normalised"} {
		fails(t, exitUsage, "--dir gates", "arena", "--dir", dir, flag)
	}
	pgn := filepath.Join(dir, "games.pgn")
	succeeds(t, "arena", "random", "random", "--games", "1", "--opening-plies", "0", "--max-moves", "1", "--pgn", pgn)
	var game gameJSON
	if err := json.Unmarshal([]byte(succeeds(t, "convert", pgn, "--to", "json")), &game); err != nil || len(game.Moves) != 2 {
		t.Errorf("got %v and %v, want two plies", err, game.Moves)
	}
}

func TestAGenerationHasOneNameEverywhere(t *testing.T) {
	dir := t.TempDir()
	succeeds(t, brief(dir)...)
	want := succeeds(t, "eval", filepath.Join(dir, "nets", "gen-000000.safetensors"))
	if got := succeeds(t, "eval", dir+",gen=0"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	succeeds(t, "export", dir+",gen=0", "--format", "onnx", "--out", filepath.Join(t.TempDir(), "net.onnx"))
	succeeds(t, "engine", "--net", dir+",gen=0")
	succeeds(t, brief(t.TempDir(), "--init", dir+",gen=0")...)
	fails(t, exitFailed, "the generations kept are", "eval", dir+",gen=99")
}
