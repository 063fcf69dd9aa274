package alphabeta

import (
	"cmp"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A node is a position that is being expanded.
type node struct {
	alpha, beta, depth, ply     int
	pv, cut, inCheck, improving bool
	// known is the table's entry, and knownScore its score from the root.
	known      entry
	knownScore int
	// estimate is the static score, or the table's where that proves it wrong.
	estimate int
	// marginWeight scales the margins, and doubt is how much more than usual the network's score was corrected.
	marginWeight, doubt int
	// excluded, if not 0, is left out, to see whether any other move comes near it.
	excluded game.Move
}

// leaf stands on the static score. There is no search of captures, as the network sees what hangs.
// A check is answered, unless it is harmless.
func (t *thread) leaf(alpha, beta, ply int, trustTable bool) int {
	p := t.position
	slot, known, found := t.table.probe(p.Key())
	score, network := shiftMate(known.score(), -ply), known.network()
	if beta-alpha == 1 && trustTable && known.beyond(score, beta) {
		return score
	}
	if !found {
		network = t.evaluate()
		t.table.store(slot, p.Key(), newEntry(0, 0, network, 0, noBound))
	}
	score = t.corrected(ply, network.score)
	// The parent's score is a second opinion of nearly the same position, and their mean has less noise.
	score += clamp(-t.frame(ply-1).static-score, -t.params.SmoothingReach, t.params.SmoothingReach) * t.params.Smoothing >> 8
	if p.InCheck() && (score < beta+t.params.HarmlessCheck || len(p.AppendMoves(t.moves[:0])) == 0) {
		return t.expand(alpha, beta, 1, ply, false, trustTable, 0)
	}
	return score
}

// expand searches a position that the rules have not ended, to a depth of at least one.
func (t *thread) expand(alpha, beta, depth, ply int, cut, trustTable bool, excluded game.Move) int {
	p, f := t.position, t.frame(ply)
	n := node{alpha: alpha, beta: beta, depth: depth, ply: ply, pv: beta-alpha > 1, cut: cut, excluded: excluded}
	slot, known, found := t.table.probe(p.Key())
	network := known.network()
	if !trustTable || excluded != 0 {
		known = newEntry(known.move(), 0, network, 0, noBound)
	}
	n.known, n.knownScore = known, shiftMate(known.score(), -ply)
	if !n.pv && known.depth() >= depth && known.beyond(n.knownScore, beta) {
		return n.knownScore
	}
	t.policies.prefetch(p.Key())
	n.inCheck = p.InCheck()
	if !found {
		network = t.evaluate()
		t.table.store(slot, p.Key(), newEntry(0, 0, network, 0, noBound))
	}
	t.assess(&n, network)

	if !n.pv && !n.inCheck && excluded == 0 && !decided(beta) {
		if score, ok := t.cutWithoutMoving(&n); ok {
			return score
		}
	}
	best, bestMove := t.tryMoves(&n)
	if t.stopped || excluded != 0 {
		return best
	}

	if best >= beta && !decided(best) && !decided(beta) {
		// A shallow search that fails high overstates its lead.
		best = (best*n.depth + beta) / (n.depth + 1)
	}
	b := boundOf(best, alpha, beta)
	const keptIfDeeperBy = 4
	if b == exact || n.depth+keptIfDeeperBy > known.depth() {
		t.remember(slot, ply, newEntry(cmp.Or(bestMove, known.move()), shiftMate(best, ply), network, n.depth, b))
	}
	if !n.inCheck && !decided(best) && b&(upperBound>>one(best > f.static)) != 0 && (bestMove == 0 || !t.captures(bestMove)) {
		t.learnCorrection(ply, n.depth, best-f.static)
	}
	return best
}

func (t *thread) captures(m game.Move) bool {
	_, captured := t.position.Kinds(m)
	return captured != xiangqi.King
}

// tryMoves returns the best score, and its move if that is over alpha. The table's move is tried before any is generated.
func (t *thread) tryMoves(n *node) (best int, bestMove game.Move) {
	p, f, alpha := t.position, t.frame(n.ply), n.alpha
	first, ranked := n.known.move(), false
	m, surprise, extension := first, 0, 0
	if m == 0 || m == n.excluded || !p.Legal(m) {
		m = 0
	} else if score, tested := t.testSingular(n); tested {
		if score >= max(n.beta, t.singularBeta(n)) && !decided(score) {
			// Another move fails high too.
			return score, 0
		}
		extension = t.extension(n, score)
	}

	var failed [16]game.Move
	tried, ownReliance := 0, f.reliesOn
	for best = -mate + n.ply; !t.stopped; m, extension = 0, 0 {
		if m == 0 {
			if !ranked {
				t.rankNear(n.ply, t.surpriseLimit(n))
				ranked = true
			}
			if m, surprise = f.picker.next(); m == 0 && (best >= -maxStatic || !t.rankFar(n.ply)) {
				break
			} else if m == 0 || m == first || m == n.excluded {
				continue
			}
		}
		t.table.prefetch(p.KeyAfter(m))
		reduction := 0
		if tried > 0 || n.excluded != 0 {
			// While every move loses, none may be passed over, so that a mate is proven.
			if reduction = t.reduction(n, surprise); best >= -maxStatic && t.hopeless(n, alpha, surprise, reduction) {
				break
			}
		}
		t.play(n.ply, m)
		score := t.searchChild(n, alpha, n.depth-1+extension, reduction, tried == 0)
		p.Undo()
		if t.stopped {
			return 0, 0
		}
		f.reliesOn, best = min(f.reliesOn, t.frame(n.ply+1).reliesOn), max(best, score)
		if score > alpha {
			if alpha, bestMove = score, m; n.pv {
				t.extendLine(n.ply, m)
			}
			if score >= n.beta {
				// A lower bound rests on this move alone.
				f.reliesOn = min(ownReliance, t.frame(n.ply+1).reliesOn)
				t.reward(n.ply, n.depth, m, failed[:min(tried, len(failed))])
				break
			}
		}
		if tried < len(failed) {
			failed[tried] = m
		}
		tried++
	}
	return best, bestMove
}

// searchChild is principal variation search of the move just played.
func (t *thread) searchChild(n *node, alpha, depth, reduction int, first bool) (score int) {
	full := !first || !n.pv
	if reduced := max(depth-reduction, 0); reduced < depth {
		score = -t.search(-alpha-1, -alpha, reduced, n.ply+1, true)
		full = score > alpha
	}
	if full {
		score = -t.search(-alpha-1, -alpha, depth, n.ply+1, !n.cut)
	}
	if n.pv && (first || score > alpha) {
		score = -t.search(-n.beta, -alpha, depth, n.ply+1, false)
	}
	return score
}
