package xiangqi

import (
	"math/bits"

	"chuhe/game"
)

const encodingName = "attacks-1"

const (
	squares    = Files * Ranks
	pieceTypes = 2 * kinds // the mover's kinds, then the opponent's
	maxCount   = 5
	mobilities = 18
	safeties   = 3
)

// The position features, in blocks. docs/formats.md describes each.
const (
	pieceBase    = 0
	countBase    = pieceBase + pieceTypes*squares
	attackBase   = countBase + pieceTypes*maxCount
	mobilityBase = attackBase + pieceTypes*kinds*2
	checkFeature = mobilityBase + pieceTypes*mobilities
	inputs       = checkFeature + 1
)

// The move features. Each move has one from each block.
const (
	fromBase     = 0
	toBase       = fromBase + kinds*squares
	tacticBase   = toBase + kinds*squares
	exchangeBase = tacticBase + kinds*kinds*safeties*safeties*2
	moveInputs   = exchangeBase + kinds*2<<kinds
	perMove      = 4
)

// views[side][mirrored][sq] numbers a square rank×9 + file as side sees it.
var views = func() (table [2][2][256]uint8) {
	for side := Red; side <= Black; side++ {
		for i := range squares {
			sq := NewSquare(i%Files, i/Files)
			table[side][0][sq] = uint8(sq.rankFor(side)*Files + sq.File())
			table[side][1][sq] = uint8(sq.rankFor(side)*Files + Files - 1 - sq.File())
		}
	}
	return table
}()

type encoder struct {
	surveyed uint64       // the key of the position that attacks describe, made odd
	attacks  [2]attackMap // the mover's, then the opponent's
	checks   checkMap
	position [256]uint16
	moves    [128 * perMove]uint16
}

func (e *encoder) Encoding() game.Encoding {
	return game.Encoding{Name: encodingName, Inputs: inputs, MoveInputs: moveInputs, PerMove: perMove, Symmetries: 2}
}

// survey maps the attacks, unless it has just done so for this position.
func (e *encoder) survey(s game.State, symmetry int) (*Position, *[256]uint8) {
	p := s.(*Position)
	if e.surveyed != p.key|1 {
		e.surveyed = p.key | 1
		e.attacks[0].fill(&p.board, p.side)
		e.attacks[1].fill(&p.board, p.side.Other())
	}
	return p, &views[p.side&1][symmetry&1]
}

func (e *encoder) Position(s game.State, symmetry int) []uint16 {
	p, view := e.survey(s, symmetry)
	var n uint8
	add := func(feature uint16) {
		e.position[n] = feature
		n++
	}
	for whose := range game.Seat(2) {
		own, friends, foes := sideBit(p.side^whose), &e.attacks[whose], &e.attacks[whose^1]
		var counts [8]uint16
		for slot := range cell(slots) {
			sq := p.squareOf(own | slot)
			if sq == noSquare {
				continue
			}
			kind := slot.kind() & 7
			piece := uint16(whose)*kinds + uint16(kind)
			add(pieceBase + piece*squares + uint16(view[sq]))
			if kind == King {
				continue
			}
			add(countBase + piece*maxCount + counts[kind])
			counts[kind]++
			if kind <= Horse {
				add(mobilityBase + piece*mobilities + uint16(friends.mobility[slot]))
			}
			if threats := foes.at(sq); threats != 0 {
				defended := uint16(min(friends.at(sq), 1))
				for rest := threats.kinds(); rest != 0; rest &= rest - 1 {
					add(attackBase + (piece*kinds+uint16(bits.TrailingZeros8(uint8(rest))))*2 + defended)
				}
			}
		}
	}
	if e.attacks[1].at(p.king(p.side)) != 0 {
		add(checkFeature)
	}
	return e.position[:n]
}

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

func (e *encoder) Moves(s game.State, moves []game.Move, symmetry int) []uint16 {
	p, view := e.survey(s, symmetry)
	e.checks.fill(&p.board, p.side)
	friends, foes := &e.attacks[0], &e.attacks[1]
	out := e.moves[:len(moves)*perMove]
	// A piece's moves are listed together, so what they share is worked out once.
	var (
		from         = noSquare
		mover        cell
		kind, origin uint16
		self         attackers
	)
	for i, m := range moves {
		if From(m) != from {
			from = From(m)
			mover = p.cells[from]
			kind, self = uint16(mover.kind()), one(mover.kind())
			origin = safety(foes.at(from), friends.at(from))
		}
		to := To(m)
		threats, defenders := foes.at(to), friends.at(to)
		// The mover bears on its own target, unless it is a cannon that slides there.
		if kind != uint16(Cannon) || p.cells[to] != empty {
			defenders -= self
		}
		tactic := ((kind*kinds+uint16(victimOf[p.cells[to]]))*safeties+safety(threats, defenders))*safeties + origin
		*(*[perMove]uint16)(out[i*perMove:]) = [perMove]uint16{
			fromBase + kind*squares + uint16(view[from]),
			toBase + kind*squares + uint16(view[to]),
			tacticBase + tactic*2 + e.checks.gives(&p.board, mover, from, to),
			exchangeBase + (kind*2+uint16(min(defenders, 1)))<<kinds + uint16(threats.kinds()),
		}
	}
	return out
}
