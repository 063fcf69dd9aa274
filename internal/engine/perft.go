package engine

import (
	"context"
	"errors"
	"fmt"

	"chuhe/game"
	"chuhe/internal/play/protocol"
)

const maxPerft = 20

func (e *engine) Perft(p protocol.Position, depth int, answer func(map[string]uint64, error)) {
	e.add(&job{perft: depth}, func(ctx context.Context) func() {
		byMove, err := perftByMove(ctx, p, depth)
		return func() { answer(byMove, err) }
	})
}

func perftByMove(ctx context.Context, p protocol.Position, depth int) (map[string]uint64, error) {
	if depth > maxPerft {
		return nil, fmt.Errorf("perft %d is deeper than %d", depth, maxPerft)
	}
	if p.State == nil {
		return nil, nil
	}
	byMove := map[string]uint64{}
	for _, m := range p.State.AppendMoves(nil) {
		byMove[p.State.MoveText(m)] += perftAfter(ctx, p.State, m, depth-1)
	}
	if depth > uncheckedDepth(p.State)+1 && ctx.Err() != nil {
		return nil, errors.New("perft was stopped")
	}
	return byMove, nil
}

// uncheckedDepth is the depth counted without checking the context. It takes a millisecond or two.
func uncheckedDepth(s game.State) int {
	if _, chance := s.(game.ChanceState); chance {
		return 1
	}
	return 3
}

func perftAfter(ctx context.Context, s game.State, m game.Move, depth int) (nodes uint64) {
	s.Play(m)
	defer s.Undo()
	if depth <= uncheckedDepth(s) {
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
