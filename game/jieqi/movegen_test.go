package jieqi

import (
	"math/rand/v2"
	"slices"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// forRandomPositions visits every position of some random games.
func forRandomPositions(games int, visit func(p *Position)) {
	g, _ := New(game.Rules{})
	random := rand.New(rand.NewPCG(3, 4))
	for range games {
		for p := g.Start().(*Position); !game.Judge(p).Over(); {
			if p.pending == 0 {
				visit(p)
			}
			moves := p.AppendMoves(nil)
			p.Play(moves[random.IntN(len(moves))])
		}
	}
}

// plainBears is the rule book, read square by square: whether the piece on from
// could go to to, whoever stands there. Kings bear on each other along a file.
func plainBears(cells *[256]cell, from, to square, capturing bool) bool {
	mover := cells[from]
	dx, dy := to.File()-from.File(), to.Rank()-from.Rank()
	across, along := max(dx, -dx), max(dy, -dy)
	free := func(x, y int) bool { return cells[xiangqi.NewSquare(from.File()+x, from.Rank()+y)] == empty }
	between := -1
	if length := across + along; length > 0 && dx*dy == 0 {
		between = 0
		for i := 1; i < length; i++ {
			if !free(dx/length*i, dy/length*i) {
				between++
			}
		}
	}
	switch mover.role() {
	case rook:
		return between == 0
	case cannon:
		return capturing && between == 1 || !capturing && between == 0
	case horse:
		return across*along == 2 && free(dx/2, dy/2)
	case elephant:
		return across == 2 && along == 2 && free(dx/2, dy/2)
	case advisor:
		return across == 1 && along == 1 && (!mover.covered() || to.File() == 4)
	case pawn:
		return across+along == 1 && (homeRank(to, mover.side()) > homeRank(from, mover.side()) || across == 1 && homeRank(from, mover.side()) > 4)
	case king:
		return across+along == 1 && inPalace(to, mover.side()) || between == 0 && cells[to].role() == king
	}
	return false
}

func plainChecked(cells *[256]cell, side game.Seat) bool {
	home := square(slices.Index(cells[:], faceUp(side, king)))
	return slices.ContainsFunc(squareAt[:], func(from square) bool {
		return cells[from]&sideBit(side.Other()) != 0 && plainBears(cells, from, home, true)
	})
}

// plainAfter makes a move, and leaves a covered mover without a kind.
func plainAfter(cells [256]cell, m game.Move) *[256]cell {
	mover := cells[xiangqi.From(m)]
	cells[xiangqi.From(m)], cells[xiangqi.To(m)] = empty, faceUp(mover.side(), mover.shownKind())
	return &cells
}

func TestMovesAndChecksAgreeWithThePlainTwin(t *testing.T) {
	forRandomPositions(25, func(p *Position) {
		var want []game.Move
		var buffer [16]square
		for _, from := range p.pieces[p.side].list(&buffer) {
			for _, to := range squareAt {
				m := xiangqi.NewMove(from, to)
				if p.cells[to]&sideBit(p.side) == 0 && plainBears(&p.cells, from, to, p.cells[to] != empty) && !plainChecked(plainAfter(p.cells, m), p.side) {
					want = append(want, m)
				}
			}
		}
		if got := slices.Sorted(slices.Values(p.AppendMoves(nil))); !slices.Equal(got, want) {
			t.Fatalf("%s: got %x, want %x", p.FEN(), got, want)
		}
		pins := p.pinsOn(p.side.Other())
		for _, m := range want {
			if p.givesCheck(xiangqi.From(m), xiangqi.To(m), &pins) != plainChecked(plainAfter(p.cells, m), p.side.Other()) {
				t.Fatalf("%s: wrong about whether %s checks", p.FEN(), p.MoveText(m))
			}
		}
	})
}

func TestAttackMapsAgreeWithThePlainTwin(t *testing.T) {
	var a attackMap
	forRandomPositions(4, func(p *Position) {
		a.fill(&p.board, p.side)
		var want [256]attackers
		for i, from := range a.pieces {
			if int(a.mobility[i]) != len(p.appendReach(nil, from)) {
				t.Fatalf("%s: the mobility of %v is not %d", p.FEN(), from, a.mobility[i])
			}
			for _, to := range squareAt {
				if plainBears(&p.cells, from, to, true) {
					want[to] = (want[to] | 1<<p.cells[from].role()) + 1<<8
				}
			}
		}
		for _, sq := range squareAt {
			if a.on[sq] != want[sq] {
				t.Fatalf("%s: %v has attackers %x, not %x", p.FEN(), sq, a.on[sq], want[sq])
			}
		}
	})
}

func TestSymmetriesAreMirrorImages(t *testing.T) {
	var plain, mirrored encoder
	sorted := func(features []uint16) []uint16 { return slices.Sorted(slices.Values(features)) }
	// The image is turned half round with its sides swapped, which to the mover is a mirror.
	turned := func(sq square) square { return xiangqi.NewSquare(files-1, ranks-1) - sq }
	forRandomPositions(3, func(p *Position) {
		pools := p.knownPools()
		image := &Position{board: emptyBoard, rules: p.rules, turn: turn{side: p.side.Other(), quiet: p.quiet}}
		image.pools = [2]pool{pools[black], pools[red]}
		for _, sq := range squareAt {
			if c := p.cells[sq]; c != empty {
				image.place(c^sideBit(red)^sideBit(black), turned(sq))
			}
		}
		moves := p.AppendMoves(nil)
		var images []game.Move
		for _, m := range moves {
			images = append(images, xiangqi.NewMove(turned(xiangqi.From(m)), turned(xiangqi.To(m))))
		}
		if !slices.Equal(sorted(plain.Position(p, 1)), sorted(mirrored.Position(image, 0))) ||
			!slices.Equal(plain.Moves(p, moves, 1), mirrored.Moves(image, images, 0)) {
			t.Fatalf("the mirror image of %s is not %s", p.FEN(), image.FEN())
		}
	})
}
