package xiangqi

import "chuhe/game"

const (
	pieceTypes = 2 * kinds // the mover's kinds, then the opponent's
	// sights counts what a ray can meet: a piece type, or the wall.
	sights     = pieceTypes + 1
	maxCount   = 5
	mobilities = 18
	// A side has up to two rooks, cannons and horses, and two elephants and advisors.
	armies = 3 * 3 * 3
	guards = 3 * 3
)

// The position features, in blocks. Attacks by square, and squares by the enemy's army or king, would judge
// better, but cost the search more than that in speed.
const (
	pieceBase    = 0
	countBase    = pieceBase + pieceTypes*squares
	attackBase   = countBase + pieceTypes*maxCount
	mobilityBase = attackBase + pieceTypes*kinds*2
	pairBase     = mobilityBase + 2*3*mobilities
	thirdBase    = pairBase + 2*lookers*sights*sights
	siegeBase    = thirdBase + 2*lookers*4*kinds
	armiesBase   = siegeBase + 2*armies*guards
	checkFeature = armiesBase + armies*armies
	inputs       = checkFeature + 1
)

// The lookers, along whose lines pins, screens and batteries are seen. Rook and Cannon are the first two.
const (
	kingAside = 2 + iota
	kingAhead
	lookers
)

// sightOf[mover][c] is the piece type of a cell, or pieceTypes for the wall.
var sightOf = func() (table [2][256]uint8) {
	for mover := Red; mover <= Black; mover++ {
		table[mover][wall] = pieceTypes
		for c := sideBit(Red); c < wall; c++ {
			table[mover][c] = uint8(c.side()^mover)*kinds + uint8(c.kind())
		}
	}
	return table
}()

func (e *encoder) Position(s game.State, symmetry int) []uint16 {
	n := 0
	for _, feature := range s.(*Position).fillSlots(&e.position, symmetry) {
		// Writing before it is known whether a feature counts spares a branch.
		e.position[n&(maxSlots-1)] = feature
		n += int(min(feature^vacant, 1))
	}
	return e.position[:n]
}
