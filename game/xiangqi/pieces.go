package xiangqi

import (
	"iter"

	"chuhe/game"
)

// These methods serve the endgame tables.

// Pieces yields every piece on the board, with its square.
func (p *Position) Pieces() iter.Seq2[Piece, Square] {
	return func(yield func(Piece, Square) bool) {
		for c := sideBit(Red); c < wall; c++ {
			if sq := p.squareOf(c); sq != noSquare && !yield(Piece{c.side(), c.kind()}, sq) {
				return
			}
		}
	}
}

// SetUp replaces the pieces, which must be on squares that they can reach, and forgets the history. It reports
// false, and leaves p unfit for play, if two share a square or the side that is not to move is in check.
func (p *Position) SetUp(pieces iter.Seq2[Piece, Square], mover game.Seat) bool {
	p.board, p.checksKnown = emptyBoard, false
	for piece, sq := range pieces {
		if p.cells[sq] != empty {
			return false
		}
		c := sideBit(piece.Side) | firstSlot[piece.Kind]
		for p.squareOf(c) != noSquare {
			c++
		}
		p.put(c, sq)
	}
	p.side, p.quiet, p.firstPly, p.history = mover, 0, int(mover), p.history[:0]
	p.key = p.freshKey()
	return !p.inCheck(mover.Other())
}

// ChecksOrChases reports whether a legal move that captures nothing could be part of a perpetual check or chase.
func (p *Position) ChecksOrChases(m game.Move) bool {
	p.move(From(m), To(m))
	defer p.move(To(m), From(m))
	return p.inCheck(p.side.Other()) || p.chasedBy(m, allButKing) != 0
}

// Played counts the moves that can be undone.
func (p *Position) Played() int { return len(p.history) }
