// Package notation reads and writes single moves in ICCS, WXF and Chinese.
//
// WXF and Chinese say the same things in different characters, so both go through
// one description, a [Move].
package notation

import (
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A Move is what a text says of a move. Only a position tells which move that is.
type Move struct {
	style style
	// from and to are for the styles that name squares.
	from, to spot

	kind      xiangqi.Kind
	place     place
	file      int8 // 1 to 9 from the mover's right, or 0 if not given
	direction direction
	// number is a distance, or the file reached.
	number int8

	// text is the move as written, for errors. An array costs no allocation.
	text       signs
	looksBlack bool
}

// A style is a way to describe a move.
type style uint8

const (
	// relative is that of WXF and Chinese.
	relative style = iota
	// exact is a binary format's two squares, whose ranks count from 0.
	exact
	// offBoard is a binary format's move that names no square.
	offBoard
	// squares is that of ICCS.
	squares
	// chess names the piece and its target, as in Che2.
	chess
	// squaresOrChess is a text such as C3c4.
	squaresOrChess
)

// A spot is a square as written. Either part may be unstated.
type spot struct{ file, rank int8 }

const unstated = -1

// A place tells apart pieces of one kind on one file. Positive places are the numbers of pawns.
type place int8

const (
	anywhere place = -iota
	front
	middle
	rear
)

// maxLike is the most pieces that a side has of one kind.
const maxLike = 5

// A direction is the sign of the ranks that the mover gains.
type direction int8

const (
	backward direction = iota - 1
	sideways
	forward
)

// A point is a square as one side sees it: files 1 to 9 from its right, ranks from its back rank.
type point struct{ file, rank int8 }

func pointOf(sq xiangqi.Square, side game.Seat) point {
	if side == xiangqi.Red {
		return point{int8(xiangqi.Files - sq.File()), int8(sq.Rank())}
	}
	return point{int8(sq.File() + 1), int8(xiangqi.Ranks - 1 - sq.Rank())}
}

func (pt point) square(side game.Seat) xiangqi.Square {
	if side == xiangqi.Red {
		return xiangqi.NewSquare(xiangqi.Files-int(pt.file), int(pt.rank))
	}
	return xiangqi.NewSquare(int(pt.file)-1, xiangqi.Ranks-1-int(pt.rank))
}

// movesDiagonally reports whether a kind's number is always a file, never a distance.
func movesDiagonally(kind xiangqi.Kind) bool {
	return kind == xiangqi.Horse || kind == xiangqi.Elephant || kind == xiangqi.Advisor
}
