package jieqi

import (
	"math/bits"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// Squares, moves and kinds are those of xiangqi. A square is rank×16 + file, and
// any step off the board wraps around to a wall.
type (
	square = xiangqi.Square
	kind   = xiangqi.Kind
)

const (
	red, black   = xiangqi.Red, xiangqi.Black
	files, ranks = xiangqi.Files, xiangqi.Ranks
	squares      = files * ranks

	rook, cannon, horse = xiangqi.Rook, xiangqi.Cannon, xiangqi.Horse
	elephant, advisor   = xiangqi.Elephant, xiangqi.Advisor
	pawn, king          = xiangqi.Pawn, xiangqi.King
	kinds               = 7
	// hiddenKinds are all but the king.
	hiddenKinds = 6
	// unknown is the kind of a piece that is about to be shown.
	unknown kind = 7
)

// setOf counts one side's pieces of each kind.
var setOf = [kinds]uint8{rook: 2, cannon: 2, horse: 2, elephant: 2, advisor: 2, pawn: 5, king: 1}

// A cell is a side's bit, the covered flag, and the kind that the piece moves as. A wall has both sides' bits.
type cell uint8

const (
	empty       cell = 0
	coveredFlag cell = 8
	wall        cell = 0x30 | cell(unknown)
)

func sideBit(side game.Seat) cell        { return 0x10 << (side & 1) }
func faceUp(side game.Seat, k kind) cell { return sideBit(side) | cell(k) }

func (c cell) side() game.Seat { return game.Seat(c >> 5 & 1) }
func (c cell) role() kind      { return kind(c & 7) }
func (c cell) covered() bool   { return c&coveredFlag != 0 }

// moving returns the cell without its covered flag.
func (c cell) moving() cell { return c &^ coveredFlag }

func (c cell) String() string {
	if c.covered() {
		return "covered " + sideName(c.side()) + " piece"
	}
	return xiangqi.Piece{Side: c.side(), Kind: c.role()}.String()
}

func sideName(side game.Seat) string { return [2]string{"red", "black"}[side&1] }

// startCells holds the covered piece that starts on each square, if any does.
var startCells = func() (table [256]cell) {
	start, _ := xiangqi.ParseFEN(xiangqi.StartFEN)
	for _, sq := range squareAt {
		if p, ok := start.PieceAt(sq); ok && p.Kind != king {
			table[sq] = faceUp(p.Side, p.Kind) | coveredFlag
		}
	}
	return table
}()

// A squareSet has bit rank×9 + file for each square.
type squareSet [2]uint64

// squareAt and indexOf translate between squares and their bits.
var squareAt, indexOf = func() (at [squares]square, index [256]uint8) {
	for i := range at {
		at[i] = xiangqi.NewSquare(i%files, i/files)
		index[at[i]] = uint8(i)
	}
	return at, index
}()

func (s *squareSet) toggle(sq square)   { s[indexOf[sq]>>6&1] ^= 1 << (indexOf[sq] & 63) }
func (s *squareSet) has(sq square) bool { return s[indexOf[sq]>>6&1]>>(indexOf[sq]&63)&1 != 0 }

// list returns the squares in order. A set never has more than one side's pieces.
func (s *squareSet) list(buffer *[16]square) []square {
	n := 0
	for word, rest := range s {
		for ; rest != 0; rest &= rest - 1 {
			buffer[n&15] = squareAt[word*64+bits.TrailingZeros64(rest)]
			n++
		}
	}
	return buffer[:n]
}

type board struct {
	cells  [256]cell
	pieces [2]squareSet
	kings  [2]square
}

// noLeg is far off the board and always empty: the leg of a step that nothing can block.
const noLeg square = 0xCC

var emptyBoard = func() (b board) {
	for sq := range b.cells {
		b.cells[sq] = wall
	}
	for _, sq := range squareAt {
		b.cells[sq] = empty
	}
	b.cells[noLeg] = empty
	return b
}()

// put sets a piece on an empty square.
func (b *board) put(c cell, sq square) {
	b.cells[sq] = c
	b.pieces[c.side()].toggle(sq)
	if c.role() == king {
		b.kings[c.side()] = sq
	}
}

// lift empties a square and returns what it held.
func (b *board) lift(sq square) cell {
	c := b.cells[sq]
	if c != empty {
		b.cells[sq] = empty
		b.pieces[c.side()].toggle(sq)
	}
	return c
}

// move carries a piece to a square and returns what stood there.
func (b *board) move(from, to square) (captured cell) {
	captured = b.lift(to)
	b.put(b.lift(from), to)
	return captured
}

func (b *board) unmove(from, to square, captured cell) {
	b.put(b.lift(to), from)
	if captured != empty {
		b.put(captured, to)
	}
}

// beyond returns the first square that is not empty in a direction, which may be a wall.
func (b *board) beyond(sq, direction square) square {
	sq += direction
	for b.cells[sq] == empty {
		sq += direction
	}
	return sq
}
