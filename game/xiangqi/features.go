package xiangqi

import (
	"math/bits"

	"chuhe/game"
)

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

// The position features, in blocks.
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

// A featureList is written to before it is known whether a feature counts, which spares branches.
type featureList [256]uint16

// add returns the list's new length, given that counts is 0 or 1.
func (l *featureList) add(n uint8, feature uint16, counts uint8) uint8 {
	l[n] = feature
	return n + counts
}

func (e *encoder) Position(s game.State, symmetry int) []uint16 {
	p := s.(*Position)
	// An earlier survey will not do: in an equal position, like pieces may have swapped slots.
	e.survey(p)
	var n uint8
	var army, guard [2]uint16
	for whose := range game.Seat(2) {
		var counts [8]uint16
		n = e.addPieces(n, p, whose, &views[p.side&1][symmetry&1], &counts)
		n = e.addLines(n, p, whose)
		for kind := range King {
			lacking := uint8(min(uint16(firstSlot[kind+1]-firstSlot[kind])-counts[kind], 1))
			n = e.position.add(n, countBase+(uint16(whose)*kinds+uint16(kind))*maxCount+counts[kind], lacking)
		}
		army[whose] = counts[Rook]*9 + counts[Cannon]*3 + counts[Horse]
		guard[whose] = counts[Elephant]*3 + counts[Advisor]
	}
	n = e.position.add(n, siegeBase+army[0]*guards+guard[1], 1)
	n = e.position.add(n, siegeBase+(armies+army[1])*guards+guard[0], 1)
	n = e.position.add(n, armiesBase+army[0]*armies+army[1], 1)
	n = e.position.add(n, checkFeature, uint8(min(e.attacks[1].at(p.king(p.side)), 1)))
	return e.position[:n]
}

// addPieces lists where the mover's or the opponent's pieces stand, how freely and how safely. It counts them by kind.
func (e *encoder) addPieces(n uint8, p *Position, whose game.Seat, view *[256]uint8, counts *[8]uint16) uint8 {
	own, friends, foes, list := sideBit(p.side^whose), &e.attacks[whose&1], &e.attacks[whose&1^1], &e.position
	for slot := range cell(kingSlot) {
		sq := p.squareOf(own | slot)
		if sq == noSquare {
			continue
		}
		kind := slot.kind() & 7
		piece := uint16(whose)*kinds + uint16(kind)
		counts[kind]++
		n = list.add(n, pieceBase+piece*squares+uint16(view[sq]), 1)
		if slot < firstElephant {
			n = list.add(n, mobilityBase+(uint16(whose)*3+uint16(kind))*mobilities+uint16(friends.mobility[slot]), 1)
		}
		if threats := foes.at(sq); threats != 0 {
			defended := uint16(min(friends.at(sq), 1))
			for rest := threats.kinds(); rest != 0; rest &= rest - 1 {
				n = list.add(n, attackBase+(piece*kinds+uint16(bits.TrailingZeros8(uint8(rest))))*2+defended, 1)
			}
		}
	}
	return list.add(n, pieceBase+(uint16(whose)*kinds+uint16(King))*squares+uint16(view[p.squareOf(own|kingSlot)]), 1)
}

// addLines lists what the rooks, cannons and king of the mover or the opponent meet along their lines.
func (e *encoder) addLines(n uint8, p *Position, whose game.Seat) uint8 {
	side := p.side ^ whose
	sight, isEnemy, cells, list := &sightOf[p.side&1], &isPieceOf[side.Other()&1], &p.cells, &e.position
	pair := func(looker uint16, first, second cell) uint16 {
		return pairBase + ((uint16(whose)*lookers+looker)*sights+uint16(sight[first]))*sights + uint16(sight[second])
	}
	triple := func(looker uint16, first, second, third cell) uint16 {
		return thirdBase + ((uint16(whose)*lookers+looker)*4+uint16(isEnemy[first]*2+isEnemy[second]))*kinds + uint16(third.kind())
	}
	for slot := range firstHorse {
		sq := p.squareOf(sideBit(side) | slot)
		if sq == noSquare {
			continue
		}
		for d, r := range p.rays(sq) {
			first, second := cells[sq+straight[d]*r.first], cells[sq+straight[d]*r.second]
			if slot < firstCannon {
				n = list.add(n, pair(uint16(Rook), first, second), isEnemy[second])
				continue
			}
			third := cells[sq+straight[d]*r.third]
			n = list.add(n, pair(uint16(Cannon), first, second), isEnemy[first]|isEnemy[second]|isEnemy[third])
			n = list.add(n, triple(uint16(Cannon), first, second, third), isEnemy[third])
		}
	}
	king := p.king(side)
	for d, r := range p.rays(king) {
		first, second, third := cells[king+straight[d]*r.first], cells[king+straight[d]*r.second], cells[king+straight[d]*r.third]
		looker, seen := uint16(kingAside), isEnemy[first]|isEnemy[second]|isEnemy[third]
		if straight[d] == forward[side&1] {
			looker, seen = kingAhead, 1
		}
		n = list.add(n, pair(looker, first, second), seen)
		n = list.add(n, triple(looker, first, second, third), isEnemy[third])
	}
	return n
}
