package xiangqi

import "chuhe/game"

// lineAttackers are the kinds that attack a king along an open line: the other
// king counts, since the two may not face.
const lineAttackers = kindSet(1<<Rook | 1<<King)

// exposed reports whether side's king would be attacked on sq, a palace square.
func (b *board) exposed(sq Square, side game.Seat) bool {
	enemy, cells := &kindOf[side.Other()&1], &b.cells
	e, w, n, s := b.eastRay(sq), b.westRay(sq), b.northRay(sq), b.southRay(sq)
	first := enemy[cells[sq+e.first]] | enemy[cells[sq-w.first]] |
		enemy[cells[sq+n.first<<4]] | enemy[cells[sq-s.first<<4]]
	second := enemy[cells[sq+e.second]] | enemy[cells[sq-w.second]] |
		enemy[cells[sq+n.second<<4]] | enemy[cells[sq-s.second<<4]]
	beside := enemy[cells[sq+east]] | enemy[cells[sq+west]] | enemy[cells[sq+forward[side&1]]]
	if first&lineAttackers|second&(1<<Cannon)|beside&(1<<Pawn) != 0 {
		return true
	}
	for d := range diagonal {
		origins := &horseOrigins[d]
		if (enemy[cells[sq+origins[0]]]|enemy[cells[sq+origins[1]]])&(1<<Horse) != 0 && cells[sq+diagonal[d]] == empty {
			return true
		}
	}
	return false
}

func (b *board) inCheck(side game.Seat) bool { return b.exposed(b.king(side), side) }

// checksAfter reports whether side's king is attacked once a move has been made.
func (b *board) checksAfter(from, to Square, side game.Seat) bool {
	captured := b.move(from, to)
	check := b.inCheck(side)
	b.unmove(from, to, captured)
	return check
}

// A shelter says which moves could change whether a king is attacked. All
// others need no test.
type shelter struct {
	// shields has a bit for each cell whose leaving may uncover an attack.
	shields uint64
	// Moves that touch these lines may matter: bit f for file f, bit 16+r for rank r.
	lines uint32
	check bool
}

func lineBits(sq Square) uint32 { return 1<<(sq&15) | 1<<16<<(sq>>4) }

// shelterOf looks outward from side's king.
func (b *board) shelterOf(side game.Seat) (s shelter) {
	king := b.king(side)
	enemy, cells := &kindOf[side.Other()&1], &b.cells
	for d, r := range b.rays(king) {
		step := straight[d]
		first, second, third := cells[king+step*r.first], cells[king+step*r.second], cells[king+step*r.third]
		if (enemy[first]|enemy[second])&(lineAttackers|1<<Cannon)|enemy[third]&(1<<Cannon) == 0 {
			continue
		}
		check := enemy[first]&lineAttackers|enemy[second]&(1<<Cannon) != 0
		// A cannon with nothing before it makes any newcomer its screen.
		if check || enemy[first]&(1<<Cannon) != 0 {
			s.check = s.check || check
			s.lines |= lineBits(king) & lineBits(king+step)
		}
		if enemy[second]&lineAttackers != 0 {
			s.shields |= 1 << (first & 63)
		}
		if enemy[third]&(1<<Cannon) != 0 {
			s.shields |= 1<<(first&63) | 1<<(second&63)
		}
	}
	for d := range diagonal {
		origins := &horseOrigins[d]
		if (enemy[cells[king+origins[0]]]|enemy[cells[king+origins[1]]])&(1<<Horse) == 0 {
			continue
		}
		if leg := king + diagonal[d]; cells[leg] != empty {
			s.shields |= 1 << (cells[leg] & 63)
		} else {
			// Each horse shares a line with the leg.
			s.check, s.lines = true, s.lines|lineBits(leg)
		}
	}
	if (enemy[cells[king+east]]|enemy[cells[king+west]]|enemy[cells[king+forward[side&1]]])&(1<<Pawn) != 0 {
		s.check, s.lines = true, s.lines|lineBits(king)
	}
	return s
}

// matters reports whether a move by a piece other than the king needs the full test.
func (s shelter) matters(mover cell, from, to Square) bool {
	return s.shields>>(mover&63)&1 != 0 || s.lines&(lineBits(from)|lineBits(to)) != 0
}
