package xiangqi

import "chuhe/game"

// A checkMap says which moves check one king.
type checkMap struct {
	// from[sq] holds the kinds that give check by arriving on sq.
	from [256]kindSet
	// tricky has a bit for each cell whose leaving changes the answer.
	tricky uint64
}

// fill maps the checks by side, whose turn it is.
func (c *checkMap) fill(b *board, side game.Seat) {
	const anyKind = kindSet(1<<kinds - 1)
	*c = checkMap{tricky: b.shelterOf(side.Other()).shields}
	king, own := b.king(side.Other()), &kindOf[side&1]
	for d, r := range b.rays(king) {
		step := straight[d]
		screen := b.cells[king+step*r.first]
		near := kindSet(1 << Rook)
		if own[screen]&(1<<Cannon) != 0 {
			near = anyKind
			c.tricky |= 1 << (screen & 63)
		}
		sq := king
		for range r.first {
			sq += step
			c.from[sq] = near
		}
		for range r.second - r.first {
			sq += step
			c.from[sq] = 1 << Cannon
		}
		if step != forward[side&1] {
			c.from[king+step] |= 1 << Pawn
		}
	}
	for d := range diagonal {
		horse := kindSet(isEmpty[b.cells[king+diagonal[d]]]) << Horse
		c.from[king+horseOrigins[d][0]] |= horse
		c.from[king+horseOrigins[d][1]] |= horse
	}
}

func (p *Position) checkMap() *checkMap {
	if !p.checksKnown {
		p.checks.fill(&p.board, p.side)
		p.checksKnown = true
	}
	return &p.checks
}

// ChecksFirst reorders the legal moves so that those that check come first, and counts those.
func (p *Position) ChecksFirst(moves []game.Move) (checks int) {
	c := p.checkMap()
	for i, m := range moves {
		mover := p.cells[From(m)]
		gives := c.from[To(m)]>>(mover.kind()&7)&1 != 0
		if c.tricky>>(mover&63)&1 != 0 {
			gives = p.checksAfter(From(m), To(m), p.side.Other())
		}
		if gives {
			moves[i], moves[checks] = moves[checks], m
			checks++
		}
	}
	return checks
}
