package xiangqi

import (
	"math/bits"

	"chuhe/game"
)

// A slotSet has a bit for each of one side's pieces.
type slotSet uint16

const allButKing slotSet = 1<<kingSlot - 1

// chasedBy returns those of the candidates that m, the quiet move just made, chases.
func (b *board) chasedBy(m game.Move, candidates slotSet) (chased slotSet) {
	side := b.cells[To(m)].side()
	for rest := candidates; rest != 0; rest &= rest - 1 {
		slot := cell(bits.TrailingZeros16(uint16(rest)))
		victim := b.squareOf(sideBit(side.Other()) | slot)
		if victim == noSquare || slot.kind() == Pawn && victim.onOwnHalf(side.Other()) {
			continue
		}
		// Kings and pawns may chase freely.
		for attacker := sideBit(side); attacker < sideBit(side)|firstPawn; attacker++ {
			if b.startsThreat(m, attacker, victim) {
				chased |= 1 << slot
				break
			}
		}
	}
	return chased
}

// startsThreat reports whether m made a threat that counts as a chase: by a new
// attack or by disabling a defender, not merely by blocking one.
func (b *board) startsThreat(m game.Move, attacker cell, victim Square) bool {
	from := b.squareOf(attacker)
	if from == noSquare || !b.threatens(from, victim) {
		return false
	}
	defenderDisabled := b.defenceOf(from, victim).disabled
	b.move(To(m), From(m))
	from = b.squareOf(attacker)
	starts := !b.allows(from, victim) || defenderDisabled && !b.threatens(from, victim)
	b.move(From(m), To(m))
	return starts
}

// threatens reports whether the piece on from stands to win the one on victim.
func (b *board) threatens(from, victim Square) bool {
	if !b.allows(from, victim) {
		return false
	}
	attacker, target := b.cells[from].kind(), b.cells[victim].kind()
	if outranks(target, attacker) {
		return true
	}
	exchangeOffer := attacker == target && b.allows(victim, from)
	return !exchangeOffer && !b.defenceOf(from, victim).holds
}

// outranks reports whether the rule book forbids chasing victim even when it is protected.
func outranks(victim, attacker Kind) bool {
	switch attacker {
	case Horse, Cannon:
		return victim == Rook
	case Advisor, Elephant:
		return victim == Rook || victim == Horse || victim == Cannon
	}
	return false
}

// A defence is what can answer a capture.
type defence struct {
	holds    bool // some piece may recapture
	disabled bool // some piece reaches the square but may not recapture
}

// defenceOf plays the capture out, since it changes screens, legs and pins.
func (b *board) defenceOf(from, victim Square) (d defence) {
	captured := b.move(from, victim)
	side := captured.side()
	for slot := range cell(slots) {
		defender := b.squareOf(sideBit(side) | slot)
		if defender == noSquare || !b.reaches(defender, victim) {
			continue
		}
		if b.checksAfter(defender, victim, side) {
			d.disabled = true
		} else {
			d.holds = true
		}
	}
	b.unmove(from, victim, captured)
	return d
}
