package baseline

import (
	"chuhe/game"
)

// tolerance is the rounding error of a sum over outcomes.
const tolerance = 1e-5

// search scores a position for the player to move. The score is exact between
// alpha and beta, and otherwise a bound. From depth 0 on only captures are tried,
// unless the mover is in check.
func (s *Searcher) search(depth, ply int, alpha, beta float32) float32 {
	if s.nodes++; s.nodes == s.budget || s.nodes%clockEvery == 0 && s.expired() {
		s.stopped = true
	}
	if verdict := s.state.Judge(ply); verdict.Over() {
		return float32(verdict.Result.Score(s.state.Mover())) * (1 - plyPenalty*float32(ply))
	}
	depth = s.extended(depth, ply)
	best, key := float32(-1), s.state.Key()
	var bestMove game.Move
	if depth <= 0 {
		if best = s.material(); best >= beta || ply >= maxPly || s.blind {
			return best
		}
	} else if stored := s.probe(key); stored != nil {
		if bestMove = stored.move; stored.cutsOff(depth, alpha, beta) {
			return stored.score
		}
	}

	start := len(s.moves)
	s.listMoves(depth > 0, bestMove, ply)
	for i := start; i < len(s.moves) && best < beta && !s.stopped; i++ {
		m := pickNext(s.moves[i:])
		if score := s.try(m, depth-1, ply, max(alpha, best), beta); score > best {
			best, bestMove = score, m
		}
	}
	s.moves = s.moves[:start]
	if depth > 0 && !s.stopped {
		s.store(entry{key, best, bestMove, int8(depth), best > alpha, best < beta})
		if _, _, captures := s.state.Capture(bestMove); best >= beta && !captures {
			s.killers[ply] = bestMove
		}
	}
	return best
}

// checkPlies is how far from the root a check is always answered. Beyond it,
// series of checks would never end.
const checkPlies = 4

func (s *Searcher) extended(depth, ply int) int {
	if depth > 0 || ply > checkPlies || s.blind {
		return depth
	}
	if checkable, ok := s.state.(interface{ InCheck() bool }); ok && checkable.InCheck() {
		return 1
	}
	return depth
}

// try scores a move for the player who makes it.
func (s *Searcher) try(m game.Move, depth, ply int, alpha, beta float32) float32 {
	s.state.Play(m)
	if s.state.Mover() == game.Chance {
		depth -= s.revealCost
	}
	score := s.expect(depth, ply+1, alpha, beta)
	s.state.Undo()
	return score
}

// expect scores the state for the player who has just moved. It averages over a
// pending reveal, and stops once the remaining outcomes cannot bring the
// average between alpha and beta (Star1).
func (s *Searcher) expect(depth, ply int, alpha, beta float32) float32 {
	if s.state.Mover() != game.Chance {
		return -s.search(depth, ply, -beta, -alpha)
	}
	start := len(s.listed)
	defer func() { s.listed = s.listed[:start] }()
	if unseen, ok := game.Unseen(s.state); ok {
		// A captured covered piece is valued at the mean of its pool, to avoid branching on it.
		s.listed = append(s.listed, unseen)
	} else {
		s.listed = s.state.AppendMoves(s.listed)
	}
	sum, rest := float32(0), float32(1)
	for i := start; i < len(s.listed) && !s.stopped; i++ {
		odds := s.state.(game.ChanceState).Odds(s.listed[i])
		rest = max(rest-odds, 0)
		low, high := (alpha-sum-rest)/odds, (beta-sum+rest)/odds
		s.state.Play(s.listed[i])
		score := s.expect(depth, ply, max(low, -1), min(high, 1))
		s.state.Undo()
		switch sum += odds * score; {
		case score <= low:
			return min(sum+rest, alpha)
		case score >= high:
			return max(sum-rest, beta)
		}
	}
	return sum
}
