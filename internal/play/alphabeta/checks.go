package alphabeta

import (
	"slices"

	"chuhe/internal/play/matefinder"
)

// searchChecks looks for a mate by checks from the root, with an effort in proportion to the nodes.
func (t *thread) searchChecks() {
	const nodesPerMove = 32
	if t.byChecks == nil {
		t.finder.State, t.finder.Left, t.finder.Stop = t.position, t.nodes/nodesPerMove, t.request.Expired
		t.byChecks = t.finder.Find(matefinder.MaxPlies, 0)
	}
	t.preferMateByChecks()
}

// preferMateByChecks puts that mate first, unless the iterations have found one as short.
func (t *thread) preferMateByChecks() {
	score := mate - len(t.byChecks)
	if t.byChecks == nil || t.roots[0].score >= score {
		return
	}
	if i := slices.IndexFunc(t.roots, func(r rootMove) bool { return r.line[0] == t.byChecks[0] }); i >= 0 {
		t.roots[i].line, t.roots[i].score = slices.Clone(t.byChecks), score
		t.promote(i, 0)
	}
}
