package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/store/rundir"
)

// runWithStoredGames makes a run of one shard, and returns both their paths.
func runWithStoredGames(t *testing.T, games ...*data.Game) (run, shard string) {
	t.Helper()
	run = filepath.Join(t.TempDir(), "run")
	dir, _, err := rundir.OpenOrCreate(run, func() (rundir.Initial, error) { return rundir.Initial{Config: configs.Default()}, nil })
	if err != nil {
		t.Fatal(err)
	}
	writer := dir.NewWriter()
	defer writer.Close()
	if err := writer.Append(games); err != nil {
		t.Fatal(err)
	}
	shards, _ := filepath.Glob(filepath.Join(run, "games", "*"+data.ShardSuffix))
	return run, shards[0]
}

func rookMate() *data.Game {
	return &data.Game{
		Start: "3k5/R8/9/9/9/9/9/9/9/4K3R w - - 0 1", Result: game.FirstWins, Generation: 7,
		Plies: []data.Ply{{Move: xiangqi.NewMove(xiangqi.NewSquare(8, 0), xiangqi.NewSquare(8, 9))}},
	}
}

func TestConvertTakesARunAndItsShards(t *testing.T) {
	run, shard := runWithStoredGames(t, rookMate())
	const want = `[Game "Chinese Chess"]
[Event "Self-play"]
[Red "Chuhe generation 7"]
[Black "Chuhe generation 7"]
[Generation "7"]
[Termination "checkmate"]
[Result "1-0"]
[FEN "3k5/R8/9/9/9/9/9/9/9/4K3R w - - 0 1"]
[Format "Chinese"]

1. 车一进九
1-0

`
	for _, path := range []string{filepath.Dir(run), run, filepath.Dir(shard), shard} {
		if got := chuhe(t, "convert", path, "--to", "pgn", "--notation", "chinese"); got != (outcome{exitDone, want, ""}) {
			t.Errorf("%s: got %+v, want success and\n%s", path, got, want)
		}
	}
}

func TestConvertReportsFlawedShards(t *testing.T) {
	illegal := rookMate()
	illegal.Start = ""
	run, shard := runWithStoredGames(t, illegal, rookMate())
	got := chuhe(t, "convert", run, "--to", "json")
	if got.status != exitFailed || strings.Count(got.stdout, "\n") != 1 || !strings.Contains(got.stderr, "game 1: ply 1") {
		t.Errorf("got %+v; want failure at game 1, ply 1, and one game written", got)
	}
	if err := os.Truncate(shard, 5); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{run, filepath.Dir(shard), shard} {
		fails(t, exitFailed, "is damaged", "convert", path, "--to", "json")
	}
	folder := t.TempDir()
	writer := data.NewWriter(folder, data.Label{Game: "chess"})
	defer writer.Close()
	if err := writer.Append([]*data.Game{{}}); err != nil {
		t.Fatal(err)
	}
	fails(t, exitFailed, `"chess" is unknown`, "convert", folder, "--to", "json")
}
