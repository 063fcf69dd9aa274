package external

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/play/protocol"
)

// searchTimeout bounds a search that has no limit of time.
func (e *Engine) searchTimeout(ctx context.Context, limits protocol.Limits) (context.Context, context.CancelFunc) {
	// An engine hangs if it is slower than these.
	const slowestNode, slowestDepth = time.Millisecond, 5 * time.Minute
	switch {
	case limits.Timed():
		return ctx, func() {}
	case limits.Nodes > 0:
		return context.WithTimeout(ctx, cmp.Or(e.config.Timeout, defaultTimeout+time.Duration(limits.Nodes)*slowestNode))
	}
	return context.WithTimeout(ctx, cmp.Or(e.config.Timeout, slowestDepth))
}

// choose runs one protocol's search within the timeout, and reads its reply.
func (e *Engine) choose(ctx context.Context, view game.State, limits protocol.Limits, search func(context.Context, protocol.Limits) (protocol.Search, error)) (Choice, error) {
	ctx, cancel := e.searchTimeout(ctx, limits)
	defer cancel()
	reply, err := search(ctx, limits)
	if err != nil {
		return Choice{}, err
	}
	return e.choiceOf(view, reply)
}

// choiceOf judges the end of a search.
func (e *Engine) choiceOf(view game.State, reply protocol.Search) (c Choice, err error) {
	c = Choice{Score: reply.Score, Scored: reply.Scored, Nodes: reply.Nodes, Resigns: reply.Resigns}
	switch {
	case reply.Resigns:
	case reply.Move == "":
		if c.ClaimsDraw = mayClaimDraw(view, reply.ClaimsDraw); !c.ClaimsDraw {
			return c, forfeitf(IllegalMove, "it gave no move, though it has one")
		}
	default:
		if c.Move, err = e.parseMove(view, reply.Move); err != nil {
			return c, forfeitf(IllegalMove, "its move %.20q: %v", reply.Move, err)
		}
	}
	return c, nil
}

// mayClaimDraw reports whether some common rule of xiangqi draws the game, where the referee's have not yet.
// An engine that says so outright may also claim it if its opponent has nothing to mate with.
func mayClaimDraw(view game.State, outright bool) bool {
	const shortestLimit = 100
	if _, isXiangqi := view.(*xiangqi.Position); !isXiangqi {
		return false
	}
	fields := strings.Fields(view.FEN())
	quiet, _ := strconv.Atoi(fields[4])
	return quiet >= shortestLimit || outright && !strings.ContainsAny(fields[0], []string{"rcnp", "RCNP"}[view.Mover()])
}
