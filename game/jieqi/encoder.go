package jieqi

import (
	"math/bits"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

const encodingName = "veiled-1"

const (
	// A piece is seen as a face-up kind or as covered; a mover as its role, covered or not.
	shownKinds = kinds + 1
	pieceTypes = 2 * shownKinds // the mover's, then the opponent's
	moverTypes = 2 * kinds
	maxCount   = 15
	maxOfKind  = 5
	// quarters is the resolution of the expected number of a covered kind.
	quarters   = 4
	mobilities = maxReach + 1
	safeties   = 3
)

// The position features, in blocks, as the mover sees them.
//
//	piece, count       piece, face up or covered, × square; "at least n" of a face-up kind, and the number covered
//	pool, fraction     "at least n" of a kind expected among the covered pieces; the quarters left over
//	attack             victim × attacker's kind × defended
//	mobility           face-up rook, cannon or horse × its moves
//	kingSafety         king × its attacked steps × its free steps
//	drawClock, check   plies left until the draw, in eights; being in check
const (
	pieceBase      = 0
	countBase      = pieceBase + pieceTypes*squares
	poolBase       = countBase + pieceTypes*maxCount
	fractionBase   = poolBase + pieceTypes*maxOfKind
	attackBase     = fractionBase + pieceTypes*quarters
	mobilityBase   = attackBase + pieceTypes*kinds*2
	kingSafetyBase = mobilityBase + pieceTypes*mobilities
	drawClockBase  = kingSafetyBase + 2*5*5
	checkFeature   = drawClockBase + drawClocks
	inputs         = checkFeature + 1
)

// The move features. Each move has one from each block: its two squares, its victim with the safety
// of both squares and whether it checks, and the kinds that attack its target.
const (
	fromBase     = 0
	toBase       = fromBase + shownKinds*squares
	tacticBase   = toBase + moverTypes*squares
	exchangeBase = tacticBase + moverTypes*shownKinds*safeties*safeties*2
	moveInputs   = exchangeBase + shownKinds*2<<kinds
	perMove      = 4
)

// views[side][mirrored][sq] numbers a square rank×9 + file as side sees it.
var views = func() (table [2][2][256]uint8) {
	for _, sq := range squareAt {
		for side := range table {
			row := homeRank(sq, game.Seat(side)) * files
			table[side][0][sq], table[side][1][sq] = uint8(row+sq.File()), uint8(row+files-1-sq.File())
		}
	}
	return table
}()

type encoder struct {
	mapped   uint64       // the key of the board that attacks describe, made odd
	attacks  [2]attackMap // the mover's, then the opponent's
	position [512]uint16
	moves    [game.MaxMoves * perMove]uint16
}

func (e *encoder) Encoding() game.Encoding {
	return game.Encoding{Name: encodingName, Inputs: inputs, MoveInputs: moveInputs, PerMove: perMove, Symmetries: 2}
}

func (e *encoder) mapAttacks(p *Position) {
	if e.mapped != p.key|1 {
		e.mapped = p.key | 1
		for whose := range game.Seat(2) {
			e.attacks[whose].fill(&p.board, p.side^whose)
		}
	}
}

func (e *encoder) Position(s game.State, symmetry int) []uint16 {
	p := s.(*Position)
	e.mapAttacks(p)
	out, view, pools := e.position[:0], &views[p.side&1][symmetry&1], p.knownPools()
	for whose := range 2 {
		side, friends, foes := (p.side^game.Seat(whose))&1, &e.attacks[whose], &e.attacks[whose^1]
		var counts [shownKinds]int
		for i, sq := range friends.pieces {
			k := p.cells[sq].shownKind() & 7
			t := whose*shownKinds + int(k)
			out = append(out, uint16(pieceBase+t*squares+int(view[sq])))
			if k == king {
				out = append(out, uint16(kingSafetyBase+whose*5*5+p.kingSafety(sq, foes)))
				continue
			}
			// The pool stands for the covered pieces, so their number needs only one feature.
			if counts[k]++; k != unknown {
				out = append(out, uint16(countBase+t*maxCount+counts[k]-1))
			}
			if k <= horse {
				out = append(out, uint16(mobilityBase+t*mobilities+int(friends.mobility[i&15])))
			}
			for roles := foes.on[sq].roles(); roles != 0; roles &= roles - 1 {
				out = append(out, uint16(attackBase+(t*kinds+bits.TrailingZeros8(roles))*2+min(friends.on[sq].count(), 1)))
			}
		}
		out = appendPool(out, whose, pools[side], counts[unknown])
	}
	if e.attacks[1].on[p.kings[p.side&1]] != 0 {
		out = append(out, checkFeature)
	}
	return append(out, uint16(drawClockBase+p.drawClock()))
}

// kingSafety numbers how many of a king's steps are attacked, and how many others are empty.
func (b *board) kingSafety(sq square, foes *attackMap) int {
	attacked, free := 0, 0
	for _, s := range stepsOf(b.cells[sq], sq) {
		if foes.on[s.to] != 0 {
			attacked++
		} else if b.cells[s.to] == empty {
			free++
		}
	}
	return attacked*5 + free
}

// appendPool tells how many of each kind are expected among a side's covered pieces.
// That means the same whether or not the pool counts pieces that were lost unseen.
func appendPool(out []uint16, whose int, unseen pool, covered int) []uint16 {
	if covered == 0 {
		return out
	}
	out = append(out, uint16(countBase+(whose*shownKinds+int(unknown))*maxCount+covered-1))
	total := uint32(unseen.total())
	for k := range kind(hiddenKinds) {
		t := whose*shownKinds + int(k)
		expected := int((uint32(unseen.count(k)*covered*quarters) + total/2) / total)
		for n := range expected / quarters {
			out = append(out, uint16(poolBase+t*maxOfKind+n))
		}
		if fraction := expected % quarters; fraction > 0 {
			out = append(out, uint16(fractionBase+t*quarters+fraction))
		}
	}
	return out
}

func (e *encoder) Moves(s game.State, moves []game.Move, symmetry int) []uint16 {
	p := s.(*Position)
	e.mapAttacks(p)
	view, friends, foes := &views[p.side&1][symmetry&1], &e.attacks[0].on, &e.attacks[1].on
	pins := p.pinsOn(p.side.Other())
	out := e.moves[:len(moves)*perMove]
	for i, m := range moves {
		from, to := xiangqi.From(m), xiangqi.To(m)
		mover, target := p.cells[from], p.cells[to]
		shown, moverType := int(mover.shownKind()), int(mover.role())+int(mover&coveredFlag>>3)*kinds
		// No move takes a king, so that kind stands for no victim.
		victim, defenders := int(king), friends[to].count()
		if target != empty {
			victim = int(target.shownKind())
		}
		// The mover bears on its own target, unless it is a cannon that slides there.
		if mover.role() != cannon || target != empty {
			defenders--
		}
		tactic := (((moverType*shownKinds+victim)*safeties+safety(foes[to], defenders))*safeties + safety(foes[from], friends[from].count())) * 2
		if p.givesCheck(from, to, &pins) {
			tactic++
		}
		*(*[perMove]uint16)(out[i*perMove:]) = [perMove]uint16{
			uint16(fromBase + shown*squares + int(view[from])),
			uint16(toBase + moverType*squares + int(view[to])),
			uint16(tacticBase + tactic),
			uint16(exchangeBase + (shown*2+min(defenders, 1))<<kinds + int(foes[to].roles())),
		}
	}
	return out
}
