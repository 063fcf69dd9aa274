package retrograde

import (
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/index"
)

// A piece is one on a board. A captured one stands nowhere.
type piece struct {
	xiangqi.Piece
	square xiangqi.Square
	reach  *reachTable
}

// A board stands at one number of an index at a time. Going to a nearby number moves only the groups that differ.
type board struct {
	index *index.Index
	steps []groupSteps

	number     int
	mover      game.Seat
	placements []int
	// occupants counts the pieces on each square, and overlaps those that share one.
	occupants [256]uint8
	overlaps  int
	// sides lists each side's pieces: the king, the guards, and from firstAttacker on the attackers. members has the same pieces by group.
	sides         [2][]piece
	firstAttacker [2]int
	members       [][]piece
	// If the last group is a single piece, lone is that piece, and loneSquares has its square in each placement.
	last        int
	lone        *piece
	loneSquares []xiangqi.Square
}

func newBoard(x *index.Index, steps []groupSteps) *board {
	b := &board{index: x, steps: steps, placements: make([]int, len(x.Groups))}
	const mostPieces = 16
	b.sides = [2][]piece{make([]piece, 0, mostPieces), make([]piece, 0, mostPieces)}
	for i, g := range x.Groups {
		own := &b.sides[g.Side]
		for _, kind := range g.Kinds {
			*own = append(*own, piece{xiangqi.Piece{Side: g.Side, Kind: kind}, nowhere, &reaches()[g.Side][kind]})
		}
		if g.Kinds[0] == xiangqi.King {
			b.firstAttacker[g.Side] = len(*own)
		}
		b.members = append(b.members, (*own)[len(*own)-len(g.Kinds):])
		b.place(i, 0)
	}
	if b.last = len(x.Groups) - 1; len(b.members[b.last]) == 1 {
		b.lone = &b.members[b.last][0]
		for placement := range x.Groups[b.last].Mirror {
			b.loneSquares = append(b.loneSquares, x.Groups[b.last].Placement(placement)[0])
		}
	}
	return b
}

func (b *board) place(group, placement int) {
	b.placements[group] = placement
	for i, sq := range b.index.Groups[group].Placement(placement) {
		b.members[group][i].square = sq
		b.overlaps += int(min(b.occupants[sq], 1))
		b.occupants[sq]++
	}
}

func (b *board) goTo(number int) {
	// Most often only the last group moves, and it is one piece.
	if placement := b.placements[b.last] + number - b.number; uint(placement) < uint(len(b.loneSquares)) {
		from, to := b.lone.square, b.loneSquares[placement]
		b.occupants[from]--
		b.overlaps += int(min(b.occupants[to], 1)) - int(min(b.occupants[from], 1))
		b.occupants[to]++
		b.number, b.placements[b.last], b.lone.square = number, placement, to
		return
	}
	b.number, b.mover = number, xiangqi.Red
	if number >= b.index.PerMover {
		number, b.mover = number-b.index.PerMover, xiangqi.Black
	}
	for group, stride := range b.index.Strides {
		if rest := number - b.placements[group]*stride; uint(rest) < uint(stride) {
			number = rest
			continue
		}
		for i := range b.members[group] {
			sq := b.members[group][i].square
			b.occupants[sq]--
			b.overlaps -= int(min(b.occupants[sq], 1))
		}
		b.place(group, number/stride)
		number %= stride
	}
}

// between counts the pieces between two squares of one line.
func (b *board) between(from, to xiangqi.Square) (n uint8) {
	stride := xiangqi.Square(1)
	if from.File() == to.File() {
		stride = xiangqi.NewSquare(0, 1)
	}
	for sq, end := min(from, to)+stride, max(from, to); sq < end; sq += stride {
		n += b.occupants[sq]
	}
	return n
}

// attacks reports whether p could capture on a square, its king's safety aside.
func (b *board) attacks(p *piece, to xiangqi.Square) bool {
	return p.reach[p.square][to] != 0 && b.hasWay(p, to)
}

func (b *board) hasWay(p *piece, to xiangqi.Square) bool {
	switch p.Kind {
	case xiangqi.Rook:
		return b.between(p.square, to) == 0
	case xiangqi.Cannon:
		return b.between(p.square, to) == 1
	}
	return b.occupants[p.reach[p.square][to]-2] == 0
}

