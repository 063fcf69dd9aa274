package xiangqi

import (
	"math/bits"

	"chuhe/game"
)

// A position's features are found into slots, each a place of its own. Two nearby positions
// then differ in few places, and a network's sums for one are cheaply updated to the other's.

// vacant fills a slot that has no feature.
const vacant = inputs

// The slots of one side.
const (
	pieceSlots    = 0
	mobilitySlots = pieceSlots + slots
	rookSlots     = mobilitySlots + 6
	cannonSlots   = rookSlots + 2*4
	kingSlots     = cannonSlots + 2*4*2
	countSlots    = kingSlots + 4*2
	sideSlots     = countSlots + int(King)
)

// The slots that follow both sides'. Attacks are listed, and seldom pass usualSlots.
const (
	siegeSlots  = 2 * sideSlots
	armiesSlot  = siegeSlots + 2
	checkSlot   = armiesSlot + 1
	attackSlots = checkSlot + 1
	usualSlots  = 160
	maxSlots    = 512
)

var vacantSlots = func() (list [usualSlots]uint16) {
	for i := range list {
		list[i] = vacant
	}
	return list
}()

// A rayTable gives the pair and the triple of a ray, by the sights of its first three things, four bits each.
type rayTable [1 << 12][2]uint16

// rayTables[whose][looker] has the features of each thing that a rook, cannon or king may see.
var rayTables = func() (tables [2][lookers]rayTable) {
	for whose := range uint16(2) {
		enemy := func(sight uint16) uint16 {
			if sight < pieceTypes && sight/kinds != whose {
				return 1
			}
			return 0
		}
		for looker := range uint16(lookers) {
			for code := range uint16(len(rayTable{})) {
				first, second, third := code>>8, code>>4&15, code&15
				features, seen := [2]uint16{vacant, vacant}, enemy(first)|enemy(second)|enemy(third)
				if looker == uint16(Rook) {
					seen = enemy(second)
				}
				if seen != 0 || looker == kingAhead {
					features[0] = pairBase + ((whose*lookers+looker)*sights+first)*sights + second
				}
				if enemy(third) != 0 {
					features[1] = thirdBase + ((whose*lookers+looker)*4+enemy(first)*2+enemy(second))*kinds + third%kinds
				}
				tables[whose][looker][code] = features
			}
		}
	}
	return tables
}()

// A cellSet has a bit for each cell. Those of the empty cell and the wall mean nothing.
type cellSet uint64

func (s cellSet) with(c cell) cellSet { return s | 1<<(c&63) }

func piecesOf(side game.Seat) cellSet { return (1<<slots - 1) << (sideBit(side) & 63) }

// passable[c] is a mask that keeps a step over an empty cell, and cancels one over any other.
var passable = [256]Square{empty: 0xFF}

// A sideSurvey is what filling one side's slots has found.
type sideSurvey struct {
	// targets holds, by kind, the pieces of either side on which that kind bears, and all their union.
	targets     [8]cellSet
	all         cellSet
	army, guard uint16
}

// Slots lists the features of view 0 in dst, which must have room for 512. The list's
// length is a multiple of 32, and Encoding.Inputs stands for no feature. The second
// result counts the plies of the position's history.
func (e *encoder) Slots(s game.State, dst []uint16) ([]uint16, int) {
	p := s.(*Position)
	return p.fillSlots((*[maxSlots]uint16)(dst), 0), len(p.history)
}

func (p *Position) fillSlots(list *[maxSlots]uint16, symmetry int) []uint16 {
	*(*[usualSlots]uint16)(list[:]) = vacantSlots
	view := &views[p.side&1][symmetry&1]
	var own, other sideSurvey
	p.fillSide((*[sideSlots]uint16)(list[:]), 0, view, &own)
	p.fillSide((*[sideSlots]uint16)(list[sideSlots:]), 1, view, &other)
	list[siegeSlots] = siegeBase + own.army*guards + other.guard
	list[siegeSlots+1] = siegeBase + (armies+other.army)*guards + own.guard
	list[armiesSlot] = armiesBase + own.army*armies + other.army
	list[checkSlot] = vacant - uint16(other.all>>((sideBit(p.side)|kingSlot)&63)&1)*(vacant-checkFeature)

	// Two kinds' victims fit in a word, as the cells of pieces are 16 to 47.
	const kings = 1<<(0x10|kingSlot) | 1<<(0x20|kingSlot)
	ours, theirs := piecesOf(p.side)&^kings, piecesOf(p.side.Other())&^kings
	defended, sight, n := own.all&ours|other.all&theirs, &sightOf[p.side&1], attackSlots
	for kind := 0; kind < kinds; kind += 2 {
		victims := (own.targets[kind&7]&theirs|other.targets[kind&7]&ours)>>slots |
			(own.targets[(kind+1)&7]&theirs|other.targets[(kind+1)&7]&ours)<<slots
		for ; victims != 0; victims &= victims - 1 {
			bit := bits.TrailingZeros64(uint64(victims))
			victim := bit&31 + slots
			list[n&(maxSlots-1)] = attackBase + (uint16(sight[victim])*kinds+uint16(kind+bit>>5))*2 + uint16(defended>>victim&1)
			n++
		}
	}
	for n = max(n, usualSlots); n%32 != 0; n++ {
		list[n] = vacant
	}
	return list[:n]
}

