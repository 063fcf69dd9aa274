package jieqi

import (
	"slices"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// Judge tests, in this order, for no legal move, repetition and the no-capture limit.
func (p *Position) Judge(lookahead int) game.Verdict {
	if !p.hasMove() {
		lost := game.Verdict{Result: game.WinFor(p.side.Other()), Reason: "stalemate"}
		if p.inCheck(p.side) {
			lost.Reason = "checkmate"
		}
		return lost
	}
	occurrences := 1
	for back := 4; back <= int(p.reversible); back += 2 {
		if cycle := p.history[len(p.history)-back:]; cycle[0].before.key == p.key {
			if occurrences++; occurrences < 3 && back > lookahead {
				continue
			}
			// An offence is final only at the third occurrence, as the offender may still vary.
			if verdict := p.judgeCycle(cycle); occurrences == 3 || verdict.Result == game.Draw {
				return verdict
			}
		}
	}
	if int(p.quiet) >= p.rules.NoCaptureLimit {
		return game.Verdict{Result: game.Draw, PathDependent: true, Reason: "no-capture limit"}
	}
	return game.Verdict{}
}

// judgeCycle judges the moves since the position first stood, none of which captures or reveals.
func (p *Position) judgeCycle(cycle []undo) game.Verdict {
	var checks [2]int
	b := p.board
	for _, u := range cycle {
		if b.move(xiangqi.From(u.move), xiangqi.To(u.move)); b.inCheck(u.before.side.Other()) {
			checks[u.before.side&1]++
		}
	}
	guilty, offence := [2]bool{checks[red] == len(cycle)/2, checks[black] == len(cycle)/2}, "perpetual check"
	if checks == [2]int{} && p.rules.Repetition == game.Asian {
		guilty, offence = [2]bool{p.keepsChasing(red, cycle), p.keepsChasing(black, cycle)}, "perpetual chase"
	}
	verdict := game.Verdict{Result: game.Draw, PathDependent: true, Reason: "repetition"}
	switch {
	case guilty[red] && !guilty[black]:
		verdict.Result, verdict.Reason = game.WinFor(black), offence
	case guilty[black] && !guilty[red]:
		verdict.Result, verdict.Reason = game.WinFor(red), offence
	}
	return verdict
}

// keepsChasing reports whether each of side's moves in a cycle makes a new threat on one and the same piece.
func (p *Position) keepsChasing(side game.Seat, cycle []undo) bool {
	b, victims := p.board, p.pieces[side.Other()&1]
	for _, u := range cycle {
		from, to := xiangqi.From(u.move), xiangqi.To(u.move)
		if u.before.side != side {
			if b.move(from, to); victims.has(from) {
				victims.toggle(from)
				victims.toggle(to)
			}
			continue
		}
		before := b.threatened(side)
		b.move(from, to)
		after := b.threatened(side)
		for i := range victims {
			victims[i] &= after[i] &^ before[i]
		}
		if victims == (squareSet{}) {
			return false
		}
	}
	return true
}

// threatened returns the pieces on which side has a threat that counts toward a chase.
// A covered piece counts as the kind that it moves as.
func (b *board) threatened(side game.Seat) (victims squareSet) {
	var buffer [16]square
	var moves [maxReach]game.Move
	for _, from := range b.pieces[side&1].list(&buffer) {
		if b.cells[from].role() >= pawn {
			continue // pawns and kings may chase freely
		}
		for _, m := range b.appendReach(moves[:0], from) {
			if to := xiangqi.To(m); b.cells[to] != empty && !victims.has(to) && b.standsToWin(from, to) {
				victims.toggle(to)
			}
		}
	}
	return victims
}

func (b *board) standsToWin(from, to square) bool {
	attacker, victim, defender := b.cells[from].role(), b.cells[to].role(), b.cells[to].side()
	switch {
	case victim == king, victim == pawn && onOwnHalf(to, defender), !b.safe(from, to):
		return false
	case victim == rook && attacker != rook, victim <= horse && attacker >= elephant:
		return true
	case victim == attacker && b.allows(to, from):
		return false
	}
	captured := b.move(from, to)
	var buffer [16]square
	protected := slices.ContainsFunc(b.pieces[defender].list(&buffer), func(sq square) bool { return b.allows(sq, to) })
	b.unmove(from, to, captured)
	return !protected
}

// reaches reports whether the piece on from could move to to, its king's safety aside.
func (b *board) reaches(from, to square) bool {
	var moves [maxReach]game.Move
	return slices.Contains(b.appendReach(moves[:0], from), xiangqi.NewMove(from, to))
}

func (b *board) allows(from, to square) bool { return b.reaches(from, to) && b.safe(from, to) }
