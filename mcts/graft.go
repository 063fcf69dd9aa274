package mcts

import (
	"math/bits"

	"chuhe/game"
	"chuhe/internal/play/matefinder"
)

// firstMateSearch is the count of visits at which a node is first searched for
// a mate by checks. That is repeated whenever the count has grown fourfold.
const firstMateSearch = 16

func mateSearchIsDue(visits int32) bool {
	return visits&(visits-1) == 0 && visits >= firstMateSearch && bits.TrailingZeros32(uint32(visits))%2 == 0
}

// finderAtLeaf returns the walker's matefinder.Finder, set at the end of the path, or nil if the game has no checks.
func (w *walker) finderAtLeaf(moves int) *matefinder.Finder {
	if w.finder != nil {
		w.catchUp()
		w.finder.Lookahead, w.finder.Left = len(w.played), moves
	}
	return w.finder
}

// mateInOne returns the line of one of the legal moves that mates at once, if there is one. It reorders them.
func (w *walker) mateInOne(moves []game.Move) []game.Move {
	if f := w.finderAtLeaf(game.MaxMoves); f != nil {
		return f.InOne(moves)
	}
	return nil
}

// searchMate looks for a mate by checks from the expanded node at the end of the
// path, with an effort in proportion to its visits. It reports whether the node is proven.
func (w *walker) searchMate(visits int32) bool {
	f := w.finderAtLeaf(int(w.tree.params.MateSearch * float32(visits)))
	if f == nil || f.Left == 0 {
		return false
	}
	return w.graft(f.Find(matefinder.MaxPlies, 0))
}

// shortenMate looks for a quicker win than the one proven at the root, playing at most
// the given number of moves. Each pass allows the attacker one more move that does not check.
func (w *walker) shortenMate(moves int) {
	t := w.tree
	w.path = append(w.path[:0], step{t.rootNode(), t.rootView})
	for quiet := 0; w.finder != nil && moves > 0; quiet++ {
		plies := t.Lines(1)[0].Mate - 2
		if plies < 1 || quiet > (plies+1)/2 {
			return
		}
		// A graft leaves the state down its line, so each pass goes back to the root.
		f := w.finderAtLeaf(moves)
		w.graft(f.Find(plies, quiet))
		moves = f.Left
	}
}

// graft adds a mating line, which may be nil, below the expanded node at the
// end of the path. It reports whether the node is then proven.
func (w *walker) graft(line []game.Move) bool {
	length := len(w.path)
	for i, m := range line {
		if !w.extendByProof(m, len(line)-1-i) {
			break
		}
	}
	if len(w.path) > length {
		w.path = w.path[:length+1]
		w.prove()
		w.path = w.path[:length]
	}
	return w.path[length-1].node.load().settled()
}

// extendByProof adds to the path a move after which the game is won in so many plies.
func (w *walker) extendByProof(m game.Move, distance int) bool {
	t, n := w.tree, w.path[len(w.path)-1].node
	if s := n.load(); s.count() == 0 {
		if !t.lock(n, s) {
			return false
		}
		w.catchUp()
		moves, expanded := w.state.AppendMoves(w.moves[:0]), s
		if w.addEdges(n, moves, w.state.Mover()) {
			expanded |= expandedStatus(len(moves), w.state.Mover())
		}
		t.swap(n, s|busy, expanded)
	}
	child := t.childFor(n, m)
	if child == nil {
		return false
	}
	s := child.load()
	proof := [2]status{won, lost}[distance%2] | status(distance)<<distanceShift
	if s&busy != 0 || !t.swap(child, s, s&^(proofBits|pathOnly)|proof) {
		return false
	}
	w.path = append(w.path, step{child, n.load().mover()})
	return true
}

// childFor returns n's child by a move, trying the move if need be. It returns
// nil if n lacks the move, the store is full or another thread is in the way.
func (t *Tree) childFor(n *node, m game.Move) *node {
	s := n.load()
	for i := range s.count() {
		if e := t.loadEdge(n, i); i < s.tried() && t.store.nodes[e].edge.move() == m {
			return &t.store.nodes[e]
		} else if i >= s.tried() && edge(e).move() == m {
			child, _ := t.try(n, s, i)
			return child
		}
	}
	return nil
}

// mateEffort is how many moves a matefinder.Finder plays in about the time of so many simulations.
func mateEffort(simulations int64) int { return int(16 * simulations) }
