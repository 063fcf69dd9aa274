package search

import (
	"cmp"
	"context"
	"time"

	"chuhe/game"
	"chuhe/internal/play/alphabeta"
)

// searchAlphaBeta reports after each iteration, and asks the time manager before the next.
func (s *Searcher) searchAlphaBeta(ctx context.Context, r *Request, c *clock, oracle game.Oracle) Progress {
	progress := func(found alphabeta.Result) Progress {
		lines := linesOf(found.Lines)
		return Progress{Lines: lines, Best: lines[0], Depth: found.Depth, Nodes: found.Nodes, Time: time.Since(c.began)}
	}
	request := alphabeta.Request{
		Depth: r.Depth, Nodes: r.Nodes, Mate: r.Mate, Only: r.Only, Oracle: oracle, Lines: r.Lines, Interval: cmp.Or(r.Interval, time.Second),
		Expired: func() bool { return ctx.Err() != nil || c.left() == timeUp },
		Enough: func(need float64) bool {
			return c.enough(func(thought time.Duration) bool { return thought.Seconds() >= need*c.usual.Seconds() })
		},
	}
	if r.Report != nil {
		request.Report = func(found alphabeta.Result) { r.Report(progress(found)) }
	}
	// A report may try moves on the root while other threads are still copying theirs.
	return progress(s.alphaBeta.Search(s.root.Clone(), request))
}
