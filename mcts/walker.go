package mcts

import (
	"math/rand/v2"
	"slices"

	"chuhe/game"
	"chuhe/internal/numeric/fastmath"
	"chuhe/internal/play/matefinder"
)

// A walker runs simulations on one thread.
type walker struct {
	tree      *Tree
	evaluator Evaluator
	random    rand.PCG
	// state is the root after the moves in played. Successive simulations share
	// most of their path, so it stays where the last one ended.
	state  game.State
	played []game.Move
	path   []step
	moves  [game.MaxMoves]game.Move
	logits [game.MaxMoves]float32
	finder *matefinder.Finder // nil for a game without checks
}

func newWalker(t *Tree) *walker {
	w := &walker{tree: t, state: t.state.Clone()}
	if checking, ok := w.state.(game.CheckingState); ok {
		w.finder = &matefinder.Finder{State: checking}
	}
	return w
}

// A step is a node on a simulation's path, with the seat from whose view it is scored.
type step struct {
	node *node
	view game.Seat
}

// A progress is how a simulation, or a part of one, ended.
type progress uint8

const (
	done progress = iota
	// collided means that another thread was changing a node on the way.
	collided
	full
)

// simulate walks from the root to a leaf, judges it and backs its value up. The
// first step is to first, a child of the root, unless that is nil.
//
// view is always the seat for which n is scored: the last player to move before n.
func (w *walker) simulate(first *node) progress {
	t := w.tree
	n, view := t.rootNode(), t.rootView
	w.path = append(w.path[:0], step{n, view})
	visits := t.addVisits(n, 1)
	if mateSearchIsDue(visits) && first == nil {
		if proven := w.searchMate(visits); proven {
			w.backUp(n.value(), 0)
			return done
		}
	}
	for {
		s := n.load()
		if s.settled() && len(w.path) > 1 {
			w.backUp(s.value(), 1-s.value()*s.value())
			w.prove()
			return done
		}
		if s.count() == 0 {
			scored, p := w.grow(n, s, view)
			if p != done {
				return w.abandon(p)
			}
			if scored {
				return done
			}
			continue
		}
		child, p := first, done
		switch {
		case first != nil:
			first = nil
		case s.mover() == game.Chance:
			child, p = w.sample(n, s)
		default:
			// Change of viewpoint: the mover chooses by its own values, which may be the opposite of n's.
			child, p = t.explore(n, s, s.mover() == view)
		}
		if p != done {
			return w.abandon(p)
		}
		// Change of viewpoint: the child is scored for the player who chose it. Chance keeps the view.
		if s.mover() != game.Chance {
			view = s.mover()
		}
		n = child
		w.path = append(w.path, step{n, view})
		visits = t.addVisits(n, 1)
		if mateSearchIsDue(visits) && n.load().count() > 0 && !n.load().settled() {
			w.searchMate(visits)
		}
	}
}

// abandon takes back the visits of a simulation that could not finish.
func (w *walker) abandon(p progress) progress {
	for _, st := range w.path {
		w.tree.addVisits(st.node, -1)
	}
	return p
}

// catchUp brings the state to the end of the path.
func (w *walker) catchUp() {
	path, shared := w.path[1:], 0
	for shared < min(len(path), len(w.played)) && w.played[shared] == path[shared].node.edge.move() {
		shared++
	}
	for range len(w.played) - shared {
		w.state.Undo()
	}
	w.played = w.played[:shared]
	for _, st := range path[shared:] {
		w.state.Play(st.node.edge.move())
		w.played = append(w.played, st.node.edge.move())
	}
}

// grow evaluates or expands the leaf n. The first visit settles it by the rules,
// or else backs up its value and returns scored true. The second expands it.
// A chance node has no value of its own, so it is expanded at once.
func (w *walker) grow(n *node, s status, view game.Seat) (scored bool, p progress) {
	t := w.tree
	if !t.lock(n, s) {
		return false, collided
	}
	w.catchUp()
	mover := w.state.Mover()
	if s&valued != 0 || mover == game.Chance {
		moves := w.state.AppendMoves(w.moves[:0])
		if !w.addEdges(n, moves, mover) {
			t.swap(n, s|busy, s)
			return false, full
		}
		t.swap(n, s|busy, expandedStatus(len(moves), mover))
		w.graft(w.mateInOne(moves))
		return false, done
	}
	v := w.state.Judge(len(w.played))
	if !v.Over() && t.Oracle != nil {
		// An oracle's result is no proof, since a proof is announced as a mate with its line.
		v = game.Verdict{Result: t.Oracle.Exact(w.state), PathDependent: true}
	}
	if v.Over() {
		settled := outcomeOf(v.Result.Score(view))
		if v.PathDependent {
			settled |= pathOnly
		}
		t.swap(n, s|busy, settled)
		return false, done
	}
	w.backUp(w.firstValue(n, view))
	t.swap(n, s|busy, valued)
	return true, done
}

// firstValue is the worth of a new leaf, from the given view.
func (w *walker) firstValue(n *node, view game.Seat) (value, draw float32) {
	earlier := w.tree.findOrRecord(w.tree.indexOf(n), w.state.Key(), view)
	// In a game that allows repetition the transposition may be on the path, with this visit counted but not scored.
	if earlier != nil && earlier.load().count() > 0 && !slices.Contains(w.path, step{earlier, view}) {
		return earlier.value(), earlier.drawChance()
	}
	value, draw = w.evaluator.Value(w.state)
	return negateUnless(w.state.Mover() == view, value), draw
}

// addEdges gives n an edge for each move, unless the store is full.
func (w *walker) addEdges(n *node, moves []game.Move, mover game.Seat) bool {
	t := w.tree
	first, ok := t.claim(&t.store.edgeCount, uint32(len(moves)), len(t.store.edges))
	if !ok {
		return false
	}
	priors := w.logits[:len(moves)]
	if mover == game.Chance {
		for i, m := range moves {
			priors[i] = w.state.(game.ChanceState).Odds(m)
		}
	} else {
		w.evaluator.Policy(w.state, moves, priors)
		fastmath.Softmax(priors, 1/t.params.Temperature)
	}
	edges := t.store.edges[first:][:len(moves)]
	for i, m := range moves {
		edges[i] = uint32(newEdge(m, priors[i]))
	}
	best := likeliest(edges)
	edges[0], edges[best] = edges[best], edges[0]
	n.edges = first
	return true
}

// backUp scores the path with a value from the view of its last step, negated for the other seat's steps.
func (w *walker) backUp(value, draw float32) {
	view := w.path[len(w.path)-1].view
	score, drawScore := int64((1+value)*scoreUnit), int64(draw*scoreUnit)
	scores := [2]int64{score, 2*scoreUnit - score}
	for _, st := range w.path {
		w.tree.addScore(st.node, scores[(st.view^view)&1], drawScore)
	}
}
