package mcts

import (
	"math/bits"

	"chuhe/game"
)

// firstMateSearch is the count of visits at which a node is first searched for
// a mate by checks. That is repeated whenever the count has grown fourfold.
const firstMateSearch = 16

func mateSearchIsDue(visits int32) bool {
	return visits&(visits-1) == 0 && visits >= firstMateSearch && bits.TrailingZeros32(uint32(visits))%2 == 0
}

// finderAtLeaf returns the walker's mateFinder, set at the end of the path, or nil if the game has no checks.
func (w *walker) finderAtLeaf(moves int) *mateFinder {
	if w.finder != nil {
		w.catchUp()
		w.finder.lookahead, w.finder.left = len(w.played), moves
	}
	return w.finder
}

// mateInOne returns the line of one of the legal moves that mates at once, if there is one. It reorders them.
func (w *walker) mateInOne(moves []game.Move) []game.Move {
	if f := w.finderAtLeaf(game.MaxMoves); f != nil && f.attack(moves, 0, 1, 0) {
		return f.lines[0]
	}
	return nil
}

// searchMate spends on the expanded node at the end of the path an effort in
// proportion to its visits, and reports whether that proved it.
func (w *walker) searchMate(visits int32) bool {
	f := w.finderAtLeaf(int(w.tree.params.MateSearch * float32(visits)))
	if f == nil || f.left == 0 {
		return false
	}
	return w.graft(f.find(maxMatePlies, 0))
}

// shortenMate looks, with the given moves to play, for a quicker win than the one proven at the root.
// Ever more of the attacker's moves may be quiet.
func (w *walker) shortenMate(moves int) {
	t := w.tree
	w.path = append(w.path[:0], step{t.rootNode(), t.rootView})
	f := w.finderAtLeaf(moves)
	for quiet := 0; f != nil && f.left > 0; quiet++ {
		plies := t.Lines(1)[0].Mate - 2
		if plies < 1 || quiet > (plies+1)/2 {
			return
		}
		w.graft(f.find(plies, quiet))
	}
}

// graft proves the expanded node at the end of the path by its mover's mating
// line, if there is one, and reports whether it could.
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
		if s&busy != 0 || !t.swap(n, s, s|busy) {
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
	if s&busy != 0 || !t.swap(child, s, s&^(proofBits|pathOnly)|[2]status{won, lost}[distance%2]|status(distance)<<distanceShift) {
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

// mateEffort is how many moves a mateFinder plays in about the time of so many simulations.
func mateEffort(simulations int64) int { return int(16 * simulations) }
