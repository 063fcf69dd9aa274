package xiangqi

import "chuhe/game"

// A board holds the pieces three ways: by square, by slot, and as the
// occupancy of each line, from which one lookup finds a ray's blockers.
// Arrays are padded to the range of their index, which spares bounds checks.
type board struct {
	cells   [256]cell
	squares [64]Square // by cell
	// Bit i+1 is set when the line's square i is occupied; the bits just beyond
	// both ends are always set and stand for the walls.
	rankBits, fileBits [16]uint16
}

var emptyBoard = func() (b board) {
	for sq := range b.cells {
		if !Square(sq).onBoard() {
			b.cells[sq] = wall
		}
	}
	for c := range b.squares {
		b.squares[c] = noSquare
	}
	for line := range b.rankBits {
		b.rankBits[line] = 1 | 2<<Files
		b.fileBits[line] = 1 | 2<<Ranks
	}
	return b
}()

func (b *board) squareOf(c cell) Square { return b.squares[c&63] }

func (b *board) king(side game.Seat) Square { return b.squareOf(sideBit(side) | kingSlot) }

func (b *board) toggle(sq Square) {
	b.rankBits[sq>>4] ^= 2 << (sq & 15)
	b.fileBits[sq&15] ^= 2 << (sq >> 4)
}

func (b *board) put(c cell, sq Square) {
	b.cells[sq] = c
	b.squares[c&63] = sq
	b.toggle(sq)
}

func (b *board) lift(sq Square) {
	b.cells[sq] = empty
	b.toggle(sq)
}

// move carries a piece to a square and returns what stood there.
func (b *board) move(from, to Square) (captured cell) {
	mover, captured := b.cells[from], b.cells[to]
	b.cells[from], b.cells[to] = empty, mover
	b.squares[mover&63] = to
	b.squares[captured&63] = noSquare
	b.toggle(from)
	b.rankBits[to>>4] |= 2 << (to & 15)
	b.fileBits[to&15] |= 2 << (to >> 4)
	return captured
}

func (b *board) unmove(from, to Square, captured cell) {
	b.put(b.cells[to], from)
	b.cells[to] = captured
	b.squares[captured&63] = to
	if captured == empty {
		b.toggle(to)
	}
}

// A ray holds the distances to the first three things met in one direction.
// The wall is the last of them, and stands in for any beyond it.
type ray struct{ first, second, third, _ Square }

// risingRays is indexed by the ten occupancy bits above a square, fallingRays
// by the ten below it.
var risingRays, fallingRays = func() (rising, falling [1024]ray) {
	scan := func(occupied func(distance int) bool) ray {
		var found []Square
		for distance := 1; distance <= 10; distance++ {
			if occupied(distance) {
				found = append(found, Square(distance))
			}
		}
		last := len(found) - 1
		return ray{first: found[0], second: found[min(1, last)], third: found[min(2, last)]}
	}
	for bits := 1; bits < 1024; bits++ {
		rising[bits] = scan(func(distance int) bool { return bits>>(distance-1)&1 != 0 })
		falling[bits] = scan(func(distance int) bool { return bits>>(10-distance)&1 != 0 })
	}
	return rising, falling
}()

func (b *board) eastRay(sq Square) *ray {
	return &risingRays[uint32(b.rankBits[sq>>4])>>(sq&15)>>2&1023]
}

func (b *board) westRay(sq Square) *ray {
	return &fallingRays[uint32(b.rankBits[sq>>4])<<9>>(sq&15)&1023]
}

func (b *board) northRay(sq Square) *ray {
	return &risingRays[uint32(b.fileBits[sq&15])>>(sq>>4)>>2&1023]
}

func (b *board) southRay(sq Square) *ray {
	return &fallingRays[uint32(b.fileBits[sq&15])<<9>>(sq>>4)&1023]
}

// rays returns the rays from a square, in the order of straight.
func (b *board) rays(sq Square) [4]*ray {
	return [4]*ray{b.eastRay(sq), b.westRay(sq), b.northRay(sq), b.southRay(sq)}
}
