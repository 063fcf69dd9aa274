package jieqi

import "chuhe/game"

// Directions, to be added to a square. North is toward Black.
const (
	east, west   square = 1, 256 - 1
	north, south square = 16, 256 - 16
)

var (
	straight = [4]square{east, west, north, south}
	forward  = [2]square{north, south}
	// corners are the diagonal directions, each as its two straight parts.
	corners = [4][2]square{{north, east}, {north, west}, {south, east}, {south, west}}
)

// A step is a move of fixed length, which needs its leg (a horse's leg or an elephant's eye) to be empty.
type step struct{ to, leg square }

// steps[c][indexOf[from]] lists the steps of any piece but a rook or a cannon.
var steps = func() (table [64]*[squares][]step) {
	for c := sideBit(red); c < wall&^cell(unknown); c++ {
		if c.role() < horse || c.role() > king {
			continue
		}
		table[c] = new([squares][]step)
		for i, from := range squareAt {
			for _, s := range stepsOnOpenPlane(c, from) {
				confined := c.role() == king || c.role() == advisor && c.covered()
				if emptyBoard.cells[s.to] != wall && (!confined || inPalace(s.to, c.side())) {
					table[c][i] = append(table[c][i], s)
				}
			}
		}
	}
	return table
}()

func stepsOnOpenPlane(c cell, from square) (list []step) {
	for d, corner := range corners {
		diagonal := corner[0] + corner[1]
		switch direction := straight[d]; c.role() {
		case horse:
			list = append(list, step{from + diagonal + corner[0], from + corner[0]}, step{from + diagonal + corner[1], from + corner[1]})
		case elephant:
			list = append(list, step{from + 2*diagonal, from + diagonal})
		case advisor:
			list = append(list, step{from + diagonal, noLeg})
		default:
			sideways := (direction == east || direction == west) && !onOwnHalf(from, c.side())
			if c.role() == king || direction == forward[c.side()] || sideways {
				list = append(list, step{from + direction, noLeg})
			}
		}
	}
	return list
}

func stepsOf(c cell, from square) []step { return steps[c&63][indexOf[from]] }

// homeRank counts ranks from side's own back rank.
func homeRank(sq square, side game.Seat) int {
	if side == red {
		return sq.Rank()
	}
	return ranks - 1 - sq.Rank()
}

func onOwnHalf(sq square, side game.Seat) bool { return homeRank(sq, side) < ranks/2 }

func inPalace(sq square, side game.Seat) bool {
	return homeRank(sq, side) < 3 && sq.File() >= 3 && sq.File() < 6
}
