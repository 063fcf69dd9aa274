package mcts

import (
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"chuhe/game"
)

// Limits end a search. With none, it runs until its context ends or the result is proven.
type Limits struct {
	// Simulations counts new simulations, not those of a reused tree.
	Simulations int
	Time        time.Duration
	// Only, if not empty, lists the root moves that may be chosen.
	Only []game.Move
}

// A Result is the outcome of a search. Its Line has no moves only if there was no legal move.
type Result struct {
	Line
	// Move is the first move of the Line.
	Move game.Move
	// Simulations counts the new simulations.
	Simulations int
}

// maxVisits keeps a node's count and score inside their integers.
const maxVisits = math.MaxInt32 - 1<<20

// maxShortening bounds, in simulations, the effort to find a quicker mate than a proven one.
const maxShortening = 100_000

// clockEvery is how many simulations pass between looks at the clock and the context.
const clockEvery = 16

// Search looks for the best move of the player at the root, on one thread for
// each evaluator. It gives a legal move whenever there is one, even where the
// rules call the game over. Calling it again continues the same search.
func (t *Tree) Search(ctx context.Context, limits Limits, evaluators ...Evaluator) Result {
	s := search{tree: t, ctx: ctx, budget: maxVisits}
	if limits.Time > 0 {
		s.deadline = time.Now().Add(limits.Time)
	}
	if limits.Simulations > 0 {
		s.budget = int64(limits.Simulations)
	}
	if !t.prepareRoot(evaluators[0], limits.Only, s.expired) {
		return Result{}
	}
	s.budget = min(s.budget, maxVisits-int64(t.rootNode().visits))
	for {
		s.run(evaluators)
		if !s.full.Load() || s.expired() || !t.makeRoom(s.expired) {
			break
		}
		s.full.Store(false)
	}
	if left := s.budget - s.started.Load(); left > 0 && t.solved() {
		t.walkers[0].shortenMate(mateEffort(min(left, maxShortening)))
	}
	line := t.Lines(1)[0]
	return Result{Line: line, Move: line.Moves[0], Simulations: int(s.started.Load())}
}

type search struct {
	tree     *Tree
	ctx      context.Context
	deadline time.Time
	budget   int64
	started  atomic.Int64
	full     atomic.Bool
}

func (s *search) expired() bool {
	return s.ctx.Err() != nil || !s.deadline.IsZero() && !time.Now().Before(s.deadline)
}

// run simulates until a limit is met or the store is full.
func (s *search) run(evaluators []Evaluator) {
	t := s.tree
	t.shared = len(evaluators) > 1
	var helpers sync.WaitGroup
	own := t.walker(0, evaluators[0], s.expired)
	for i := 1; i < len(evaluators); i++ {
		w := t.walker(i, evaluators[i], s.expired)
		helpers.Go(func() { s.work(w) })
	}
	s.work(own)
	helpers.Wait()
	t.shared = false
}

func (s *search) work(w *walker) {
	root := s.tree.rootNode()
	for n := 1; !root.load().settled() && !s.full.Load() && (n%clockEvery != 0 || !s.expired()); n++ {
		if s.started.Add(1) > s.budget {
			s.started.Add(-1)
			return
		}
		switch w.simulate(nil) {
		case collided:
			s.started.Add(-1)
			runtime.Gosched()
		case full:
			s.started.Add(-1)
			s.full.Store(true)
		}
	}
}

// prepareRoot makes sure that the root has edges, and reports whether it has any move.
func (t *Tree) prepareRoot(evaluator Evaluator, only []game.Move, stop func() bool) bool {
	w := t.walker(0, evaluator, stop)
	moves := w.state.AppendMoves(w.moves[:0])
	if len(only) > 0 {
		moves = slices.DeleteFunc(moves, func(m game.Move) bool { return !slices.Contains(only, m) })
	}
	if len(moves) == 0 {
		return false
	}
	wrongMoves := (t.restricted || len(only) > 0) && !t.rootHasExactly(moves)
	reusable := !wrongMoves && t.rootNode().load().count() > 0
	if reusable && t.moved {
		reusable = t.compact(0, stop)
	}
	if !reusable {
		t.clear()
		root, mover := t.rootNode(), t.state.Mover()
		value, draw := evaluator.Value(w.state)
		w.addEdges(root, moves, mover)
		root.status, root.visits = uint32(expandedStatus(len(moves), mover)), 1
		t.addScore(root, int64((1+value)*scoreUnit), int64(draw*scoreUnit))
		t.rootView, t.restricted = mover, len(only) > 0
		w.path = append(w.path[:0], step{root, mover})
		w.graft(w.mateInOne(moves))
	}
	return true
}

func (t *Tree) rootHasExactly(moves []game.Move) bool {
	s := t.rootNode().load()
	for i := range s.count() {
		if !slices.Contains(moves, t.edgeAt(t.rootNode(), i).move()) {
			return false
		}
	}
	return int(s.count()) == len(moves)
}

// edgeAt returns n's i-th edge, tried or not.
func (t *Tree) edgeAt(n *node, i uint32) edge {
	e := t.store.edges[n.edges+i]
	if i < n.load().tried() {
		return t.store.nodes[e].edge
	}
	return edge(e)
}
