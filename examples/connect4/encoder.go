package main

import (
	"math/bits"

	"chuhe/game"
)

const squares, tactics = columns * height, 8

// An encoder sees a board from the mover's side. Like Chuhe's own, it gives the network facts that follow from the rules, and no advice.
type encoder struct{ position, moves []uint16 }

// Encoding has two symmetries: the board, and its mirror image.
func (*encoder) Encoding() game.Encoding {
	return game.Encoding{Name: "discs-1", Inputs: 2*squares + tactics, MoveInputs: squares + tactics, PerMove: 2, Symmetries: 2}
}

// lowest numbers the lowest square of a set.
func lowest(set uint64, symmetry int) uint16 {
	square := bits.TrailingZeros64(set)
	if symmetry == 1 {
		square = (columns-1-square/height)*height + square%height
	}
	return uint16(square)
}

// tactic says whether a move makes four, takes a square on which the opponent would, or lets it make four just above.
func (b *board) tactic(m game.Move) (tactic uint16) {
	own, other, disc := b.discs[b.Mover()], b.discs[b.Mover().Other()], b.landing(m)
	above := disc << 1 &^ (1 << (m*height + rows))
	for i, discs := range [...]uint64{own | disc, other | disc, other | above} {
		if hasFour(discs) {
			tactic |= 1 << i
		}
	}
	return tactic
}

// Position lists each disc, and the tactic of each move.
func (e *encoder) Position(s game.State, symmetry int) []uint16 {
	b := s.(*board)
	e.position = e.position[:0]
	for whose := range game.Seat(2) {
		for discs := b.discs[b.Mover()^whose]; discs != 0; discs &= discs - 1 {
			e.position = append(e.position, uint16(whose)*squares+lowest(discs, symmetry))
		}
	}
	for _, m := range b.AppendMoves(make([]game.Move, 0, columns)) {
		e.position = append(e.position, 2*squares+b.tactic(m))
	}
	return e.position
}

// Moves lists each move's square and tactic.
func (e *encoder) Moves(s game.State, moves []game.Move, symmetry int) []uint16 {
	b := s.(*board)
	e.moves = e.moves[:0]
	for _, m := range moves {
		e.moves = append(e.moves, lowest(b.landing(m), symmetry), squares+b.tactic(m))
	}
	return e.moves
}
