package banqi

import (
	"math/rand/v2"

	"chuhe/game"
	"chuhe/game/internal/hidden"
)

// AppendMoves appends the legal moves, or after a flip each piece that the pool holds.
func (p *Position) AppendMoves(dst []game.Move) []game.Move {
	if p.flipping {
		for shown := range empty {
			if p.inPool(shown) > 0 {
				dst = append(dst, outcomeFlag|game.Move(shown))
			}
		}
		return dst
	}
	if p.alive[red] == 0 || p.alive[black] == 0 {
		return dst
	}
	for own := p.byColour[p.side&1]; own != 0; own &= own - 1 {
		from := own.first()
		for to := p.targets(from); to != 0; to &= to - 1 {
			dst = append(dst, newMove(from, to.first()))
		}
	}
	for rest := p.byPiece[covered]; rest != 0; rest &= rest - 1 {
		dst = append(dst, newMove(rest.first(), rest.first()))
	}
	return dst
}

// targets returns where the face-up piece on a square may go.
func (p *Position) targets(from square) bitboard {
	mover := p.cells[from&31]
	return neighbours(from)&p.byPiece[empty] | p.victims(mover, from, p.occupied())
}

// victims returns the enemies that a piece could capture from a square.
func (p *Position) victims(mover piece, from square, occupied bitboard) (found bitboard) {
	enemies, self := p.byColour[mover.colour()^1], kindSet(1)<<mover.kind()
	if p.variant.jumping&self != 0 {
		return jumps(from, occupied) & enemies
	}
	prey := p.variant.prey[self]
	for near := neighbours(from) & enemies; near != 0; near &= near - 1 {
		found |= near & -near * bitboard(prey>>p.cells[near.first()].kind()&1)
	}
	return found
}

func (p *Position) hasMove() bool {
	own := p.byColour[p.side&1]
	if p.byPiece[covered]|own.around()&p.byPiece[empty] != 0 {
		return true
	}
	for ; own != 0; own &= own - 1 {
		if p.targets(own.first()) != 0 {
			return true
		}
	}
	return false
}

func (p *Position) inPool(shown piece) int { return p.pool[shown.colour()].count(shown.kind()) }

// Odds returns the share of the pool that an outcome's piece has.
func (p *Position) Odds(outcome game.Move) float32 {
	return float32(p.inPool(piece(outcome&15))) / float32(p.byPiece[covered].count())
}

// Dealt returns what the flipped square holds in the numbered deal.
func (p *Position) Dealt(deal uint64) game.Move {
	var pool [16]uint8
	for shown := range empty {
		pool[shown] = uint8(p.inPool(shown))
	}
	places, past := make([]uint8, 0, squares), make([]hidden.Reveal, 0, squares)
	for rest := p.byPiece[covered]; rest != 0; rest &= rest - 1 {
		places = append(places, uint8(rest.first()))
	}
	for i := range p.history {
		if u := &p.history[i]; u.before.flipping {
			past = append(past, hidden.Reveal{Square: uint8(u.before.flipped), Piece: uint8(u.move & 15)})
		}
	}
	return outcomeFlag | game.Move(hidden.Dealt(rand.NewPCG(deal, 0), pool[:], places, past, uint8(p.flipped)))
}
