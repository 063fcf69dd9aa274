package mcts

// compact moves the root's subtree to the spare store, breadth first. A node
// with fewer than minVisits keeps its score but loses its children. It gives up,
// with the tree unchanged, if stop reports true.
func (t *Tree) compact(minVisits int32, stop func() bool) bool {
	from, to := t.store, t.spare
	to.nodes[0] = from.nodes[t.root]
	to.nodeCount, to.edgeCount = 1, 0
	for i := uint32(0); i < to.nodeCount; i++ {
		if i%4096 == 4095 && stop() {
			return false
		}
		n := &to.nodes[i]
		s := status(n.status)
		switch {
		case s&pathOnly != 0 && t.moved:
			// The repetition may now begin before the root, so it must be judged again.
			n.status = 0
			continue
		case s.count() == 0:
			continue
		case i > 0 && n.visits < minVisits:
			n.status = 0
			if s.settled() {
				n.status = uint32(s &^ 0xFFFF)
			}
			continue
		}
		edges := to.edges[to.edgeCount:][:s.count()]
		copy(edges, from.edges[n.edges:])
		n.edges = to.edgeCount
		to.edgeCount += s.count()
		for k, child := range edges[:s.tried()] {
			to.nodes[to.nodeCount] = from.nodes[child]
			edges[k] = to.nodeCount
			to.nodeCount++
		}
	}
	t.store, t.spare = to, from
	t.root, t.moved = 0, false
	t.transpositions.forget()
	return true
}

// makeRoom forgets the least visited lines until half the store is free.
func (t *Tree) makeRoom(stop func() bool) bool {
	for minVisits := int32(3); ; minVisits *= 2 {
		if !t.compact(minVisits, stop) {
			return false
		}
		if s := t.store; int(s.nodeCount) <= len(s.nodes)/2 && int(s.edgeCount) <= len(s.edges)/2 {
			return true
		}
	}
}

func never() bool { return false }
