package banqi

import "chuhe/game"

// Judge tests, in this order, for a colour without pieces, no legal move,
// repetition and the limit on plies without a flip or a capture.
func (p *Position) Judge(lookahead int) game.Verdict {
	switch {
	case p.alive[red] == 0 || p.alive[black] == 0:
		return p.byCount("no pieces left")
	case p.hasMove():
	case p.variant.simple:
		return p.byCount("no legal move, so the pieces are counted")
	default:
		return game.Verdict{Result: game.WinFor(p.seat.Other()), Reason: "no legal move"}
	}
	switch {
	case !p.variant.simple && p.repeats(lookahead):
		return game.Verdict{Result: game.Draw, PathDependent: true, Reason: "repetition"}
	case int(p.quiet) >= p.variant.rules.NoCaptureLimit:
		return game.Verdict{Result: game.Draw, PathDependent: true, Reason: "no-capture limit"}
	}
	return game.Verdict{}
}

// byCount gives the game to the colour with more pieces.
func (p *Position) byCount(reason string) game.Verdict {
	verdict := game.Verdict{Result: game.Draw, Reason: reason}
	if lead := p.alive[red].total() - p.alive[black].total(); lead > 0 {
		verdict.Result = game.WinFor(p.RedSeat())
	} else if lead < 0 {
		verdict.Result = game.WinFor(p.RedSeat().Other())
	}
	return verdict
}

// repeats reports whether the position has reached the limit of occurrences, or stood within lookahead.
func (p *Position) repeats(lookahead int) bool {
	occurrences := 1
	for back := 4; back <= min(int(p.quiet), len(p.history)); back += 2 {
		if p.history[len(p.history)-back].before.key == p.key {
			if occurrences++; occurrences >= p.variant.rules.RepetitionLimit || back <= lookahead {
				return true
			}
		}
	}
	return false
}
