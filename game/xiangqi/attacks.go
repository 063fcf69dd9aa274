package xiangqi

import (
	"encoding/binary"
	"math/bits"

	"chuhe/game"
)

// A lineEffect says what leaving or reaching a square does to the attacks among
// the other rooks, cannons and horses.
type lineEffect uint8

const (
	opensOurs lineEffect = 1 << iota
	opensTheirs
	closesTheirs

	lineEffects = 8
)

// officerOf[side][c] has every bit set if c is one of side's rooks, cannons and horses.
var officerOf = func() (table [2][256]lineEffect) {
	for side := Red; side <= Black; side++ {
		for slot := range firstElephant {
			table[side][sideBit(side)|slot] = 0xFF
		}
	}
	return table
}()

// An attackMap says which pieces could capture on each square if an enemy stood there, pins
// aside: the opponent's by their kinds, and the mover's by their number.
type attackMap struct {
	// Rooks and cannons mark a whole ray at once, so files have a plane of their own. A mark has
	// the opponent's rook and cannon as a kindSet, the effect of arriving, and the mover's count.
	byRank, byFile           markPlane
	foeSteppers, ownSteppers [256]uint8
	leaving                  [64]lineEffect // by cell
}

const effectShift, countShift = 2, 5

// at returns the opponent's kinds, the mover's count, and the effect of arriving if the square is empty.
func (a *attackMap) at(sq Square) (foes kindSet, friends uint8, arriving lineEffect) {
	along, across := a.byRank[sq], a.byFile[bits.RotateLeft8(uint8(sq), 4)]
	either := along | across
	return kindSet(a.foeSteppers[sq] | either&(1<<Rook|1<<Cannon)), a.ownSteppers[sq] + along>>countShift + across>>countShift,
		lineEffect(either>>effectShift) & (lineEffects - 1)
}

// A markPlane has 16 bytes for each line, and a span has a 1 in some of a line's bytes.
type (
	markPlane [256]uint8
	span      struct{ low, high uint64 }
)

// spans[falling][place<<4|distance] holds the squares of a line beyond a place, as far as a distance.
var spans = func() (table [2][256]span) {
	for falling, step := range [2]int{1, -1} {
		for i := range table[falling] {
			var line [16]byte
			for at, left := i>>4+step, i&15; left > 0 && at >= 0 && at < len(line); at, left = at+step, left-1 {
				line[at] = 1
			}
			table[falling][i] = span{binary.LittleEndian.Uint64(line[:]), binary.LittleEndian.Uint64(line[8:])}
		}
	}
	return table
}()

// mark sets some bits along one span of a line, and adds to the bytes along another.
func (m *markPlane) mark(line Square, set, added span) {
	bytes := (*[16]byte)(m[line<<4:])
	binary.LittleEndian.PutUint64(bytes[:], (binary.LittleEndian.Uint64(bytes[:])|set.low)+added.low)
	binary.LittleEndian.PutUint64(bytes[8:], (binary.LittleEndian.Uint64(bytes[8:])|set.high)+added.high)
}

func (s span) times(mark uint8) span { return span{s.low * uint64(mark), s.high * uint64(mark)} }
func (s span) or(t span) span        { return span{s.low | t.low, s.high | t.high} }
func (s span) less(t span) span      { return span{s.low ^ t.low, s.high ^ t.high} }

// A sideMarks is how one side's pieces show in an attackMap.
type sideMarks struct {
	prey          *[256]lineEffect
	opens, closes lineEffect
	// kinds masks the kinds that are noted, and count is what a piece adds.
	kinds, count uint8
}

func (a *attackMap) fill(b *board, mover game.Seat) {
	*a = attackMap{}
	own := sideMarks{prey: &officerOf[mover.Other()&1], opens: opensOurs, count: 1 << countShift}
	foe := sideMarks{prey: &officerOf[mover&1], opens: opensTheirs, closes: closesTheirs, kinds: 0xFF}
	a.addSliders(b, mover, &own)
	a.addSliders(b, mover.Other(), &foe)
	a.addSteppers(b, mover, &own)
	a.addSteppers(b, mover.Other(), &foe)
}

