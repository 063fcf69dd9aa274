package chuhe

import (
	"cmp"
	"context"
	"errors"
	"time"

	"chuhe/game"
	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
	"chuhe/nn"
)

// SearcherOptions are the settings of [NewSearcher].
type SearcherOptions struct {
	// Threads is 1 by default, and HashMB 64.
	Threads, HashMB int
}

// A Searcher is the strongest search that a game has. It is not safe for concurrent use.
type Searcher struct{ searcher *search.Searcher }

// NewSearcher returns a searcher for states of g.
func NewSearcher(n *nn.Network, g game.Game, o SearcherOptions) (*Searcher, error) {
	if err := checkCounts(o.Threads, o.HashMB); err != nil {
		return nil, err
	}
	s, err := search.New(search.Config{Settings: search.Strongest(g), Game: g, Network: n, Threads: o.Threads, Bytes: cmp.Or(o.HashMB, 64) << 20})
	if err != nil {
		return nil, err
	}
	return &Searcher{s}, nil
}

// Limits end a search, whichever is reached first. With none, it runs until its context ends or the result is proven.
type Limits struct {
	Time         time.Duration
	Nodes, Depth int
	// Lines is how many of the best moves to find.
	Lines int
}

// A Line is a move and the play expected after it, judged for the side to move.
type Line struct {
	Moves []game.Move
	// Value is the chance to win less the chance to lose, and Draw the chance to draw.
	Value, Draw float32
	// Mate counts the moves to a proven win. It is negative for a proven loss, and otherwise 0.
	Mate int
	// Exact says that an endgame table gives Value as the result under best play.
	Exact bool
}

// ErrNoMove is the error of a search in which no player has a move to choose.
var ErrNoMove = errors.New("the game is over, or chance is to move")

// Search returns at least one line, and first the best. It uses only what the side to move may know
// of s, and does not change s. If ctx ends, it returns what it has found.
func (e *Searcher) Search(ctx context.Context, s game.State, l Limits) (lines []Line, err error) {
	if err := checkCounts(int64(l.Time), int64(l.Nodes), int64(l.Depth), int64(l.Lines)); err != nil {
		return nil, err
	}
	if s.Mover() == game.Chance || game.Judge(s).Over() {
		return nil, ErrNoMove
	}
	e.searcher.Jump(game.View(s, s.Mover()))
	request := search.Request{Limits: protocol.Limits{MoveTime: l.Time, Nodes: l.Nodes, Depth: l.Depth}, Lines: min(l.Lines, game.MaxMoves)}
	for _, found := range e.searcher.Search(ctx, request).Lines {
		_, draw, _ := found.Chances()
		lines = append(lines, Line{Moves: found.Moves, Value: found.Value, Draw: draw, Mate: found.MovesToMate(), Exact: found.Exact})
	}
	return lines, nil
}
