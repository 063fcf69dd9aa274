package bench

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"

	"chuhe/game"
	"chuhe/internal/endgame"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
	"chuhe/internal/store/builtin"
	"chuhe/mcts"
	"chuhe/nn"
)

const (
	signaturePlies       = 60
	signatureSimulations = 400
)

// signatureEndings have a mate to shorten and an offence to repeat. A game that cannot read them goes without.
var signatureEndings = []string{"9/3k5/2Pa1a3/9/9/9/9/6C2/9/4K4 w", "3aka3/4n4/9/9/9/9/9/2C6/6r2/3AK4 b"}

// Signature hashes the visit counts of fixed games of MCTS against itself. A
// commit that changes it has changed the rules or the search.
func Signature(g game.Game) string {
	hash := fnv.New64a()
	hashGame(hash, g.Start())
	for _, fen := range signatureEndings {
		if state, err := g.Parse(fen); err == nil {
			hashGame(hash, state)
		}
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

func hashGame(hash io.Writer, state game.State) {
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
}

// AlphaBetaSignature hashes the lines of a game by the built-in network, whose fast evaluator gives the same bits on every processor.
func AlphaBetaSignature(g game.Game) (string, error) {
	const nodes = 2000
	network, err := builtin.Load(g.Name())
	if err != nil {
		return "", err
	}
	hash := fnv.New64a()
	_, err = alphaBetaGame(context.Background(), g, network, nodes, func(p search.Progress) {
		_, _ = fmt.Fprintln(hash, p.Best.Moves, p.Best.Visits, p.Depth)
	})
	return fmt.Sprintf("%016x", hash.Sum64()), err
}

// alphaBetaGame searches the first plies of a game against itself, and counts the nodes.
func alphaBetaGame(ctx context.Context, g game.Game, network *nn.Network, nodes int, each func(search.Progress)) (total int64, err error) {
	settings := search.Strongest(g)
	settings.Tables = endgame.Off
	searcher, err := search.New(search.Config{Settings: settings, Game: g, Network: network, Bytes: 16 << 20})
	if err != nil {
		return 0, err
	}
	state := g.Start()
	searcher.Reset(state)
	for ply := 0; ply < signaturePlies && !game.Judge(state).Over() && ctx.Err() == nil; ply++ {
		found := searcher.Search(ctx, search.Request{Limits: protocol.Limits{Nodes: nodes}})
		each(found)
		total += int64(found.Nodes)
		state.Play(found.Best.Moves[0])
		searcher.Advance(found.Best.Moves[0])
	}
	return total, ctx.Err()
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