func (a *attackMap) addSliders(b *board, side game.Seat, m *sideMarks) {
	for slot := range firstCannon {
		if sq := b.squareOf(sideBit(side) | slot); sq != noSquare {
			a.addRook(b, m, &a.byRank, sq, sq>>4, sq&15, east, b.eastRay(sq), b.westRay(sq))
			a.addRook(b, m, &a.byFile, sq, sq&15, sq>>4, north, b.northRay(sq), b.southRay(sq))
		}
	}
	for slot := firstCannon; slot < firstHorse; slot++ {
		if sq := b.squareOf(sideBit(side) | slot); sq != noSquare {
			a.addCannon(b, m, &a.byRank, sq, sq>>4, sq&15, east, b.eastRay(sq), b.westRay(sq))
			a.addCannon(b, m, &a.byFile, sq, sq&15, sq>>4, north, b.northRay(sq), b.southRay(sq))
		}
	}
}

// addRook adds a rook's two rays along a line, on which it stands at a place.
func (a *attackMap) addRook(b *board, m *sideMarks, plane *markPlane, sq, line, place, step Square, up, down *ray) {
	look := func(r *ray, step Square) uint8 {
		first := b.cells[sq+step*r.first]
		a.leaving[first&63] |= m.opens & m.prey[b.cells[sq+step*r.second]]
		return m.kinds&(1<<Rook) | uint8(m.closes&m.prey[first])<<effectShift
	}
	rising, falling := spans[0][place<<4|up.first], spans[1][place<<4|down.first]
	plane.mark(line, rising.times(look(up, step)).or(falling.times(look(down, -step))), rising.or(falling).times(m.count))
}

func (a *attackMap) addCannon(b *board, m *sideMarks, plane *markPlane, sq, line, place, step Square, up, down *ray) {
	look := func(r *ray, step Square, spans *[256]span) {
		first, second := b.cells[sq+step*r.first], b.cells[sq+step*r.second]
		beyond, hit := m.opens&m.prey[b.cells[sq+step*r.third]], m.closes&m.prey[second]
		a.leaving[first&63] |= beyond | hit
		a.leaving[second&63] |= beyond
		near := spans[place<<4|r.first]
		far := spans[place<<4|r.second].less(near)
		set := near.times(uint8(m.opens&m.prey[first]|hit) << effectShift).or(far.times(m.kinds&(1<<Cannon) | uint8(hit)<<effectShift))
		plane.mark(line, set, far.times(m.count))
	}
	look(up, step, &spans[0])
	look(down, -step, &spans[1])
}

func (a *attackMap) addSteppers(b *board, side game.Seat, m *sideMarks) {
	squaresOf, cells := (*[slots]Square)(b.squares[sideBit(side)&63:]), &b.cells
	// The mover's pieces add one, and the opponent's their kind's bit. What is cancelled or missing lands on a wall.
	plane, keep, count := &a.foeSteppers, m.kinds, m.count>>countShift
	if count > 0 {
		plane = &a.ownSteppers
	}
	bear := func(to Square, bit uint8) { plane[to] = (plane[to] | bit&keep) + count }
	for _, sq := range squaresOf[firstHorse:firstElephant] {
		if sq == noSquare {
			continue
		}
		for d := range straight {
			leg, left, right := sq+straight[d], sq+horseJumps[d][0], sq+horseJumps[d][1]
			prey, open := m.prey[cells[left]]|m.prey[cells[right]], passable[cells[leg]]
			a.leaving[cells[leg]&63] |= m.opens & prey
			a.byRank[leg] |= uint8(m.closes&prey) << effectShift
			bear(left|^open, 1<<Horse)
			bear(right|^open, 1<<Horse)
		}
	}
	for _, sq := range squaresOf[firstElephant:firstAdvisor] {
		targets := &stepsOf(side, Elephant)[sq]
		for _, to := range targets.to[:targets.count] {
			bear(to|^passable[cells[eye(sq, to)]], 1<<Elephant)
		}
	}
	step := func(kind Kind, sq Square) {
		to := &stepsOf(side, kind)[sq].to
		bear(to[0], 1<<kind)
		bear(to[1], 1<<kind)
		bear(to[2], 1<<kind)
		bear(to[3], 1<<kind)
	}
	step(Advisor, squaresOf[firstAdvisor])
	step(Advisor, squaresOf[firstAdvisor+1])
	step(King, squaresOf[kingSlot])
	for _, sq := range squaresOf[firstPawn:kingSlot] {
		targets := &stepsOf(side, Pawn)[sq]
		if bear(targets.to[0], 1<<Pawn); targets.count > 1 {
			bear(targets.to[1], 1<<Pawn)
			bear(targets.to[2], 1<<Pawn)
		}
	}
}
