package xiangqi

import "chuhe/game"

// Judge tests, in this order, for no legal move, repetition, the no-capture
// limit and dead material.
func (p *Position) Judge(lookahead int) game.Verdict {
	if !p.HasMove() {
		reason := "stalemate"
		if p.InCheck() {
			reason = "checkmate"
		}
		return game.Verdict{Result: game.WinFor(p.side.Other()), Reason: reason}
	}
	switch last, first := p.Repetitions(p.quiet); {
	case first > 0:
		return p.JudgeRepetition(first)
	case last > 0 && last <= lookahead:
		// An offence is not final yet: a side may alternate a cycle of checks with one of chases.
		if verdict := p.JudgeRepetition(last); verdict.Result == game.Draw {
			return verdict
		}
	}
	if p.quiet >= p.noCaptureLimit {
		return game.Verdict{Result: game.Draw, PathDependent: true, Reason: "no-capture limit"}
	}
	if p.Dead() {
		return game.Verdict{Result: game.Draw, Reason: "insufficient material"}
	}
	return game.Verdict{}
}

// Dead reports whether neither side has a rook, cannon, horse or pawn, which draws.
func (p *Position) Dead() bool { return !p.hasAttacker(Red) && !p.hasAttacker(Black) }

func (b *board) hasAttacker(side game.Seat) bool {
	const attackers = kindSet(1<<Rook | 1<<Cannon | 1<<Horse | 1<<Pawn)
	for slot := range cell(slots) {
		if attackers>>slot.kind()&1 != 0 && b.squareOf(sideBit(side)|slot) != noSquare {
			return true
		}
	}
	return false
}

// Repetitions returns how many plies ago the position last stood, and how many
// ago it stood before that. Each is 0 if it did not within the given plies.
func (p *Position) Repetitions(within int) (last, before int) {
	recent := p.history[max(0, len(p.history)-min(within, p.quiet)):]
	for i := len(recent) - 4; i >= 0; i -= 2 {
		if recent[i].key != p.key {
			continue
		}
		if last > 0 {
			return last, len(recent) - i
		}
		last = len(recent) - i
	}
	return last, 0
}

// An offence is what a side did with every move of a repetition. The graver one loses.
type offence uint8

const (
	idle offence = iota
	perpetualChase
	perpetualCheck
)

// JudgeRepetition rules on the last plies, a number from Repetitions, as if they ended the game.
func (p *Position) JudgeRepetition(plies int) game.Verdict {
	red, black := p.offenceOf(Red, plies), p.offenceOf(Black, plies)
	verdict := game.Verdict{Result: game.Draw, PathDependent: true}
	if red == black {
		verdict.Reason = [...]string{"repetition", "mutual perpetual chase", "mutual perpetual check"}[red]
		return verdict
	}
	verdict.Result = game.WinFor(Red)
	if red > black {
		verdict.Result = game.WinFor(Black)
	}
	verdict.Reason = [...]string{perpetualChase: "perpetual chase", perpetualCheck: "perpetual check"}[max(red, black)]
	return verdict
}

// offenceOf walks a copy of the board back through the last plies, none of
// them a capture, and stops as soon as side is cleared.
func (p *Position) offenceOf(side game.Seat, plies int) offence {
	b := p.board
	alwaysChecks := true
	var victims slotSet
	if p.chaseLoses {
		victims = allButKing
	}
	for back := 1; back <= plies; back++ {
		m := p.history[len(p.history)-back].move
		switch {
		case b.cells[To(m)].side() != side:
		case b.inCheck(side.Other()):
			victims = 0
		default:
			alwaysChecks = false
			victims = b.chasedBy(m, victims)
		}
		if !alwaysChecks && victims == 0 {
			return idle
		}
		b.move(To(m), From(m))
	}
	if alwaysChecks {
		return perpetualCheck
	}
	return perpetualChase
}
