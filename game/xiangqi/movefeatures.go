package xiangqi

import "chuhe/game"

const safeties = 3

// The move features. Each move has one from each block.
const (
	fromBase     = 0
	toBase       = fromBase + kinds*squares
	tacticBase   = toBase + kinds*squares
	exchangeBase = tacticBase + kinds*kinds*safeties*safeties*2
	aimBase      = exchangeBase + kinds*2<<kinds
	effectBase   = aimBase + kinds*256
	moveInputs   = effectBase + kinds*lineEffects*lineEffects
	perMove      = 6
)

// safety is 0 for a square that is not attacked, 1 if it is attacked and defended, else 2.
func safety(foes, friends attackers) uint16 {
	return uint16(min(foes, 1)) * (2 - uint16(min(friends, 1)))
}

// victimOf[c] is the kind of piece that a move captures. No move takes a king, so King means none.
var victimOf = func() (table [256]uint8) {
	for c := range table {
		table[c] = uint8(cell(c).kind())
	}
	table[empty] = uint8(King)
	return table
}()

// An interest is a set of the classes of piece that a move comes to bear on.
type interest uint8

var (
	// preyInterest[defended][kind] is the class of an enemy piece.
	preyInterest = [2][8]interest{
		{Rook: 1, Cannon: 4, Horse: 8, Pawn: 16, Elephant: 32, Advisor: 32},
		{Rook: 1, Cannon: 2, Horse: 2},
	}
	// wardInterest[kind] is the class of a friend that is attacked and not defended.
	wardInterest = [8]interest{Rook: 64, Cannon: 64, Horse: 64, Elephant: 128, Advisor: 128, Pawn: 128}
)

func (e *encoder) fillInterests(p *Position) {
	friends, foes := &e.attacks[0], &e.attacks[1]
	own, enemy := sideBit(p.side), sideBit(p.side.Other())
	for slot := range cell(kingSlot) {
		// A captured piece gets a class too, which nothing reads.
		kind, ward, prey := slot.kind()&7, p.squareOf(own|slot), p.squareOf(enemy|slot)
		e.interests[(enemy|slot)&63] = preyInterest[min(foes.at(prey), 1)][kind]
		e.interests[(own|slot)&63] = wardInterest[kind] * interest(safety(foes.at(ward), friends.at(ward))>>1)
	}
}

// aim returns what a piece of the mover's, lifted off the board, would bear on from a square.
func (e *encoder) aim(p *Position, kind Kind, sq Square) (set interest) {
	on := func(target Square) interest { return e.interests[p.cells[target]&63] }
	switch kind {
	case Rook:
		return on(sq+p.eastRay(sq).first) | on(sq-p.westRay(sq).first) | on(sq+p.northRay(sq).first<<4) | on(sq-p.southRay(sq).first<<4)
	case Cannon:
		return on(sq+p.eastRay(sq).second) | on(sq-p.westRay(sq).second) | on(sq+p.northRay(sq).second<<4) | on(sq-p.southRay(sq).second<<4)
	case Horse:
		for d := range straight {
			set |= (on(sq+horseJumps[d][0]) | on(sq+horseJumps[d][1])) * interest(isEmpty[p.cells[sq+straight[d]]])
		}
	case Elephant:
		for _, target := range &stepsOf(p.side, Elephant)[sq].to {
			set |= on(target) * interest(isEmpty[p.cells[eye(sq, target)]])
		}
	default:
		targets := &stepsOf(p.side, kind)[sq].to
		return on(targets[0]) | on(targets[1]) | on(targets[2]) | on(targets[3])
	}
	return set
}

func (e *encoder) Moves(s game.State, moves []game.Move, symmetry int) []uint16 {
	p := s.(*Position)
	if e.surveyed != p.key|1 {
		e.survey(p)
	}
	checks := p.checkMap()
	e.lines.fill(&p.board, p.side)
	e.fillInterests(p)
	view, friends, foes := &views[p.side&1][symmetry&1], &e.attacks[0], &e.attacks[1]
	out := e.moves[:len(moves)*perMove]
	// A piece's moves are listed together, so what they share is worked out once.
	for i := 0; i < len(moves); {
		from := From(moves[i])
		mover := p.cells[from]
		kind := uint16(mover.kind())
		origin := safety(foes.at(from), friends.at(from))
		leaving := effectBase + (kind*lineEffects+uint16(e.lines.leaving[mover&63]))*lineEffects
		first := i
		p.lift(from)
		for ; i < len(moves) && From(moves[i]) == from; i++ {
			to := To(moves[i])
			threats, defenders := foes.at(to), friends.at(to)
			// The mover bears on its own target, unless it is a cannon that slides there.
			if kind != uint16(Cannon) || p.cells[to] != empty {
				defenders -= one(mover.kind())
			}
			tactic := ((kind*kinds+uint16(victimOf[p.cells[to]]))*safeties+safety(threats, defenders))*safeties + origin
			features := (*[perMove]uint16)(out[i*perMove:])
			features[0] = fromBase + kind*squares + uint16(view[from])
			features[1] = toBase + kind*squares + uint16(view[to])
			features[2] = tacticBase + tactic*2 + uint16(checks.from[to]>>(kind&7)&1)
			features[3] = exchangeBase + (kind*2+uint16(min(defenders, 1)))<<kinds + uint16(threats.kinds())
			features[4] = aimBase + kind*256 + uint16(e.aim(p, mover.kind(), to))
			features[5] = leaving + uint16(e.lines.arriving[to])
		}
		p.put(mover, from)
		if checks.tricky>>(mover&63)&1 != 0 {
			retestChecks(p, moves[first:i], out[first*perMove:])
		}
	}
	return out
}

// retestChecks sets the check bit of moves for which the map of checks does not hold.
func retestChecks(p *Position, moves []game.Move, features []uint16) {
	for i, m := range moves {
		tactic := &features[i*perMove+2]
		*tactic -= (*tactic - tacticBase) & 1
		if p.checksAfter(From(m), To(m), p.side.Other()) {
			*tactic++
		}
	}
}
