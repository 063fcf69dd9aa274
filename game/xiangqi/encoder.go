package xiangqi

import "chuhe/game"

// encodingName stands for the features of features.go and movefeatures.go.
// docs/formats.md links to their description.
const encodingName = "tactics-1"

const squares = Files * Ranks

// views[side][mirrored][sq] numbers a square rank×9 + file as side sees it.
var views = func() (table [2][2][256]uint8) {
	for side := Red; side <= Black; side++ {
		for i := range squares {
			sq := NewSquare(i%Files, i/Files)
			table[side][0][sq] = uint8(sq.rankFor(side)*Files + sq.File())
			table[side][1][sq] = uint8(sq.rankFor(side)*Files + Files - 1 - sq.File())
		}
	}
	return table
}()

type encoder struct {
	attacks attackMap
	// interests says, by square, what it means for the mover to bear on the piece there.
	interests [256]interest
	position  [maxSlots]uint16
	moves     [128 * perMove]uint16
}

func (e *encoder) Encoding() game.Encoding {
	return game.Encoding{Name: encodingName, Inputs: inputs, MoveInputs: moveInputs, PerMove: perMove, Symmetries: 2}
}
