package xiangqi

import "chuhe/game"

// Judge tests, in this order, for no legal move, repetition, the no-capture
// limit and dead material.
func (p *Position) Judge(lookahead int) game.Verdict {
	if !p.hasMove() {
		reason := "stalemate"
		if p.InCheck() {
			reason = "checkmate"
		}
		return game.Verdict{Result: game.WinFor(p.side.Other()), Reason: reason}
	}
	if plies := p.repetitionWindow(lookahead); plies > 0 {
		return p.judgeRepetition(plies)
	}
	if p.quiet >= p.noCaptureLimit {
		return game.Verdict{Result: game.Draw, PathDependent: true, Reason: "no-capture limit"}
	}
	if !p.hasAttacker(Red) && !p.hasAttacker(Black) {
		return game.Verdict{Result: game.Draw, Reason: "insufficient material"}
	}
	return game.Verdict{}
}

func (b *board) hasAttacker(side game.Seat) bool {
	const attackers = kindSet(1<<Rook | 1<<Cannon | 1<<Horse | 1<<Pawn)
	for slot := range cell(slots) {
		if attackers>>slot.kind()&1 != 0 && b.squareOf(sideBit(side)|slot) != noSquare {
			return true
		}
	}
	return false
}

// repetitionWindow returns how many plies ago the position first stood, if this
// is its third occurrence or its second within lookahead. Otherwise it returns 0.
func (p *Position) repetitionWindow(lookahead int) int {
	recent := p.history[max(0, len(p.history)-p.quiet):]
	seen := false
	for i := len(recent) - 4; i >= 0; i -= 2 {
		if recent[i].key != p.key {
			continue
		}
		if plies := len(recent) - i; seen || plies <= lookahead {
			return plies
		}
		seen = true
	}
	return 0
}

// An offence is what a side did with every move of a repetition. The graver one loses.
type offence uint8

const (
	idle offence = iota
	perpetualChase
	perpetualCheck
)

func (p *Position) judgeRepetition(plies int) game.Verdict {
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
