package index

import (
	"math"
	"slices"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// An Index numbers the positions of one material. A number's digits are the mover, and then the placement of each group.
// Black's king and guards come first, and stand only in the first half of their placements: the rest are mirror images.
// Some numbers stand for no position, as they put two pieces on a square or leave the side that has just moved in check.
type Index struct {
	Material
	Groups []*Group
	// Strides says what one placement of each group adds to a number.
	Strides []int
	// PerMover counts the numbers for one side to move.
	PerMover int
}

// MaxSize is the most numbers that an index may have.
const MaxSize = min(1<<36, math.MaxInt/2)

// New returns the index of an ordered material, or nil if it would pass MaxSize.
func New(m Material) *Index {
	x := &Index{Material: m}
	for _, side := range []game.Seat{xiangqi.Black, xiangqi.Red} {
		x.Groups = append(x.Groups, groupOf(side, slices.Concat(m.repeat(side, xiangqi.King), m.repeat(side, xiangqi.Advisor), m.repeat(side, xiangqi.Elephant))))
	}
	for _, side := range []game.Seat{xiangqi.Black, xiangqi.Red} {
		for _, kind := range slices.Backward(Attackers) {
			if m[side][kind] > 0 {
				x.Groups = append(x.Groups, groupOf(side, m.repeat(side, kind)))
			}
		}
	}
	x.Strides, x.PerMover = make([]int, len(x.Groups)), 1
	for i, g := range slices.Backward(x.Groups) {
		count := len(g.Mirror)
		if i == 0 {
			count = g.Half
		}
		if x.PerMover > MaxSize/2/count {
			return nil
		}
		x.Strides[i], x.PerMover = x.PerMover, x.PerMover*count
	}
	return x
}

func (m Material) repeat(side game.Seat, kind xiangqi.Kind) []xiangqi.Kind {
	return slices.Repeat([]xiangqi.Kind{kind}, int(m[side][kind]))
}

// Size counts the numbers.
func (x *Index) Size() int { return 2 * x.PerMover }

// Number returns that of an ordered position of the index's material, or -1 if a piece stands where it could never have come.
func (x *Index) Number(p *Position) int {
	number, mirror := int(p.Mover)*x.PerMover, false
	for i, g := range x.Groups {
		var squares [5]xiangqi.Square
		for k, alike := 0, 0; k < len(g.Kinds); k, alike = k+1, alike+1 {
			if k > 0 && g.Kinds[k] != g.Kinds[k-1] {
				alike = 0
			}
			squares[k] = p.Squares[g.Side][g.Kinds[k]][alike]
		}
		placement := g.Number(squares[:len(g.Kinds)])
		if placement < 0 {
			return -1
		}
		if mirror = mirror || i == 0 && placement >= g.Half; mirror {
			placement = int(g.Mirror[placement])
		}
		number += placement * x.Strides[i]
	}
	return number
}

// Position returns the pieces that a number stands for.
func (x *Index) Position(number int) (p Position) {
	p.Mover, number = game.Seat(number/x.PerMover), number%x.PerMover
	for i, g := range x.Groups {
		for k, sq := range g.Placement(number / x.Strides[i]) {
			p.Add(xiangqi.Piece{Side: g.Side, Kind: g.Kinds[k]}, sq)
		}
		number %= x.Strides[i]
	}
	return p
}
