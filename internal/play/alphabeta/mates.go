package alphabeta

import (
	"slices"

	"chuhe/game"
	"chuhe/internal/play/matefinder"
)

// A mateSearch looks for a mate from the root by the rules alone. The iterations are slow to find one,
// since the policy hides sacrifices, and a side that is far ahead cuts its lines off before they end.
type mateSearch struct {
	finder matefinder.ThreatFinder
	// line is the shortest mate found, and nodes the finder's part of the first thread's nodes.
	line  []game.Move
	nodes int
}

// finderMovesPerNode is how many moves the finder plays in the time of a node. They count as nodes at that rate.
const finderMovesPerNode = 5

// searchMate gives the finder its share of the nodes so far. In most positions it needs far fewer.
func (t *thread) searchMate() {
	const nearlyWon = 600
	m, share, highest := &t.mates, t.params.MateShare, 1
	if t.roots[0].score >= nearlyWon {
		share, highest = t.params.MateShareWon, 2
	}
	// The last iteration may have put a slower win in the mate's place.
	t.preferFoundMate()
	nodes := t.nodes*share/256 - m.nodes
	if limit := t.request.Nodes; limit > 0 {
		nodes = min(nodes, limit-t.totalNodes()-lookEvery)
	}
	if nodes <= 0 {
		return
	}
	// A lower order reaches much further, so it comes first, with half of the moves that are left.
	moves, played := nodes*finderMovesPerNode, 0
	for order := range highest {
		played += t.findMate((moves-played)/2, order)
	}
	played += t.findMate(moves-played, highest)
	m.nodes += played / finderMovesPerNode
	t.nodes += played / finderMovesPerNode
}

// findMate looks for a shorter mate than is known, and returns how many of the moves it played.
func (t *thread) findMate(moves, order int) (played int) {
	m := &t.mates
	m.finder.Left, m.finder.Stop = moves, t.request.Expired
	if line := m.finder.Find(mate-t.roots[0].score-2, order); line != nil {
		m.line = slices.Clone(line)
		t.preferFoundMate()
	}
	return moves - m.finder.Left
}

// preferFoundMate puts the finder's mate first, unless the iterations have found one as short.
func (t *thread) preferFoundMate() {
	line := t.mates.line
	if line == nil || t.roots[0].score >= mate-len(line) {
		return
	}
	if i := slices.IndexFunc(t.roots, func(r rootMove) bool { return r.line[0] == line[0] }); i >= 0 {
		t.roots[i].line, t.roots[i].score = slices.Clone(line), mate-len(line)
		t.promote(i, 0)
	}
}
