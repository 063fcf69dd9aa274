package baseline

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"chuhe/game"
)

// Limits end a search at the first to be reached. A zero field is no limit.
type Limits struct {
	Nodes, Depth int
	Time         time.Duration
	// Blind counts the material at Depth, whatever captures and checks are pending.
	Blind bool
}

// A Result is a search's choice.
type Result struct {
	Move game.Move
	// Pawns is the lead in material that the mover expects.
	Pawns float32
	// Depth is the deepest search that was completed.
	Depth, Nodes int
}

const (
	maxDepth = 48
	// maxPly leaves room for captures beyond maxDepth.
	maxPly = maxDepth + 32
	// clockEvery is how many nodes pass between looks at the clock.
	clockEvery = 128
)

// A Searcher plays one game at a time, on one thread.
type Searcher struct {
	params
	tables
	random *rand.Rand
	state  position
	// These are stacks that the levels of a search share.
	moves  []rankedMove
	listed []game.Move

	nodes, budget  int
	expired        func() bool
	stopped, blind bool
}

// New returns a searcher for a game that has a baseline.
func New(g game.Game) (*Searcher, error) {
	params, ok := gameParams[g.Name()]
	if !ok {
		return nil, fmt.Errorf("%s has no baseline: it knows only the built-in games", g.Name())
	}
	s := &Searcher{params: params}
	s.Reset(0)
	return s, nil
}

// Reset forgets earlier searches. The seed decides between equal moves.
func (s *Searcher) Reset(seed uint64) {
	s.clearTables()
	s.random = rand.New(rand.NewPCG(seed, 0))
}

// Search deepens until a limit is met, and returns the best move of the player
// to move, who must have one. It leaves the state as it found it.
func (s *Searcher) Search(ctx context.Context, state game.State, limits Limits) Result {
	start := time.Now()
	s.expired = func() bool { return ctx.Err() != nil || limits.Time > 0 && time.Since(start) >= limits.Time }
	s.state, s.nodes, s.budget, s.stopped, s.blind = counted(state), 0, limits.Nodes, false, limits.Blind

	moves := state.AppendMoves(nil)
	s.random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	slices.SortStableFunc(moves, func(a, b game.Move) int { return cmp.Compare(s.captureRank(b), s.captureRank(a)) })
	var r Result
	var score float32
	for depth := 1; depth <= min(cmp.Or(limits.Depth, maxDepth), maxDepth); depth++ {
		if score = s.searchRoot(moves, depth, score); s.stopped {
			break
		}
		if r.Depth = depth; len(moves) == 1 || max(score, -score) > maxMaterial {
			break
		}
	}
	r.Move, r.Pawns, r.Nodes = moves[0], pawnsOf(score), s.nodes
	return r
}

// searchRoot brings the best move to the front. As the last best is searched
// first, an unfinished search is no worse than the one before.
func (s *Searcher) searchRoot(moves []game.Move, depth int, earlier float32) float32 {
	best := float32(-1)
	for i, m := range moves {
		score := s.try(m, depth-1, 0, best, 1)
		switch {
		case s.stopped && i == 0:
			return earlier
		case s.stopped:
			return best
		case score > best+tolerance:
			best = score
			copy(moves[1:], moves[:i])
			moves[0] = m
		}
	}
	return best
}
