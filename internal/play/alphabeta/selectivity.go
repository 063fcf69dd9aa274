package alphabeta

// assess sets the node's static score, and how far that can be trusted.
func (t *thread) assess(n *node, network evaluation) {
	const usualCorrection, largestCorrection, leastWeight = 15, 100, 48
	static := t.corrected(n.ply, network.score)
	t.frame(n.ply).static, n.estimate, n.improving = static, static, static > t.frame(n.ply-2).static
	if !decided(n.knownScore) && n.known.beyond(n.knownScore, static) {
		n.estimate = n.knownScore
	}
	n.doubt = min(max(static-network.score, network.score-static), largestCorrection) - usualCorrection
	// Where a draw is likely, scores change little.
	n.marginWeight = max(t.params.MarginWeight-t.params.MarginDraw*network.draw>>drawBits, leastWeight)
}

// cutWithoutMoving tries reverse futility, and then a null move.
func (t *thread) cutWithoutMoving(n *node) (score int, ok bool) {
	const deepestFutile, shallowestNull, leastOfficers, scorePerPly = 8, 3, 2, 150
	f, params, estimate := t.frame(n.ply), &t.params, n.estimate
	margin := params.ReverseFutilityBase + params.ReverseFutility*n.depth + params.ReverseFutilitySquare*n.depth*n.depth - params.ReverseFutilityImproving*one(n.improving)
	margin = (margin*n.marginWeight + params.ReverseFutilityDoubt*n.doubt) >> 8
	if n.depth <= deepestFutile && estimate >= n.beta+max(margin, 0) {
		return (estimate + n.beta) / 2, true
	}
	// With few officers a side may be in zugzwang, where passing would be the best move.
	if n.depth < shallowestNull || estimate < n.beta || f.static < n.beta+params.NullMargin || f.sincePass == 0 ||
		t.position.Officers(t.position.Mover()) < leastOfficers {
		return 0, false
	}
	reduction := (params.NullReduction+params.NullReductionDepth*n.depth)/256 + min((estimate-n.beta)/scorePerPly, 3)
	t.pass(n.ply)
	score = -t.search(-n.beta, -n.alpha, n.depth-reduction, n.ply+1, !n.cut)
	t.position.UndoPass()
	if score < n.beta {
		return 0, false
	}
	if f.reliesOn = min(f.reliesOn, t.frame(n.ply+1).reliesOn); decided(score) {
		return n.beta, true
	}
	return score, true
}

// reduction returns the plies by which a move is first searched less deeply.
func (t *thread) reduction(n *node, surprise int) int {
	p := &t.params
	perNat := p.ReductionSurprise + p.ReductionGrowth*int(logs[uint8(n.depth)])>>8
	r := p.Reduction + surprise*perNat>>8 - p.ReductionPV*one(n.pv) + p.ReductionCut*one(n.cut) + p.ReductionWorse*one(!n.improving)
	const usualShortfall = 20
	shortfall := clamp(n.alpha-n.estimate, -100, 150) - usualShortfall
	r += (p.ReductionShortfall*shortfall - p.ReductionDoubt*n.doubt) >> 8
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
	margin := p.Futility + p.FutilityDepth*depth - p.FutilitySurprise*surprise>>8
	return !n.inCheck && depth <= deepestFutile && t.frame(n.ply).static+margin*n.marginWeight>>8 < alpha
}

func (t *thread) singularBeta(n *node) int {
	return n.knownScore - t.params.SingularMargin*n.depth*n.marginWeight>>16
}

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
