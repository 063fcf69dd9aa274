package index

import (
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A Position is the pieces of an ending and the side to move, without a history.
type Position struct {
	Material
	// Squares lists each side's pieces by kind, as far as Material counts them.
	Squares [2][Kinds][MostAlike]xiangqi.Square
	Mover   game.Seat
}

// PositionOf reports false if a side has more pawns than a table can.
func PositionOf(from *xiangqi.Position) (p Position, ok bool) {
	p.Mover = from.Mover()
	for piece, sq := range from.Pieces() {
		if p.Material[piece.Side][piece.Kind] == MostAlike {
			return p, false
		}
		p.Add(piece, sq)
	}
	return p, true
}

// Add puts a piece on a square.
func (p *Position) Add(piece xiangqi.Piece, sq xiangqi.Square) {
	count := &p.Material[piece.Side][piece.Kind]
	p.Squares[piece.Side][piece.Kind][*count] = sq
	*count++
}

// Pieces yields every piece with its square.
func (p *Position) Pieces(yield func(xiangqi.Piece, xiangqi.Square) bool) {
	for side := range game.Seat(2) {
		for kind, count := range p.Material[side] {
			for _, sq := range p.Squares[side][kind][:count] {
				if !yield(xiangqi.Piece{Side: side, Kind: xiangqi.Kind(kind)}, sq) {
					return
				}
			}
		}
	}
}

// Order turns the board round and swaps the colours, if the position's table has the sides the other way.
func (p *Position) Order() {
	var swapped bool
	if p.Material, swapped = p.Ordered(); !swapped {
		return
	}
	p.Squares[0], p.Squares[1], p.Mover = p.Squares[1], p.Squares[0], p.Mover.Other()
	for side := range p.Squares {
		for kind, count := range p.Material[side] {
			for i, sq := range p.Squares[side][kind][:count] {
				p.Squares[side][kind][i] = flipped(sq)
			}
		}
	}
}

func flipped(sq xiangqi.Square) xiangqi.Square {
	return xiangqi.NewSquare(sq.File(), xiangqi.Ranks-1-sq.Rank())
}

func mirrored(sq xiangqi.Square) xiangqi.Square {
	return xiangqi.NewSquare(xiangqi.Files-1-sq.File(), sq.Rank())
}
