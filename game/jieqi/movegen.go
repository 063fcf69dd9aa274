package jieqi

import (
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// AppendMoves appends the legal moves, or what the pending reveal may show.
func (p *Position) AppendMoves(dst []game.Move) []game.Move {
	if p.pending != 0 {
		return p.appendOutcomes(dst)
	}
	pins, check := p.pinsOn(p.side), p.inCheck(p.side)
	var buffer [16]square
	for _, from := range p.pieces[p.side&1].list(&buffer) {
		start := len(dst)
		dst = p.appendReach(dst, from)
		if !check && pins.lines == 0 && !pins.covers(from) && from != p.kings[p.side&1] {
			continue
		}
		always := check || pins.covers(from) || from == p.kings[p.side&1]
		kept := dst[:start]
		for _, m := range dst[start:] {
			if to := xiangqi.To(m); !always && !pins.onLine(to) || p.safe(from, to) {
				kept = append(kept, m)
			}
		}
		dst = kept
	}
	return dst
}

// hasMove reports whether there is a legal move, and stops at the first.
func (p *Position) hasMove() bool {
	var buffer [16]square
	var moves [maxReach]game.Move
	for _, from := range p.pieces[p.side&1].list(&buffer) {
		for _, m := range p.appendReach(moves[:0], from) {
			if p.safe(from, xiangqi.To(m)) {
				return true
			}
		}
	}
	return false
}

// maxReach is the most moves that one piece has.
const maxReach = files + ranks - 2

// appendReach appends the moves of the piece on a square, its king's safety aside.
func (b *board) appendReach(dst []game.Move, from square) []game.Move {
	mover := b.cells[from]
	own := sideBit(mover.side())
	if mover.role() >= horse {
		for _, s := range stepsOf(mover, from) {
			if b.cells[s.leg]|b.cells[s.to]&own == 0 {
				dst = append(dst, xiangqi.NewMove(from, s.to))
			}
		}
		return dst
	}
	for _, direction := range straight {
		to := from + direction
		for ; b.cells[to] == empty; to += direction {
			dst = append(dst, xiangqi.NewMove(from, to))
		}
		if mover.role() == cannon && b.cells[to] != wall {
			to = b.beyond(to, direction)
		}
		if b.cells[to]&own == 0 {
			dst = append(dst, xiangqi.NewMove(from, to))
		}
	}
	return dst
}

// safe reports whether a move leaves the mover's king unattacked.
func (b *board) safe(from, to square) bool {
	mover := b.cells[from]
	target := b.kings[mover.side()]
	if target == from {
		target = to
	}
	return !b.attackedAfter(from, to, mover, target, mover.side())
}

// attackedAfter reports whether side's king on target is attacked once a piece has left from and arrived.
func (b *board) attackedAfter(from, to square, arriving cell, target square, side game.Seat) bool {
	mover, captured := b.cells[from], b.cells[to]
	b.cells[from], b.cells[to] = empty, arriving
	attacked := b.attacked(target, side)
	b.cells[from], b.cells[to] = mover, captured
	return attacked
}

func (b *board) inCheck(side game.Seat) bool { return b.attacked(b.kings[side&1], side) }

// attacked reports whether side's king would be attacked on a square of its palace.
// No covered piece but a rook or a cannon reaches that far.
func (b *board) attacked(sq square, side game.Seat) bool {
	enemy, cells := side.Other(), &b.cells
	for _, direction := range straight {
		first := b.beyond(sq, direction)
		c := cells[first].moving()
		if c == wall {
			continue
		}
		if c == faceUp(enemy, rook) || c == faceUp(enemy, king) || cells[b.beyond(first, direction)].moving() == faceUp(enemy, cannon) {
			return true
		}
	}
	for _, corner := range corners {
		diagonal := corner[0] + corner[1]
		leg := sq + diagonal
		if cells[leg] == faceUp(enemy, advisor) || cells[leg] == empty && b.leapsOver(leg, corner, enemy) {
			return true
		}
	}
	enemyPawn := faceUp(enemy, pawn)
	return cells[sq+east] == enemyPawn || cells[sq+west] == enemyPawn || cells[sq+forward[side&1]] == enemyPawn
}

// leapsOver reports whether one of side's horses or elephants attacks a square by way of leg, its diagonal neighbour.
func (b *board) leapsOver(leg square, corner [2]square, side game.Seat) bool {
	return b.cells[leg+corner[0]] == faceUp(side, horse) || b.cells[leg+corner[1]] == faceUp(side, horse) ||
		b.cells[leg+corner[0]+corner[1]] == faceUp(side, elephant)
}

// A pinMask marks the lines and legs on which another piece's move might expose a king. Moves elsewhere need no test.
type pinMask struct {
	// lines has bit f for file f and bit 16+r for rank r.
	lines uint32
	legs  squareSet
}

func linesThrough(sq square) uint32 { return 1<<(sq&15) | 1<<16<<(sq>>4) }

func (d *pinMask) onLine(sq square) bool { return d.lines&linesThrough(sq) != 0 }
func (d *pinMask) covers(sq square) bool { return d.onLine(sq) || d.legs.has(sq) }

// pinsOn finds the possible pins by looking outward from side's king.
func (b *board) pinsOn(side game.Seat) (d pinMask) {
	home, enemy := b.kings[side&1], side.Other()
	for _, direction := range straight {
		sq := b.beyond(home, direction)
		for between := 0; between <= 2 && b.cells[sq] != wall; between++ {
			c := b.cells[sq].moving()
			if c == faceUp(enemy, cannon) || between < 2 && (c == faceUp(enemy, rook) || c == faceUp(enemy, king)) {
				d.lines |= linesThrough(home) & linesThrough(sq)
			}
			sq = b.beyond(sq, direction)
		}
	}
	for _, corner := range corners {
		if leg := home + corner[0] + corner[1]; b.leapsOver(leg, corner, enemy) {
			d.legs.toggle(leg)
		}
	}
	return d
}
