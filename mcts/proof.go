package mcts

import "chuhe/game"

// prove carries the proof at the end of the path toward the root, as far as it goes.
func (w *walker) prove() {
	t := w.tree
	for i := len(w.path) - 2; i >= 0 && w.path[i+1].node.load().proof() != 0; i-- {
		n := w.path[i].node
		s := n.load()
		proof, distance := t.provenBy(n, s)
		if proof == 0 || s&busy != 0 {
			return
		}
		// Change of viewpoint: the children's win is a loss for the other seat.
		if w.path[i+1].view != w.path[i].view && proof != drawn {
			proof ^= won ^ lost
		}
		if !t.swap(n, s, s&^proofBits|proof|status(min(distance, maxDistance))<<distanceShift) {
			return
		}
	}
}

// provenBy returns what n's children prove, from their view, and in how many
// plies. A player needs one winning move; any other proof needs every child.
func (t *Tree) provenBy(n *node, s status) (proof status, distance int) {
	var wins, losses, draws uint32
	quickestWin, longest := maxDistance, 0
	for _, index := range t.store.edges[n.edges:][:s.tried()] {
		child := t.store.nodes[index].load()
		switch child.proof() {
		case won:
			wins++
			quickestWin = min(quickestWin, child.distance())
		case lost:
			losses++
		case drawn:
			draws++
		}
		longest = max(longest, child.distance())
	}
	if s.mover() == game.Chance {
		switch s.count() {
		case wins:
			return won, longest
		case losses:
			return lost, longest
		case draws:
			return drawn, longest
		}
		return 0, 0
	}
	switch {
	case wins > 0:
		return won, quickestWin + 1
	case losses == s.count():
		return lost, longest + 1
	case losses+draws == s.count():
		return drawn, longest + 1
	}
	return 0, 0
}
