// Package alphabeta is a principal variation search of xiangqi that a network steers. Its value
// scores the leaves, and its policy orders, reduces and prunes the moves. No piece has a value.
package alphabeta

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/nn"
)

// A Request is one search. It ends at a limit, or when a mate is known to be the shortest.
type Request struct {
	// Depth and Nodes are limits, unless they are 0.
	Depth, Nodes int
	// Mate, if not 0, accepts a mate in so many moves without looking for a shorter one.
	Mate int
	// Only, if not empty, lists the moves that may be chosen.
	Only []game.Move
	// Oracle, unless it is nil, is asked about each position that a capture leads to.
	Oracle game.Oracle
	// Lines is how many of the best moves get a score of their own.
	Lines int
	// Expired ends the search. Every thread asks it, several times a millisecond.
	Expired func() bool
	// Enough, if not nil, may end the search after an iteration. It is told what share of its usual time the move deserves.
	Enough func(need float64) bool
	// Report, if not nil, is told of each iteration but the last, and at least once in Interval.
	Report   func(Result)
	Interval time.Duration
}

// A Searcher keeps what it learns from one search to the next. It is not safe for concurrent use.
type Searcher struct {
	params   Params
	table    table
	policies policyCache
	threads  []*thread
	// gapDecays holds the decay of each gap's cost.
	gapDecays [256]uint32

	request       Request
	root, scratch *xiangqi.Position
	over          atomic.Bool
	reported      time.Time
	// average follows the scores of the iterations.
	average int
	// mates belongs to the first thread.
	mates mateSearch
}

// Plays reports whether the search knows a game.
func Plays(g game.Game) bool {
	_, ok := g.Start().(*xiangqi.Position)
	return ok
}

// New returns a searcher with a thread for each evaluator, whose tables take at most the given bytes.
func New(params Params, evaluators []*nn.Evaluator, bytes int) *Searcher {
	s, threads := &Searcher{params: params, scratch: new(xiangqi.Position)}, len(evaluators)
	for _, evaluator := range evaluators {
		s.threads = append(s.threads, &thread{Searcher: s, evaluator: evaluator, position: new(xiangqi.Position)})
	}
	for gap := range s.gapDecays {
		s.gapDecays[gap] = decayOf(params.costOf(uint8(gap)))
	}
	lines := max(bytes/lineBytes/2, 1)
	s.table = table{buckets: allocate[bucket](lines), shared: threads > 1}
	s.policies = policyCache{lines: allocate[[lineBytes / 8]uint64](lines), shared: threads > 1}
	s.table.forget()
	return s
}

// Touch makes the system hand over the tables' memory now, and not page by page during a search. It empties them.
func (s *Searcher) Touch() {
	// One long clear could not be interrupted, and would hold up every thread at a collection.
	const step = 1 << 12
	for start := 0; start < len(s.table.buckets); start += step {
		end := min(start+step, len(s.table.buckets))
		clear(s.table.buckets[start:end])
		clear(s.policies.lines[start:end])
		runtime.Gosched()
	}
}

// Forget makes the searcher as good as new.
func (s *Searcher) Forget() {
	s.table.forget()
	for _, t := range s.threads {
		clear(t.histories[:])
		clear(t.corrections[:])
	}
}

// Search chooses for the player to move, who must have a legal move. The threads search the same tree (lazy SMP).
func (s *Searcher) Search(root game.State, r Request) Result {
	s.root, s.request, s.reported = root.(*xiangqi.Position), r, time.Now()
	s.over.Store(false)
	s.mates.line, s.mates.nodes = nil, 0
	s.mates.finder.Reset(s.threads[0].position)
	s.table.nextSearch()
	for _, t := range s.threads {
		t.published.Store(0)
	}
	var helpers sync.WaitGroup
	for _, t := range s.threads[1:] {
		helpers.Go(t.deepen)
	}
	best := s.threads[0]
	best.deepen()
	best.preferFoundMate()
	s.over.Store(true)
	helpers.Wait()
	for _, t := range s.threads[1:] {
		if t.completed > best.completed && best.roots[0].score < leastMate {
			best = t
		}
	}
	return best.result()
}

func (s *Searcher) totalNodes() (nodes int) {
	for _, t := range s.threads {
		nodes += int(t.published.Load())
	}
	return nodes
}
