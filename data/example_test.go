package data_test

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"chuhe/data"
	"chuhe/game"
	"chuhe/game/all"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A game is stored and read back. The shards in a run's games folder are read the same way.
func Example() {
	folder := must(os.MkdirTemp("", "games"))
	defer os.RemoveAll(folder)

	g := must(all.Find("xiangqi", game.Rules{}))
	opening := must(g.Start().ParseMove("h2e2"))
	played := &data.Game{
		Plies:  []data.Ply{{Move: opening, Value: 0.25, Policy: data.Certain(opening)}},
		Result: game.FirstWins, Ending: data.Resigned,
	}
	writer := data.NewWriter(folder, data.Label{Game: g.Name(), Rules: g.Rules()})
	if err := cmp.Or(writer.Append([]*data.Game{played}), writer.Close()); err != nil {
		fmt.Println(err)
	}

	for _, path := range must(filepath.Glob(filepath.Join(folder, "*"+data.ShardSuffix))) {
		shard := must(data.OpenShard(path))
		for stored, err := range shard.All() {
			must(must(stored, err).Replay(g, func(ply *data.Ply, state game.State, legal []game.Move) {
				fmt.Println(state.MoveText(ply.Move), "of", len(legal), "moves, valued at", ply.Value)
			}))
			fmt.Println(stored.Result)
		}
	}
	// Output:
	// h2e2 of 44 moves, valued at 0.25
	// 1-0
}
