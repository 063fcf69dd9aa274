package banqi

import (
	"math/bits"

	"chuhe/game"
)

const (
	perMove = 5
	// kindsOrNone has a place for "no piece" after the kinds.
	kindsOrNone = kinds + 1
	// chances is the number of buckets for a share of the pool.
	chances = 9
)

// The move features. A step or a capture has one from each of the first five blocks: its target square, its victim with the safety
// of both squares, what it threatens, and its distances to prey and to hunters. A flip has one from each of the others: its square,
// the odds that each colour turns up attacked or attacking, and the pieces a step and a jump away.
const (
	toBase       = 0
	tacticBase   = toBase + kinds*squares
	threatBase   = tacticBase + kinds*kindsOrNone*safeties*safeties
	approachBase = threatBase + kinds*kindsOrNone*safeties*(maxNear+1)
	flightBase   = approachBase + kinds*distances*2*2

	flipBase      = flightBase + kinds*distances*2*2
	ownOddsBase   = flipBase + squares
	enemyOddsBase = ownOddsBase + chances*chances
	neighbourBase = enemyOddsBase + chances*chances
	jumpBase      = neighbourBase + kindsOrNone*kindsOrNone*2*2
	moveInputs    = jumpBase + kindsOrNone*kindsOrNone*2*2
)

// highest returns the highest rank of a set, or kinds if it is empty.
func highest(set kindSet) int { return bits.TrailingZeros8(uint8(set) | 1<<kinds) }

func (e *encoder) Moves(s game.State, moves []game.Move, symmetry int) []uint16 {
	p, mirror := s.(*Position), mirrors[symmetry&3]
	out := e.moves[:len(moves)*perMove]
	// A piece's moves are listed together, so what they share is worked out once.
	start := origin{from: squares}
	for i, m := range moves {
		features := (*[perMove]uint16)(out[i*perMove:])
		from, to := ends(m)
		if from == to {
			*features = p.flipFeatures(to, mirror)
			continue
		}
		if from != start.from {
			start = p.originAt(from)
		}
		*features = p.stepFeatures(&start, to, mirror)
	}
	return out
}

// An origin describes a piece before it moves.
type origin struct {
	from             square
	safety           int
	prey, hunters    bitboard
	toPrey, toHunter int
}

func (p *Position) originAt(from square) origin {
	mover := p.cells[from&31]
	o := origin{
		from: from, safety: p.safety(mover, from, p.occupied()),
		prey:    p.holding(p.side^1, p.variant.prey[1<<mover.kind()]&^(1<<mover.kind())),
		hunters: p.holding(p.side^1, p.variant.hunters(mover.kind())),
	}
	o.toPrey, o.toHunter = o.prey.distanceTo(from), o.hunters.distanceTo(from)
	return o
}

func (p *Position) stepFeatures(o *origin, to, mirror square) [perMove]uint16 {
	mover, occupied := p.cells[o.from&31], p.occupied()&^o.from.bit()
	k, victim, safety := int(mover.kind()), int(p.cells[to&31].kind()), p.safety(mover, to, occupied)
	threatened := highest(p.kindsOn(p.victims(mover, to, occupied)))
	room := min((neighbours(to) &^ occupied &^ o.hunters.around()).count(), maxNear)
	relation := func(others bitboard, before int) int {
		after, nearer := others.distanceTo(to), 0
		if after < before {
			nearer = 1
		}
		return ((k*distances+after)*2+nearer)*2 + oblique(to, others&rings[to&31][after&15])
	}
	return [perMove]uint16{
		uint16(toBase + k*squares + int(to^mirror)),
		uint16(tacticBase + ((k*kindsOrNone+victim)*safeties+safety)*safeties + o.safety),
		uint16(threatBase + ((k*kindsOrNone+threatened)*safeties+safety)*(maxNear+1) + room),
		uint16(approachBase + relation(o.prey, o.toPrey)),
		uint16(flightBase + relation(o.hunters, o.toHunter)),
	}
}

func (p *Position) flipFeatures(sq, mirror square) [perMove]uint16 {
	captures, occupied, total := p.variant.captureTable, p.occupied(), p.byPiece[covered].count()
	var beside, beyond [2]kindSet // the face-up kinds a step and a jump away: the mover's, then the opponent's
	var cannonCovered [2]int
	far := jumps(sq, occupied)
	for whose := range colour(2) {
		c := (p.side ^ whose) & 1
		beside[whose], beyond[whose] = p.kindsOn(neighbours(sq)&p.byColour[c]), p.kindsOn(far&p.byColour[c])
		cannonCovered[whose] = min(p.pool[c].among(captures.jumping), 1)
	}
	// odds tells how likely a piece of one colour is to turn up under attack, and how likely attacking.
	odds := func(whose colour) int {
		pool, near, distant := p.pool[(p.side^whose)&1], beside[whose^1], beyond[whose^1]
		attacked := captures.prey[near&^captures.jumping|distant&captures.jumping]
		attacking := captures.captors[near]&^captures.jumping | captures.captors[distant]&captures.jumping
		share := func(set kindSet) int { return int(shares[total&63][pool.among(set)&31]) }
		return share(attacked)*chances + share(attacking)
	}
	aimed := func(whose colour) int { return int(min(beyond[whose]&captures.jumping, 1)) }
	return [perMove]uint16{
		uint16(flipBase + int(sq^mirror)),
		uint16(ownOddsBase + odds(0)),
		uint16(enemyOddsBase + odds(1)),
		uint16(neighbourBase + ((highest(beside[0])*kindsOrNone+highest(beside[1]))*2+aimed(0))*2 + aimed(1)),
		uint16(jumpBase + ((highest(beyond[0])*kindsOrNone+highest(beyond[1]))*2+cannonCovered[0])*2 + cannonCovered[1]),
	}
}

// shares[total][n] is n's share of a pool in twelfths, rounded up, and at most chances-1.
var shares = func() (table [64][32]uint8) {
	for total := 1; total <= squares; total++ {
		for n := range table[total] {
			table[total][n] = uint8(min((12*n+total-1)/total, chances-1))
		}
	}
	return table
}()