func (b *board) inCheck(side game.Seat) bool {
	king, enemies := b.sides[side][0].square, b.sides[side.Other()]
	for i := b.firstAttacker[side.Other()]; i < len(enemies); i++ {
		if b.attacks(&enemies[i], king) {
			return true
		}
	}
	return king.File() == enemies[0].square.File() && b.between(king, enemies[0].square) == 0
}

func (b *board) legal() bool { return b.overlaps == 0 && !b.inCheck(b.mover.Other()) }

// position returns the pieces as they stand, with a side to move.
func (b *board) position(mover game.Seat) (p index.Position) {
	p.Mover = mover
	for _, pieces := range b.sides {
		for i := range pieces {
			if pieces[i].square != nowhere {
				p.Add(pieces[i].Piece, pieces[i].square)
			}
		}
	}
	return p
}

// captures yields the victim of each legal capture, while the board shows the position after it.
func (b *board) captures(yield func(victim xiangqi.Piece) bool) {
	own, enemies := b.sides[b.mover], b.sides[b.mover.Other()]
	for v := 1; v < len(enemies); v++ {
		victim, first := &enemies[v], 0
		if v < b.firstAttacker[b.mover.Other()] {
			// Only an attacker can reach a guard.
			first = b.firstAttacker[b.mover]
		}
		for i := first; i < len(own); i++ {
			taker, from, to := &own[i], own[i].square, victim.square
			if taker.reach[from][to] == 0 || !b.hasWay(taker, to) {
				continue
			}
			taker.square, victim.square, b.occupants[from] = to, nowhere, 0
			more := b.inCheck(b.mover) || yield(victim.Piece)
			taker.square, victim.square, b.occupants[from] = from, to, 1
			if !more {
				return
			}
		}
	}
}

// successors yields the number that each move without a capture leads to, which is an illegal one if the move is.
func (b *board) successors(yield func(number int, s *step) bool) {
	for group, g := range b.index.Groups {
		if g.Side != b.mover {
			continue
		}
		steps, base := b.steps[group].forward[b.placements[group]], b.without(group)
		for i := 0; i < len(steps); i++ {
			switch s := &steps[i]; {
			case b.occupants[s.to]|b.occupants[s.block] != 0:
				i += int(s.skip)
			case group == 0 && int(s.placement) >= g.Half:
				if !yield(b.mirrored(s.placement), s) {
					return
				}
			case !yield(base+int(s.placement)*b.index.Strides[group], s):
				return
			}
		}
	}
}

// appendPredecessors appends the numbers, legal or not, from which a move without a capture leads here or to the mirror image of here.
func (b *board) appendPredecessors(numbers []int) []int {
	for group, g := range b.index.Groups {
		if g.Side == b.mover {
			continue
		}
		steps, base, stride := b.steps[group].backward[b.placements[group]], b.without(group), b.index.Strides[group]
		for i := 0; i < len(steps); i++ {
			s := &steps[i]
			if b.occupants[s.to]|b.occupants[s.block] != 0 {
				i += int(s.skip)
				continue
			}
			if group > 0 || int(s.placement) < g.Half {
				numbers = append(numbers, base+int(s.placement)*stride)
			}
			// Where Black's guards stand symmetrically, a position and its image both have numbers.
			if group == 0 && int(g.Mirror[s.placement]) < g.Half {
				numbers = append(numbers, b.mirrored(s.placement))
			}
		}
	}
	return numbers
}

// without returns the board's number with the other side to move, and the group in its first placement.
func (b *board) without(group int) int {
	return b.number + (1-2*int(b.mover))*b.index.PerMover - b.placements[group]*b.index.Strides[group]
}

// mirrored returns the number of the board's mirror image, with the other side to move, and the first group's placement changed.
func (b *board) mirrored(first int32) int {
	x := b.index
	number := int(b.mover.Other())*x.PerMover + int(x.Groups[0].Mirror[first])*x.Strides[0]
	for group := 1; group < len(x.Groups); group++ {
		number += int(x.Groups[group].Mirror[b.placements[group]]) * x.Strides[group]
	}
	return number
}
