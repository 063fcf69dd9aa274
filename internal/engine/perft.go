package engine

import (
	"context"
	"fmt"
	"slices"

	"chuhe/game"
	"chuhe/internal/protocol"
)

const maxPerft = 20

// count obeys "go perft", and returns its lines in Stockfish's form.
func (j *job) count(ctx context.Context, d protocol.Dialect) (lines []string) {
	if j.Perft > maxPerft {
		return []string{d.Message(fmt.Sprintf("perft %d is deeper than %d", j.Perft, maxPerft))}
	}
	if j.position.err != nil {
		return nil
	}
	s := j.position.state
	var total uint64
	for _, m := range s.AppendMoves(nil) {
		nodes := perftAfter(ctx, s, m, j.Perft-1)
		lines, total = append(lines, fmt.Sprintf("%s: %d", s.MoveText(m), nodes)), total+nodes
	}
	if j.Perft > atOnce(s)+1 && ctx.Err() != nil {
		return []string{d.Message("perft was stopped")}
	}
	slices.Sort(lines)
	return append(lines, "", fmt.Sprintf("Nodes searched: %d", total))
}

// atOnce is the depth counted between looks at the context, in a millisecond or two.
func atOnce(s game.State) int {
	if _, chance := s.(game.ChanceState); chance {
		return 1
	}
	return 3
}

func perftAfter(ctx context.Context, s game.State, m game.Move, depth int) (nodes uint64) {
	s.Play(m)
	defer s.Undo()
	if depth <= atOnce(s) {
		return game.Perft(s, depth)
	}
	if s.Mover() != game.Chance {
		depth--
	}
	for _, reply := range s.AppendMoves(nil) {
		if ctx.Err() != nil {
			break
		}
		nodes += perftAfter(ctx, s, reply, depth)
	}
	return nodes
}
