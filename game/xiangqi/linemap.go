package xiangqi

import "chuhe/game"

// A lineEffect says what leaving or reaching a square does to the attacks among
// the other rooks, cannons and horses.
type lineEffect uint8

const (
	opensOurs lineEffect = 1 << iota
	opensTheirs
	closesTheirs

	lineEffects = 8
)

// A lineMap holds the effects of one side's moves.
type lineMap struct {
	leaving  [64]lineEffect  // by cell
	arriving [256]lineEffect // on empty squares
}

const officers = kindSet(1<<Rook | 1<<Cannon | 1<<Horse)

func (l *lineMap) fill(b *board, mover game.Seat) {
	*l = lineMap{}
	l.addAttacksBy(b, mover, opensOurs, 0)
	l.addAttacksBy(b, mover.Other(), opensTheirs, closesTheirs)
}

func (l *lineMap) addAttacksBy(b *board, side game.Seat, opens, closes lineEffect) {
	enemy, cells := &kindOf[side.Other()&1], &b.cells
	for slot := range firstElephant {
		sq := b.squareOf(sideBit(side) | slot)
		switch {
		case sq == noSquare:
		case slot < firstCannon:
			for d, r := range b.rays(sq) {
				first, second := cells[sq+straight[d]*r.first], cells[sq+straight[d]*r.second]
				l.leaving[first&63] |= opens * isOfficer(enemy[second])
				if closes*isOfficer(enemy[first]) != 0 {
					l.markBetween(sq, straight[d], 0, r.first, closes)
				}
			}
		case slot < firstHorse:
			for d, r := range b.rays(sq) {
				step := straight[d]
				first, second, third := cells[sq+step*r.first], cells[sq+step*r.second], cells[sq+step*r.third]
				if (enemy[first]|enemy[second]|enemy[third])&officers == 0 {
					continue
				}
				beyond, hit := opens*isOfficer(enemy[third]), closes*isOfficer(enemy[second])
				l.leaving[first&63] |= beyond | hit
				l.leaving[second&63] |= beyond
				l.markBetween(sq, step, 0, r.first, opens*isOfficer(enemy[first])|hit)
				l.markBetween(sq, step, r.first, r.second, hit)
			}
		default:
			for d := range straight {
				prey, leg := isOfficer(enemy[cells[sq+horseJumps[d][0]]]|enemy[cells[sq+horseJumps[d][1]]]), sq+straight[d]
				l.leaving[cells[leg]&63] |= opens * prey
				l.arriving[leg] |= closes * prey * lineEffect(isEmpty[cells[leg]])
			}
		}
	}
}

// isOfficer is 1 if the set has a rook, cannon or horse, and otherwise 0.
func isOfficer(set kindSet) lineEffect { return lineEffect(min(uint32(set&officers), 1)) }

// markBetween marks the squares of a ray that lie between two distances.
func (l *lineMap) markBetween(sq, step, near, far Square, effect lineEffect) {
	if effect == 0 {
		return
	}
	for distance := near + 1; distance < far; distance++ {
		l.arriving[sq+step*distance] |= effect
	}
}
