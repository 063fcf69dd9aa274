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
func safety(foes kindSet, friends uint8) uint16 {
	return uint16(min(uint32(foes), 1) * (2 - min(uint32(friends), 1)))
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
	e.interests = [256]interest{}
	own, enemy := (*[slots]Square)(p.squares[sideBit(p.side)&63:]), (*[slots]Square)(p.squares[sideBit(p.side.Other())&63:])
	for slot, kind := range slotKind[:kingSlot] {
		protectors, _, _ := e.attacks.at(enemy[slot])
		e.interests[enemy[slot]] = preyInterest[min(uint32(protectors), 1)][kind&7]
		foes, friends, _ := e.attacks.at(own[slot])
		e.interests[own[slot]] = wardInterest[kind&7] * interest(safety(foes, friends)>>1)
	}
	e.interests[noSquare] = 0
}

// aim returns what a piece of the mover's, lifted off the board, would bear on from a square.
func (e *encoder) aim(p *Position, kind Kind, sq Square) (set interest) {
	on := func(target Square) interest { return e.interests[target] }
	switch kind {
	case Rook:
		return on(sq+p.eastRay(sq).first) | on(sq-p.westRay(sq).first) | on(sq+p.northRay(sq).first<<4) | on(sq-p.southRay(sq).first<<4)
	case Cannon:
		return on(sq+p.eastRay(sq).second) | on(sq-p.westRay(sq).second) | on(sq+p.northRay(sq).second<<4) | on(sq-p.southRay(sq).second<<4)
	case Horse:
		for d := range straight {
			set |= (on(sq+horseJumps[d][0]) | on(sq+horseJumps[d][1])) & interest(passable[p.cells[sq+straight[d]]])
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
	e.attacks.fill(&p.board, p.side)
	e.fillInterests(p)
	view, checks := &views[p.side&1][symmetry&1], p.checkMap()
	// A piece's moves are listed together, so what they share is worked out once.
	for i := 0; i < len(moves); {
		from := From(moves[i])
		mover, ward := p.cells[from], e.interests[from]
		p.lift(from)
		e.interests[from] = 0
		n := e.pieceMoves(p, mover, moves[i:], e.moves[i*perMove:], view)
		p.put(mover, from)
		e.interests[from] = ward
		if checks.tricky>>(mover&63)&1 != 0 {
			retestChecks(p, moves[i:i+n], e.moves[i*perMove:])
		}
		i += n
	}
	return e.moves[:len(moves)*perMove]
}

// pieceMoves encodes the first moves, as far as they are those of one lifted piece, and counts them.
func (e *encoder) pieceMoves(p *Position, mover cell, moves []game.Move, out []uint16, view *[256]uint8) int {
	from, kind := From(moves[0]), uint16(mover.kind()&7)
	foes, friends, _ := e.attacks.at(from)
	shared := [perMove]uint16{
		fromBase + kind*squares + uint16(view[from]),
		toBase + kind*squares,
		tacticBase + (kind*kinds*safeties*safeties+safety(foes, friends))*2,
		exchangeBase + kind*2<<kinds,
		aimBase + kind*256,
		effectBase + (kind*lineEffects+uint16(e.attacks.leaving[mover&63]))*lineEffects,
	}
	// The mover bears on its own target, unless it is a cannon that slides there.
	slides := uint8(kindSet(1<<Cannon) >> kind & 1)
	for i, m := range moves {
		if From(m) != from {
			return i
		}
		to := To(m)
		features := (*[perMove]uint16)(out[i*perMove:])
		features[4] = shared[4] + uint16(e.aim(p, Kind(kind), to))
		target := p.cells[to]
		threats, defenders, arriving := e.attacks.at(to)
		defenders += slides&isEmpty[target] - 1
		features[0] = shared[0]
		features[1] = shared[1] + uint16(view[to])
		features[2] = shared[2] + (uint16(victimOf[target])*safeties+safety(threats, defenders))*safeties*2 + uint16(p.checks.from[to]>>(kind&7)&1)
		features[3] = shared[3] + uint16(min(uint32(defenders), 1))<<kinds + uint16(threats)
		features[5] = shared[5] + uint16(arriving&lineEffect(passable[target]))
	}
	return len(moves)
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
