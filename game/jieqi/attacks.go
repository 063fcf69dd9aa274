package jieqi

import "chuhe/game"

// attackers holds, in its low byte, the roles of one side's pieces that attack a square, and above that their number.
type attackers uint16

func (a attackers) roles() uint8 { return uint8(a) }
func (a attackers) count() int   { return int(a >> 8) }

// An attackMap says which of one side's pieces could capture on each square if an enemy stood there, pins aside.
type attackMap struct {
	on     [256]attackers
	pieces []square
	// mobility counts the moves of each of pieces.
	mobility [16]uint8
	buffer   [16]square
}

func (a *attackMap) fill(b *board, side game.Seat) {
	clear(a.on[:])
	a.pieces = b.pieces[side&1].list(&a.buffer)
	// open is 1 for a cell that side may enter.
	open := func(sq square) uint8 { return ^uint8(b.cells[sq]) >> (4 + side&1) & 1 }
	for i, from := range a.pieces {
		mover := b.cells[from]
		role := attackers(1) << mover.role()
		mark := func(sq square) { a.on[sq] = a.on[sq] | role + 1<<8 }
		var moves uint8
		switch mover.role() {
		case rook:
			for _, direction := range straight {
				to := from + direction
				for ; b.cells[to] == empty; to += direction {
					mark(to)
					moves++
				}
				mark(to)
				moves += open(to)
			}
		case cannon:
			for _, direction := range straight {
				to := from + direction
				for ; b.cells[to] == empty; to += direction {
					moves++
				}
				if b.cells[to] == wall {
					continue
				}
				for to += direction; b.cells[to] == empty; to += direction {
					mark(to)
				}
				mark(to)
				moves += open(to)
			}
		default:
			for _, s := range stepsOf(mover, from) {
				if b.cells[s.leg] == empty {
					mark(s.to)
					moves += open(s.to)
				}
			}
		}
		a.mobility[i&15] = moves
	}
}

// safety is 0 for a square that is not attacked, 1 if it is attacked and defended, else 2.
func safety(foes attackers, defenders int) int { return min(foes.count(), 1) * (2 - min(defenders, 1)) }

// checkers[to-target] holds the roles that might give check from to, whatever stands between.
var checkers = func() (table [256]uint8) {
	for d, corner := range corners {
		for n := range square(ranks - 1) {
			table[straight[d]*(n+1)] |= 1<<rook | 1<<cannon
		}
		diagonal := corner[0] + corner[1]
		table[straight[d]] |= 1 << pawn
		table[diagonal] |= 1 << advisor
		table[2*diagonal] |= 1 << elephant
		table[diagonal+corner[0]] |= 1 << horse
		table[diagonal+corner[1]] |= 1 << horse
	}
	return table
}()

// givesCheck reports whether a legal move checks, no matter what it reveals. The pins are those on the enemy king.
func (b *board) givesCheck(from, to square, pins *pinMask) bool {
	mover := b.cells[from]
	arriving, enemy := faceUp(mover.side(), mover.shownKind()), mover.side().Other()
	target := b.kings[enemy&1]
	if checkers[to-target]>>arriving.role()&1 == 0 && !pins.covers(from) && !pins.onLine(to) {
		return false
	}
	return b.attackedAfter(from, to, arriving, target, enemy)
}
