package alphabeta

// reduction returns the plies by which a move is first searched less deeply.
func (t *thread) reduction(n *node, surprise int) int {
	p := &t.params
	perNat := p.ReductionSurprise + p.ReductionGrowth*int(logs[uint8(n.depth)])>>8
	r := p.Reduction + surprise*perNat>>8 - p.ReductionPV*one(n.pv) + p.ReductionCut*one(n.cut) + p.ReductionWorse*one(!n.improving)
	return max(r>>8, 0)
}

func (t *thread) surpriseLimit(n *node) int {
	p := &t.params
	return p.SurpriseLimit + p.SurpriseDepth*n.depth + p.SurpriseImproving*one(n.improving) + p.SurprisePV*one(n.pv)
}

// hopeless reports whether a move, and so every more surprising one, is not worth trying.
func (t *thread) hopeless(n *node, alpha, surprise, reduction int) bool {
	const deepestFutile = 4
	p := &t.params
	if surprise > t.surpriseLimit(n) {
		return true
	}
	depth := max(n.depth-1-reduction, 0)
	return !n.inCheck && depth <= deepestFutile &&
		t.frame(n.ply).static+p.Futility+p.FutilityDepth*depth-p.FutilitySurprise*surprise>>8 < alpha
}

func (t *thread) singularBeta(n *node) int { return n.knownScore - t.params.SingularMargin*n.depth>>8 }

// testSingular returns a bound on the best move other than the table's, if the table's is good and its score recent.
func (t *thread) testSingular(n *node) (score int, tested bool) {
	const staleBy = 3
	if n.depth < t.params.SingularDepth || n.known.bound()&lowerBound == 0 || n.known.depth() < n.depth-staleBy ||
		decided(n.knownScore) || n.ply >= 2*t.iteration {
		return 0, false
	}
	beta := t.singularBeta(n)
	return t.expand(beta-1, beta, (n.depth-1)/2, n.ply, n.cut, false, n.known.move()), true
}

// extension returns the plies to add for the table's move, given the others' score.
func (t *thread) extension(n *node, others int) int {
	switch beta := t.singularBeta(n); {
	case others < beta:
		return 1 + one(!n.pv && others < beta-t.params.DoubleExtension)
	case n.knownScore >= n.beta || n.cut:
		return -1
	}
	return 0
}
