package banqi

import (
	"math/bits"

	"chuhe/game"
)

const (
	files   = 8
	ranks   = 4
	squares = files * ranks
	// farthest is the most steps between two squares.
	farthest = files + ranks - 2
)

// A square is rank×8 + file.
type square uint8

func (s square) file() int      { return int(s & 7) }
func (s square) rank() int      { return int(s >> 3 & 3) }
func (s square) bit() bitboard  { return 1 << (s & 31) }
func (s square) String() string { return string([]byte{'a' + byte(s.file()), '0' + byte(s.rank())}) }

// A move is from×256 + to, and a flip repeats its square. An outcome is outcomeFlag + piece.
const outcomeFlag game.Move = 1 << 15

func newMove(from, to square) game.Move  { return game.Move(from)<<8 | game.Move(to) }
func ends(m game.Move) (from, to square) { return square(m >> 8 & 31), square(m & 31) }

// A bitboard has one bit for each square.
type bitboard uint32

const fileA bitboard = 0x01010101

func (b bitboard) first() square { return square(bits.TrailingZeros32(uint32(b))) & 31 }
func (b bitboard) count() int    { return bits.OnesCount32(uint32(b)) }

// around returns the squares one step from any of b.
func (b bitboard) around() bitboard { return b<<files | b>>files | b<<1&^fileA | b&^fileA>>1 }

// distanceTo counts the steps from a square to the nearest other of b on an empty board, or is 0 if there is none.
func (b bitboard) distanceTo(sq square) int {
	if b &^= sq.bit(); b == 0 {
		return 0
	}
	steps := 1
	for rings[sq&31][steps&15]&b == 0 {
		steps++
	}
	return steps
}

// rings[sq][n] holds the squares n steps away.
var rings = func() (table [squares][16]bitboard) {
	for sq := range square(squares) {
		for reached, n := sq.bit(), 1; n <= farthest; n++ {
			table[sq][n] = reached.around() &^ reached
			reached |= table[sq][n]
		}
	}
	return table
}()

func neighbours(sq square) bitboard { return rings[sq&31][1] }

// lineJumps[i][occupied] holds the second piece each way from place i of a line.
var lineJumps = func() (table [files][256]uint8) {
	for i := range files {
		for occupied := range 256 {
			above, below := uint8(occupied)>>(i+1)<<(i+1), uint8(occupied)&(1<<i-1)
			if above &= above - 1; above != 0 {
				table[i][occupied] |= above & -above
			}
			if bits.OnesCount8(below) >= 2 {
				below ^= 1 << (bits.Len8(below) - 1)
				table[i][occupied] |= 1 << (bits.Len8(below) - 1)
			}
		}
	}
	return table
}()

// jumps returns the pieces that lie beyond exactly one other from a square.
func jumps(sq square, occupied bitboard) bitboard {
	// One multiplication packs a file's four bits together, and another spreads them again.
	const pack, spread = 0x01020408, 0x00204081
	file, rank := sq.file(), sq.rank()
	along := bitboard(lineJumps[file][uint8(occupied>>(rank*files))]) << (rank * files)
	across := bitboard(lineJumps[rank][occupied>>file&fileA*pack>>24]) * spread & fileA << file
	return along | across
}

// A board holds the pieces by square and by piece.
type board struct {
	cells    [squares]piece
	byPiece  [16]bitboard
	byColour [2]bitboard // face-up pieces
}

var emptyBoard = func() (b board) {
	for sq := range b.cells {
		b.cells[sq] = empty
	}
	b.byPiece[empty] = ^bitboard(0)
	return b
}()

// colourBits[p] masks, for each colour, whether p is a face-up piece of it.
var colourBits = func() (table [16][2]bitboard) {
	for k := range kind(kinds) {
		table[pieceOf(red, k)][red], table[pieceOf(black, k)][black] = ^bitboard(0), ^bitboard(0)
	}
	return table
}()

// set replaces what a square holds.
func (b *board) set(sq square, p piece) {
	old, bit := b.cells[sq&31]&15, sq.bit()
	b.cells[sq&31] = p
	b.byPiece[old] &^= bit
	b.byPiece[p&15] |= bit
	b.byColour[red] = b.byColour[red]&^bit | bit&colourBits[p&15][red]
	b.byColour[black] = b.byColour[black]&^bit | bit&colourBits[p&15][black]
}

func (b *board) occupied() bitboard { return ^b.byPiece[empty] }

// kindsOn returns the kinds on some squares, which must hold face-up pieces.
func (b *board) kindsOn(where bitboard) (set kindSet) {
	for ; where != 0; where &= where - 1 {
		set |= 1 << b.cells[where.first()].kind()
	}
	return set
}

// holding returns the squares of a colour's face-up pieces of some kinds.
func (b *board) holding(c colour, set kindSet) (where bitboard) {
	for ; set != 0; set &= set - 1 {
		where |= b.byPiece[pieceOf(c, kind(bits.TrailingZeros8(uint8(set))))]
	}
	return where
}
