package xiangqi

import "chuhe/game"

// attackers counts the pieces of one side that bear on a square, in two bits for each kind.
type attackers uint16

func one(kind Kind) attackers { return 1 << (2 * kind & 15) }

// attackerKinds[a] is the set of kinds whose count in a is not zero.
var attackerKinds = func() (table [1 << (2 * kinds)]kindSet) {
	for a := range table {
		for kind := range kinds {
			if a>>(2*kind)&3 != 0 {
				table[a] |= 1 << kind
			}
		}
	}
	return table
}()

func (a attackers) kinds() kindSet { return attackerKinds[a&(1<<(2*kinds)-1)] }

// An attackMap says which of one side's pieces could capture on each square if
// an enemy stood there, pins aside.
type attackMap struct {
	steppers [256]attackers
	// Rooks and cannons mark a whole ray with one addition: each line has four
	// bits for each of its squares and walls, laid out like board.rankBits.
	byRank, byFile [16]uint64
	// mobility counts the moves of each rook, cannon and horse, by slot.
	mobility [6]uint8
}

func (a *attackMap) at(sq Square) attackers {
	file, rank := sq&15, sq>>4
	return a.steppers[sq] + attackers(a.byRank[rank]>>(4*file&63)>>4&15) + attackers(a.byFile[file]>>(4*rank&63)>>4&15)
}

// span has the lowest bit of each of a line's squares, from lo to just before hi, wall 0 counted.
func span(lo, hi Square) uint64 {
	return (1<<(4*hi&63) - 1<<(4*lo&63)) & 0x1111111111111111
}

func (a *attackMap) fill(b *board, side game.Seat) {
	*a = attackMap{}
	a.fillSliders(b, side)
	own, open, cells := sideBit(side), &canEnter[side&1], &b.cells
	for slot := firstHorse; slot < firstElephant; slot++ {
		from := b.squareOf(own | slot)
		if from == noSquare {
			continue
		}
		var moves uint8
		for d := range straight {
			unblocked := isEmpty[cells[from+straight[d]]]
			left, right := from+horseJumps[d][0], from+horseJumps[d][1]
			a.steppers[left] += attackers(unblocked) * one(Horse)
			a.steppers[right] += attackers(unblocked) * one(Horse)
			moves += (open[cells[left]] + open[cells[right]]) * unblocked
		}
		a.mobility[slot] = moves
	}
	for slot := firstElephant; slot < firstAdvisor; slot++ {
		from := b.squareOf(own | slot)
		targets := &stepsOf(side, Elephant)[from]
		for i := range targets.count {
			to := targets.to[i&3]
			a.steppers[to] += attackers(isEmpty[cells[eye(from, to)]]) * one(Elephant)
		}
	}
	for slot := firstAdvisor; slot < slots; slot++ {
		targets := &stepsOf(side, slot.kind())[b.squareOf(own|slot)]
		for i := range targets.count {
			a.steppers[targets.to[i&3]] += one(slot.kind())
		}
	}
}

func (a *attackMap) fillSliders(b *board, side game.Seat) {
	isEnemy, cells := &isPieceOf[side.Other()&1], &b.cells
	for slot := range firstHorse {
		from := b.squareOf(sideBit(side) | slot)
		if from == noSquare {
			continue
		}
		e, w, n, s := b.eastRay(from), b.westRay(from), b.northRay(from), b.southRay(from)
		file, rank := from&15, from>>4
		x, y := file+1, rank+1
		moves := uint8(e.first + w.first + n.first + s.first - 4)
		if slot < firstCannon {
			a.byRank[rank] += span(x-w.first, x) | span(x+1, x+e.first+1)
			a.byFile[file] += span(y-s.first, y) | span(y+1, y+n.first+1)
			moves += isEnemy[cells[from+e.first]] + isEnemy[cells[from-w.first]] +
				isEnemy[cells[from+n.first<<4]] + isEnemy[cells[from-s.first<<4]]
		} else {
			a.byRank[rank] += (span(x-w.second, x-w.first) | span(x+e.first+1, x+e.second+1)) * uint64(one(Cannon))
			a.byFile[file] += (span(y-s.second, y-s.first) | span(y+n.first+1, y+n.second+1)) * uint64(one(Cannon))
			moves += isEnemy[cells[from+e.second]] + isEnemy[cells[from-w.second]] +
				isEnemy[cells[from+n.second<<4]] + isEnemy[cells[from-s.second<<4]]
		}
		a.mobility[slot] = moves
	}
}
