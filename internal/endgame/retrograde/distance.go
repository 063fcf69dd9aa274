package retrograde

import (
	"chuhe/game"
	"chuhe/internal/endgame/tablefile"
)

// A frontier is the positions to look at for one distance: those that are won at it, and those that may be lost at it.
type frontier struct{ won, threatened numberSet }

// findWins gives every won or lost position its distance, nearest first (Thompson, 1986), and returns the longest.
func (s *solver) findWins() (longest int) {
	for mover := range game.Seat(2) {
		s.forAll(mover, func(w *worker) {
			if !w.legal() {
				s.values[w.number] = tablefile.Illegal
			}
		})
	}
	now, next := frontier{s.newSet(), s.newSet()}, frontier{s.newSet(), s.newSet()}
	for mover := range game.Seat(2) {
		s.forAll(mover, func(w *worker) { w.seed(now) })
	}
	for distance := 1; distance <= tablefile.NoCaptureLimit; distance++ {
		if !s.advance(distance, now, next) {
			return longest
		}
		longest, now, next = distance, next, now
	}
	// Whatever else is won comes too late. The losers of those positions are put in doubt, which then spreads.
	for mover := range game.Seat(2) {
		s.forMembers(now.won, false, mover, func(w *worker) bool {
			s.values[w.number] |= tablefile.OpponentInDoubt
			return true
		})
	}
	return longest
}

// seed settles a position that has no move, and puts one that captures decide in the first frontier.
func (w *worker) seed(first frontier) {
	value, captures := &w.values[w.number], false
	for victim := range w.captures {
		after := w.afterCapture(victim)
		if captures = true; after.Loses() {
			first.won.add(w.number)
			return
		} else if after.MoverMayLose() {
			*value |= tablefile.OpponentInDoubt
		}
	}
	for number := range w.successors {
		if w.values[number] != tablefile.Illegal {
			return
		}
	}
	if captures {
		first.threatened.add(w.number)
		return
	}
	*value = tablefile.Loss(0)
	w.markPredecessors(first.won)
}

// advance decides the positions of one distance, and reports whether there were any.
func (s *solver) advance(distance int, now, next frontier) (found bool) {
	for mover := range game.Seat(2) {
		wins := s.forMembers(now.won, false, mover, func(w *worker) bool {
			s.values[w.number] = tablefile.Win(distance)
			w.markPredecessors(next.threatened)
			return true
		})
		losses := s.forMembers(now.threatened, false, mover, func(w *worker) bool {
			if !w.losesAt(distance) {
				return false
			}
			s.values[w.number] = tablefile.Loss(distance)
			w.markPredecessors(next.won)
			return true
		})
		found = found || wins || losses
	}
	return found
}

// losesAt reports whether every move leads to a win for the opponent that is nearer than the distance.
func (w *worker) losesAt(distance int) bool {
	values, tooFar := w.values, tablefile.Win(distance)
	for number := range w.successors {
		if after := values[number]; after != tablefile.Illegal && (!after.Wins() || after >= tooFar) {
			return false
		}
	}
	for victim := range w.captures {
		if !w.afterCapture(victim).Wins() {
			return false
		}
	}
	return true
}
