package alphabeta

import "chuhe/game"

// search returns the position's score if that is inside the window, and otherwise a bound
// on it. It applies the rules that look at the path, and leaves the rest to expand and leaf.
// A cut node is one that is expected to fail high.
func (t *thread) search(alpha, beta, depth, ply int, cut bool) int {
	f := t.frame(ply)
	f.line, f.reliesOn = f.line[:0], ply
	floor, ceiling := -mate+ply, mate-ply-1
	plies, limit := t.position.NoCapturePlies()
	// Near the limit, or on a position's second visit, a score from another path may not hold.
	const nearLimit = 16
	trustTable := plies+nearLimit < limit

	if last, before := t.position.Repetitions(f.sincePass); before > 0 {
		f.reliesOn = ply - before
		return wonByRule * t.position.JudgeRepetition(before).Result.Score(t.position.Mover())
	} else if last > ply {
		trustTable = false
	} else if last > 0 {
		// A side that could do better than a draw could have done so the first time. But an offender
		// has not lost yet: it may vary, even to another offence, and so the search goes on.
		f.reliesOn, trustTable = ply-last, false
		verdict := t.position.JudgeRepetition(last).Result.Score(t.position.Mover())
		if verdict >= 0 {
			floor = 0
		}
		if verdict <= 0 {
			ceiling = 0
		}
	}
	switch {
	case plies >= limit:
		if len(t.position.AppendMoves(t.moves[:0])) == 0 {
			return -mate + ply
		}
		f.reliesOn = ply - plies
		return 0
	case floor >= beta || floor == ceiling:
		return floor
	case ceiling <= alpha:
		return ceiling
	case t.position.Dead() && len(t.position.AppendMoves(t.moves[:0])) > 0:
		return 0
	}
	if plies == 0 && t.request.Oracle != nil {
		if result := t.request.Oracle.Exact(t.position); result != game.Ongoing {
			return t.oracleScore(result, ply)
		}
	}
	switch {
	case ply >= maxPly-1:
		return t.evaluate().score
	case depth <= 0:
		return clamp(t.leaf(alpha, beta, ply, trustTable), floor, ceiling)
	}
	return clamp(t.expand(alpha, beta, min(depth, MaxDepth), ply, cut, trustTable, 0), floor, ceiling)
}

// oracleScore still tells a mate from any other loss.
func (t *thread) oracleScore(result game.Result, ply int) int {
	score := result.Score(t.position.Mover())
	if score < 0 && len(t.position.AppendMoves(t.moves[:0])) == 0 {
		return -mate + ply
	}
	return score * (wonByOracle - ply)
}

// remember stores a node's result. A score that relies on the path to the node is left out.
func (t *thread) remember(s *slot, ply int, e entry) {
	if t.frame(ply).reliesOn < ply {
		e = newEntry(e.move(), 0, e.network(), 0, noBound)
	}
	t.table.store(s, t.position.Key(), e)
}

func boundOf(score, alpha, beta int) bound {
	return bound(one(score > alpha))*lowerBound | bound(one(score < beta))*upperBound
}
