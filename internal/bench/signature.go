package bench

import (
	"context"
	"fmt"
	"hash/fnv"

	"chuhe/game"
	"chuhe/mcts"
)

const (
	signaturePlies       = 60
	signatureSimulations = 400
)

// Signature hashes the visit counts of a fixed game between two searches. A
// commit that changes it has changed the rules or the search.
func Signature(rules game.Game) string {
	hash := fnv.New64a()
	state := rules.Start()
	tree := mcts.New(mcts.PlayParams(), 4*signatureSimulations*mcts.BytesPerSimulation)
	tree.Reset(state)
	for ply := 0; ply < signaturePlies && !game.Judge(state).Over(); ply++ {
		var m game.Move
		if state.Mover() == game.Chance {
			m = state.(game.ChanceState).Dealt(0)
		} else {
			m = tree.Search(context.Background(), mcts.Limits{Simulations: signatureSimulations}, standIn{}).Move
			for _, line := range tree.Lines(game.MaxMoves) {
				_, _ = fmt.Fprintln(hash, line.Moves, line.Visits)
			}
		}
		state.Play(m)
		tree.Advance(m)
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// standIn makes its answers from a position's key in whole numbers, since a
// network's sums differ in their last bits from one kernel to another.
type standIn struct{}

func scramble(x uint64) uint64 { return (x ^ x>>31) * 0x9E3779B97F4A7C15 >> 56 }

func (standIn) Value(s game.State) (value, draw float32) {
	return float32(int(scramble(s.Key()))-128) / 256, 0.25
}

func (standIn) Policy(s game.State, moves []game.Move, logits []float32) {
	for i, m := range moves {
		logits[i] = float32(scramble(s.Key()+uint64(m)<<40)) / 32
	}
}
