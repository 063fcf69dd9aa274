package xiangqi

import "chuhe/game"

// A Kind is what a piece is, whatever its side.
type Kind uint8

// The kinds of piece.
const (
	Rook Kind = iota
	Cannon
	Horse
	Elephant
	Advisor
	Pawn
	King

	kinds = 7
)

// String returns the kind's English name.
func (k Kind) String() string {
	return [kinds]string{"rook", "cannon", "horse", "elephant", "advisor", "pawn", "king"}[k]
}

// A Piece is a kind with a side.
type Piece struct {
	Side game.Seat
	Kind Kind
}

// String returns words such as "red cannon".
func (p Piece) String() string { return sideName(p.Side) + " " + p.Kind.String() }

func sideName(side game.Seat) string { return [2]string{"red", "black"}[side&1] }

// A cell is what the board holds on a square: a side's bit and one of that
// side's 16 slots, so it tells like pieces apart. A wall has both sides' bits.
type cell uint8

const (
	empty cell = 0
	wall  cell = 0x30

	slots    = 16
	kingSlot = 15
)

// Where each kind's slots begin; they end where the next kind's begin.
const (
	firstCannon cell = 2 * (iota + 1)
	firstHorse
	firstElephant
	firstAdvisor
	firstPawn
)

var firstSlot = [kinds + 1]cell{0, firstCannon, firstHorse, firstElephant, firstAdvisor, firstPawn, kingSlot, slots}

var slotKind = [slots]Kind{
	Rook, Rook, Cannon, Cannon, Horse, Horse, Elephant, Elephant, Advisor, Advisor,
	Pawn, Pawn, Pawn, Pawn, Pawn, King,
}

// sideBit is set in every cell that side may not enter. It is also the cell of its first slot.
func sideBit(side game.Seat) cell { return 0x10 << (side & 1) }

func (c cell) side() game.Seat { return game.Seat(c >> 5 & 1) }
func (c cell) kind() Kind      { return slotKind[c&15] }

// A kindSet has one bit for each kind.
type kindSet uint8

// kindOf[side][c] is the kind's bit if c is one of side's pieces, and otherwise 0.
// It turns the tests of the hot loops into arithmetic.
var kindOf = func() (table [2][256]kindSet) {
	for side := Red; side <= Black; side++ {
		for slot := range cell(slots) {
			table[side][sideBit(side)|slot] = 1 << slot.kind()
		}
	}
	return table
}()

// isPieceOf[side][c] is 1 if c is one of side's pieces, and canEnter[side][c] is 1
// if c is empty or holds an enemy.
var isPieceOf, canEnter = func() (own, open [2][256]uint8) {
	for side := Red; side <= Black; side++ {
		open[side][empty] = 1
		for slot := range cell(slots) {
			own[side][sideBit(side)|slot] = 1
			open[side.Other()][sideBit(side)|slot] = 1
		}
	}
	return own, open
}()
