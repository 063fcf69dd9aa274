package retrograde

import (
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/tablefile"
)

// findDoubts marks the undecided positions in which a side may lose by perpetual check or chase.
//
// Call a move idle if it neither checks nor chases. A side is safe if it can keep out of lost positions and still make an
// idle move again and again, since every repetition then holds one, and the rules cannot blame it. That is a Büchi game, and
// this is the usual way to solve one: take out the positions from which the opponent can deny the side its next idle
// move, and those from which the opponent can force play into them, until none is left.
func (s *solver) findDoubts(side game.Seat) {
	// Suspects have no idle move that is safe. The side's positions in changed have lost a safe move.
	suspects, trapped, changed := s.newSet(), s.newSet(), s.newSet()
	s.forAll(side, func(w *worker) {
		if !w.canIdle() {
			suspects.add(w.number)
		}
	})
	for s.ctx.Err() == nil {
		for i := range trapped {
			trapped[i].Store(suspects[i].Load())
		}
		for escaped := true; escaped; {
			escaped = s.forMembers(trapped, true, side, func(w *worker) bool {
				if !w.canEscape(trapped) {
					return false
				}
				trapped.remove(w.number)
				return true
			})
		}
		if !s.forMembers(trapped, false, side, func(w *worker) bool { return w.putInDoubt(suspects, changed) }) {
			return
		}
		s.spreadDoubt(side, suspects, changed)
	}
}

func (w *worker) putInDoubt(suspects, changed numberSet) bool {
	w.values[w.number] |= tablefile.MoverInDoubt
	suspects.remove(w.number)
	w.markPredecessors(changed)
	return true
}

// spreadDoubt works back from the opponent's positions in changed, each of which has a move that puts the side in doubt.
func (s *solver) spreadDoubt(side game.Seat, suspects, changed numberSet) {
	for more := true; more; {
		s.forMembers(changed, false, side.Other(), func(w *worker) bool {
			if value := &s.values[w.number]; !value.OpponentMayLose() {
				*value |= tablefile.OpponentInDoubt
				w.markPredecessors(changed)
			}
			return true
		})
		more = s.forMembers(changed, false, side, func(w *worker) bool {
			if s.values[w.number].MoverMayLose() || w.canIdle() {
				return false
			}
			for number := range w.successors {
				if w.safeAfter(number) {
					suspects.add(w.number)
					return false
				}
			}
			return w.putInDoubt(suspects, changed)
		})
	}
}

// safeAfter reports whether a move to the number is legal, and leaves its maker neither lost nor in doubt.
func (w *worker) safeAfter(number int) bool {
	return w.values[number] != tablefile.Illegal && !w.values[number].OpponentMayLose()
}

// canIdle reports whether the mover has a safe move that is idle, or that captures and so ends all repetition.
func (w *worker) canIdle() bool {
	for number, s := range w.successors {
		if w.safeAfter(number) && !w.attacksAfter(s) {
			return true
		}
	}
	for victim := range w.captures {
		if !w.afterCapture(victim).OpponentMayLose() {
			return true
		}
	}
	// Not every attack is a chase. The referee is slow, but is seldom needed.
	for number, s := range w.successors {
		if w.safeAfter(number) && !w.offends(s) {
			return true
		}
	}
	return false
}

// attacksAfter reports whether, after a step, the mover checks or attacks anything with a piece that is able to chase.
func (b *board) attacksAfter(s *step) bool {
	own, enemies := b.sides[b.mover], b.sides[b.mover.Other()]
	moved := &own[0]
	for i := 1; moved.square != s.from; i++ {
		moved = &own[i]
	}
	moved.square, b.occupants[s.from], b.occupants[s.to] = s.to, 0, 1
	attacks := b.inCheck(b.mover.Other())
	for i := 1; i < len(own) && !attacks; i++ {
		for v := 1; v < len(enemies) && own[i].Kind != xiangqi.Pawn && !attacks; v++ {
			attacks = b.attacks(&own[i], enemies[v].square)
		}
	}
	moved.square, b.occupants[s.from], b.occupants[s.to] = s.from, 1, 0
	return attacks
}

func (w *worker) offends(s *step) bool {
	p := w.position(w.mover)
	w.referee.SetUp(p.Pieces, w.mover)
	return w.referee.ChecksOrChases(xiangqi.NewMove(s.from, s.to))
}

// canEscape reports whether the mover has a safe move after which no reply leads to a trapped position.
func (w *worker) canEscape(trapped numberSet) bool {
	w.numbers = w.numbers[:0]
	for number := range w.successors {
		if w.safeAfter(number) {
			w.numbers = append(w.numbers, number)
		}
	}
	defer w.goTo(w.number)
	for _, after := range w.numbers {
		w.goTo(after)
		free := true
		for reply := range w.successors {
			if free = !trapped.has(reply); !free {
				break
			}
		}
		if free {
			return true
		}
	}
	return false
}
