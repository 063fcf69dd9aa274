package baseline

import "chuhe/game"

// tables are what one search leaves to the next.
type tables struct {
	table [1 << 16]entry
	// killers holds, for each ply, the last quiet move that refuted a line.
	killers [maxPly]game.Move
}

// An entry says that a position is worth at least its score, at most, or both.
type entry struct {
	key             uint64
	score           float32
	move            game.Move
	depth           int8
	atLeast, atMost bool
}

func (t *tables) clearTables() {
	clear(t.table[:])
	clear(t.killers[:])
}

func (t *tables) store(e entry) { t.table[uint16(e.key)] = e }

func (t *tables) probe(key uint64) *entry {
	if e := &t.table[uint16(key)]; e.key == key {
		return e
	}
	return nil
}

// cutsOff reports whether the entry's score can stand in for a search. A win's
// never can, as it counts the plies from the root of the search that stored it.
func (e *entry) cutsOff(depth int, alpha, beta float32) bool {
	return int(e.depth) >= depth && max(e.score, -e.score) <= maxMaterial &&
		(e.atLeast || e.score <= alpha) && (e.atMost || e.score >= beta)
}

type rankedMove struct {
	move game.Move
	rank float32
}

// captureRank orders by most valuable victim, then least valuable attacker. It is 0 for a move that does not capture.
func (s *Searcher) captureRank(m game.Move) float32 {
	attacker, victim, ok := s.state.Capture(m)
	if !ok {
		return 0
	}
	return 100*s.values[victim] - s.values[attacker]
}

// listMoves pushes the captures, or all moves: the table's move, captures, the killer, and then the rest.
func (s *Searcher) listMoves(all bool, tableMove game.Move, ply int) {
	start := len(s.listed)
	s.listed = s.state.AppendMoves(s.listed)
	for _, m := range s.listed[start:] {
		rank := s.captureRank(m)
		switch {
		case !all && rank == 0:
			continue
		case m == tableMove:
			rank = 1e6
		case rank == 0 && m == s.killers[ply]:
			rank = 1
		}
		s.moves = append(s.moves, rankedMove{m, rank})
	}
	s.listed = s.listed[:start]
}

// pickNext swaps the best of some moves to their front, and returns it.
func pickNext(moves []rankedMove) game.Move {
	best := 0
	for i := range moves {
		if moves[i].rank > moves[best].rank {
			best = i
		}
	}
	moves[0], moves[best] = moves[best], moves[0]
	return moves[0].move
}
