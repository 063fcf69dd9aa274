package banqi

import (
	"math/bits"

	"chuhe/game"
)

const encodingName = "hunters-1"

const (
	pieceTypes = 2 * kinds // the mover's kinds, then the opponent's
	maxCount   = 5
	// Counts of hunters stop at maxHunters, and those of neighbouring squares at maxNear.
	maxHunters = 9
	maxNear    = 3
	distances  = farthest + 1 // 0 stands for none
	safeties   = 3
)

// The position features, in blocks, as the mover sees them. A hunter is an enemy of another kind that can take a piece by a step.
//
//	piece, covered     face-up piece × square; covered square
//	alive, pool        piece × how many live; piece × how many are covered
//	hunter             living piece × living hunters × whether an equal lives
//	attack             victim × attacker's kind × whether that could be taken back
//	room               face-up piece × safe steps × covered neighbours × attacked
//	chase, pincer      hunted piece × steps to the nearest hunter × off its lines; side × steps to the nearest two
//	stage, drawClock   number of covered squares; plies left until the draw, in fours
const (
	pieceBase     = 0
	coveredBase   = pieceBase + pieceTypes*squares
	aliveBase     = coveredBase + squares
	poolBase      = aliveBase + pieceTypes*maxCount
	hunterBase    = poolBase + pieceTypes*maxCount
	attackBase    = hunterBase + pieceTypes*(maxHunters+1)*2
	roomBase      = attackBase + pieceTypes*kinds*2
	chaseBase     = roomBase + pieceTypes*(maxNear+1)*(maxNear+1)*2
	pincerBase    = chaseBase + pieceTypes*distances*2
	stageBase     = pincerBase + 2*distances*distances
	drawClockBase = stageBase + squares + 1
	inputs        = drawClockBase + drawClocks
)

// mirrors turn a square into its image under each symmetry, by exclusive or.
var mirrors = [4]square{0, files - 1, squares - files, squares - 1}

type encoder struct {
	position [256]uint16
	moves    [game.MaxMoves * perMove]uint16
}

func (e *encoder) Encoding() game.Encoding {
	return game.Encoding{Name: encodingName, Inputs: inputs, MoveInputs: moveInputs, PerMove: perMove, Symmetries: len(mirrors)}
}

func (e *encoder) Position(s game.State, symmetry int) []uint16 {
	p, mirror := s.(*Position), mirrors[symmetry&3]
	out := e.position[:0]
	for rest := p.byPiece[covered]; rest != 0; rest &= rest - 1 {
		out = append(out, coveredBase+uint16(rest.first()^mirror))
	}
	for whose := range colour(2) {
		c := p.side ^ whose
		for k := range kind(kinds) {
			if p.alive[c&1].count(k) > 0 {
				out = p.appendCounts(out, pieceOf(c, k))
				out = p.appendPlaced(out, pieceOf(c, k), mirror)
			}
		}
	}
	return append(out, uint16(stageBase+p.byPiece[covered].count()), uint16(drawClockBase+p.drawClock()))
}

// typeOf numbers a piece as the mover sees it.
func (p *Position) typeOf(one piece) int { return int(one.colour()^p.side)*kinds + int(one.kind()) }

// hunters returns the kinds other than k that capture it by a step.
func (o *captureTable) hunters(k kind) kindSet {
	return o.captors[1<<(k&7)] &^ o.jumping &^ (1 << (k & 7))
}

// appendCounts says how many of a piece live, how many are covered, and for each how many enemies outrank it.
func (p *Position) appendCounts(out []uint16, one piece) []uint16 {
	t, k, enemies := p.typeOf(one), one.kind(), p.alive[one.colour()^1]
	alive := p.alive[one.colour()].count(k)
	out = append(out, uint16(aliveBase+t*maxCount+alive-1))
	if n := p.inPool(one); n > 0 {
		out = append(out, uint16(poolBase+t*maxCount+n-1))
	}
	living := min(enemies.among(p.variant.hunters(k)), maxHunters)
	for range alive {
		out = append(out, uint16(hunterBase+(t*(maxHunters+1)+living)*2+min(enemies.count(k), 1)))
	}
	return out
}

// appendPlaced describes each face-up copy of a piece.
func (p *Position) appendPlaced(out []uint16, one piece, mirror square) []uint16 {
	if p.byPiece[one&15] == 0 {
		return out
	}
	t, c, occupied := p.typeOf(one), one.colour(), p.occupied()
	hunters := p.holding(c^1, p.variant.hunters(one.kind()))
	refuges := p.byPiece[empty] &^ hunters.around()
	for rest := p.byPiece[one&15]; rest != 0; rest &= rest - 1 {
		sq := rest.first()
		out = append(out, uint16(pieceBase+t*squares+int(sq^mirror)))

		attackers := p.attackers(one, sq, occupied)
		if attackers != 0 {
			recapturable := p.variant.prey[p.reaching(c, sq, occupied)]
			for set := attackers; set != 0; set &= set - 1 {
				k := bits.TrailingZeros8(uint8(set))
				out = append(out, uint16(attackBase+(t*kinds+k)*2+int(recapturable>>k&1)))
			}
		}
		room, coveredNear := min((neighbours(sq)&refuges).count(), maxNear), min((neighbours(sq)&p.byPiece[covered]).count(), maxNear)
		out = append(out, uint16(roomBase+((t*(maxNear+1)+room)*(maxNear+1)+coveredNear)*2+int(min(attackers, 1))))

		if nearest := hunters.distanceTo(sq); nearest > 0 {
			closest := hunters & rings[sq][nearest&15]
			second := nearest
			if closest.count() == 1 {
				second = (hunters &^ closest).distanceTo(sq)
			}
			out = append(out,
				uint16(chaseBase+(t*distances+nearest)*2+oblique(sq, closest)),
				uint16(pincerBase+(int(c^p.side)*distances+nearest)*distances+second))
		}
	}
	return out
}

// oblique is 1 if some of the others share neither rank nor file with a square. From there a hunter cuts off two ways of flight.
func oblique(sq square, others bitboard) int {
	return int(min(others&^(fileA<<sq.file()|0xFF<<(sq.rank()*files)), 1))
}

// reaching returns the kinds of c's pieces, among the occupied squares, that reach a square if rank allows.
func (p *Position) reaching(c colour, sq square, occupied bitboard) kindSet {
	jumping := p.variant.jumping
	set := p.kindsOn(neighbours(sq)&p.byColour[c&1]&occupied) &^ jumping
	if cannons := p.byPiece[pieceOf(c, cannon)]; cannons != 0 && jumps(sq, occupied)&cannons != 0 {
		set |= jumping
	}
	return set
}

// attackers returns the kinds that could capture a piece on a square.
func (p *Position) attackers(victim piece, sq square, occupied bitboard) kindSet {
	return p.reaching(victim.colour()^1, sq, occupied) & p.variant.captors[1<<victim.kind()]
}

// safety is 0 for a piece that is not attacked, 1 if any captor could be taken in turn, else 2.
func (p *Position) safety(one piece, sq square, occupied bitboard) int {
	switch attackers := p.attackers(one, sq, occupied); {
	case attackers == 0:
		return 0
	case attackers&^p.variant.prey[p.reaching(one.colour(), sq, occupied)] == 0:
		return 1
	}
	return 2
}
