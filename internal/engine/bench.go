package engine

import (
	"context"
	"fmt"
	"time"

	"chuhe/game"
	"chuhe/internal/endgame"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
)

const (
	benchPlies  = 30
	benchHashMB = 16
)

// benchLimits make the count of nodes depend on the search's behaviour. Their nodes only keep an untrained network from taking minutes.
var benchLimits = protocol.Limits{Depth: 14, Nodes: 200_000}

// A Benchmark is the work of some fixed searches. Its nodes are the same on every machine.
type Benchmark struct {
	Nodes int
	Time  time.Duration
}

// String is in the form that OpenBench reads.
func (b Benchmark) String() string {
	return fmt.Sprintf("%d nodes %.0f nps", b.Nodes, float64(b.Nodes)/b.Time.Seconds())
}

// Bench plays the first moves of a game against itself, on one thread, at full strength and without tables.
func Bench(ctx context.Context, config Config) (b Benchmark, err error) {
	e, err := newEngine(ctx, config)
	if err != nil {
		return b, err
	}
	c := e.settings.searchConfig()
	c.Threads, c.Bytes, c.Settings.Tables = 1, benchHashMB<<20, endgame.Off
	searcher, err := search.New(c)
	if err != nil {
		return b, err
	}
	searcher.Warm()
	state, began := c.Game.Start(), time.Now()
	for ply := 0; ply < benchPlies && !game.Judge(state).Over(); {
		if state.Mover() == game.Chance {
			state.Play(state.(game.ChanceState).Dealt(0))
			continue
		}
		searcher.Jump(game.View(state, state.Mover()))
		found := searcher.Search(ctx, search.Request{Limits: benchLimits})
		state.Play(found.Best.Moves[0])
		b.Nodes, ply = b.Nodes+found.Nodes, ply+1
	}
	b.Time = time.Since(began)
	return b, ctx.Err()
}