// fillSide fills the slots of the mover's or the opponent's pieces.
func (p *Position) fillSide(list *[sideSlots]uint16, whose game.Seat, view *[256]uint8, found *sideSurvey) {
	side := (p.side ^ whose) & 1
	squaresOf, cells := (*[slots]Square)(p.squares[sideBit(side)&63:]), &p.cells
	sight, rays := &sightOf[p.side&1], &rayTables[whose&1]
	firstPiece, firstMobility := pieceBase+uint16(whose)*kinds*squares, mobilityBase+uint16(whose)*3*mobilities
	enemies := piecesOf(side.Other())
	var counts [King]uint16

	for slot := range firstCannon {
		sq := squaresOf[slot]
		if sq == noSquare {
			continue
		}
		var hit cellSet
		look := func(first, second Square) uint16 {
			hit = hit.with(cells[first])
			return rays[Rook][(uint(sight[cells[first]])<<8|uint(sight[cells[second]])<<4)&4095][0]
		}
		e, w, n, s := p.eastRay(sq), p.westRay(sq), p.northRay(sq), p.southRay(sq)
		*(*[4]uint16)(list[rookSlots+4*slot:]) = [4]uint16{
			look(sq+e.first, sq+e.second), look(sq-w.first, sq-w.second),
			look(sq+n.first<<4, sq+n.second<<4), look(sq-s.first<<4, sq-s.second<<4),
		}
		list[pieceSlots+slot] = firstPiece + uint16(Rook)*squares + uint16(view[sq])
		list[mobilitySlots+slot] = firstMobility + uint16(e.first+w.first+n.first+s.first-4) + uint16(bits.OnesCount64(uint64(hit&enemies)))
		found.targets[Rook] |= hit
		counts[Rook]++
	}

	code := func(first, second, third Square) uint {
		return (uint(sight[cells[first]])<<8 | uint(sight[cells[second]])<<4 | uint(sight[cells[third]])) & 4095
	}
	for slot := firstCannon; slot < firstHorse; slot++ {
		sq := squaresOf[slot]
		if sq == noSquare {
			continue
		}
		out := (*[8]uint16)(list[cannonSlots+8*(slot&1):])
		e, w, n, s := p.eastRay(sq), p.westRay(sq), p.northRay(sq), p.southRay(sq)
		*(*[2]uint16)(out[0:]) = rays[Cannon][code(sq+e.first, sq+e.second, sq+e.third)]
		*(*[2]uint16)(out[2:]) = rays[Cannon][code(sq-w.first, sq-w.second, sq-w.third)]
		*(*[2]uint16)(out[4:]) = rays[Cannon][code(sq+n.first<<4, sq+n.second<<4, sq+n.third<<4)]
		*(*[2]uint16)(out[6:]) = rays[Cannon][code(sq-s.first<<4, sq-s.second<<4, sq-s.third<<4)]
		hit := cellSet(0).with(cells[sq+e.second]).with(cells[sq-w.second]).with(cells[sq+n.second<<4]).with(cells[sq-s.second<<4])
		list[pieceSlots+slot] = firstPiece + uint16(Cannon)*squares + uint16(view[sq])
		list[mobilitySlots+slot] = firstMobility + mobilities + uint16(e.first+w.first+n.first+s.first-4) + uint16(bits.OnesCount64(uint64(hit&enemies)))
		found.targets[Cannon] |= hit
		counts[Cannon]++
	}

	king := squaresOf[kingSlot]
	e, w, n, s := p.eastRay(king), p.westRay(king), p.northRay(king), p.southRay(king)
	*(*[2]uint16)(list[kingSlots:]) = rays[kingAside][code(king+e.first, king+e.second, king+e.third)]
	*(*[2]uint16)(list[kingSlots+2:]) = rays[kingAside][code(king-w.first, king-w.second, king-w.third)]
	*(*[2]uint16)(list[kingSlots+4:]) = rays[kingAhead-side][code(king+n.first<<4, king+n.second<<4, king+n.third<<4)]
	*(*[2]uint16)(list[kingSlots+6:]) = rays[kingAside+side][code(king-s.first<<4, king-s.second<<4, king-s.third<<4)]

	open := &canEnter[side]
	for slot := firstHorse; slot < firstElephant; slot++ {
		sq := squaresOf[slot]
		if sq == noSquare {
			continue
		}
		var hit cellSet
		var moves uint8
		// A horse whose leg is blocked lands on itself.
		jump := func(d int) {
			mask := passable[cells[sq+straight[d]]]
			a, b := cells[sq+horseJumps[d][0]&mask], cells[sq+horseJumps[d][1]&mask]
			hit, moves = hit.with(a).with(b), moves+open[a]+open[b]
		}
		jump(0)
		jump(1)
		jump(2)
		jump(3)
		list[pieceSlots+slot] = firstPiece + uint16(Horse)*squares + uint16(view[sq])
		list[mobilitySlots+slot] = firstMobility + 2*mobilities + uint16(moves)
		found.targets[Horse] |= hit &^ cellSet(0).with(cells[sq])
		counts[Horse]++
	}
	for slot := firstElephant; slot < firstAdvisor; slot++ {
		sq := squaresOf[slot]
		if sq == noSquare {
			continue
		}
		to := &stepsOf(side, Elephant)[sq].to
		target := func(to Square) cell { return cells[to] & cell(passable[cells[eye(sq, to)]]) }
		list[pieceSlots+slot] = firstPiece + uint16(Elephant)*squares + uint16(view[sq])
		found.targets[Elephant] |= cellSet(0).with(target(to[0])).with(target(to[1])).with(target(to[2])).with(target(to[3]))
		counts[Elephant]++
	}
	step := func(kind Kind, sq Square) cellSet {
		to := &stepsOf(side, kind)[sq].to
		return cellSet(0).with(cells[to[0]]).with(cells[to[1]]).with(cells[to[2]]).with(cells[to[3]])
	}
	for slot := firstAdvisor; slot < firstPawn; slot++ {
		if sq := squaresOf[slot]; sq != noSquare {
			list[pieceSlots+slot] = firstPiece + uint16(Advisor)*squares + uint16(view[sq])
			found.targets[Advisor] |= step(Advisor, sq)
			counts[Advisor]++
		}
	}
	var pawnTargets cellSet
	for slot := firstPawn; slot < kingSlot; slot++ {
		if sq := squaresOf[slot]; sq != noSquare {
			to := &stepsOf(side, Pawn)[sq].to
			list[pieceSlots+slot] = firstPiece + uint16(Pawn)*squares + uint16(view[sq])
			pawnTargets = pawnTargets.with(cells[to[0]]).with(cells[to[1]]).with(cells[to[2]])
			counts[Pawn]++
		}
	}
	list[pieceSlots+kingSlot] = firstPiece + uint16(King)*squares + uint16(view[king])
	t := &found.targets
	t[Pawn], t[King] = pawnTargets, step(King, king)
	found.all = t[Rook] | t[Cannon] | t[Horse] | t[Elephant] | t[Advisor] | t[Pawn] | t[King]

	for kind := range King {
		list[countSlots+int(kind)] = countFeatures[whose&1][kind][counts[kind]&7]
	}
	found.army, found.guard = counts[Rook]*9+counts[Cannon]*3+counts[Horse], counts[Elephant]*3+counts[Advisor]
}

// countFeatures[whose][kind][count] is vacant while a kind is complete.
var countFeatures = func() (table [2][King][8]uint16) {
	for whose := range uint16(2) {
		for kind := range King {
			full := uint16(firstSlot[kind+1] - firstSlot[kind])
			for count := range full {
				table[whose][kind][count] = countBase + (whose*kinds+uint16(kind))*maxCount + count
			}
			table[whose][kind][full] = vacant
		}
	}
	return table
}()
