package matefinder

import (
	"slices"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A ThreatFinder looks for xiangqi mates by lambda search (Thomsen, 2000). In a mate of order 0 the attacker only checks.
// In one of a higher order it may also play a move that threatens a mate of the order below. The finder
// remembers where it failed, so a search that ran out of moves is cheap to take up again.
type ThreatFinder struct {
	// Left counts the moves that may still be played, and Stop ends the search too.
	Left int
	Stop func() bool

	position *xiangqi.Position
	// cut says that a line was given up for its length.
	cut bool
	// failures holds, under a part of a position's key, the plies within which there is no mate.
	failures [1 << failureBits]uint64
	// salt changes with the root, which empties failures at no cost.
	salt uint64

	moves [MaxPlies + 1][game.MaxMoves]game.Move
	lines mateLines
	// killers holds the move that last worked at each ply, to be tried first.
	killers [MaxPlies + 1]game.Move
}

const (
	failureBits = 14
	// anyLength stands in failures for a position that has no such mate however long.
	anyLength = 0xFF
	// orderKey sets the failures of each order apart.
	orderKey = 0x9E3779B97F4A7C15
)

// Reset makes the finder work on another position, which it changes only during Find.
func (f *ThreatFinder) Reset(p *xiangqi.Position) {
	f.position, f.killers = p, [MaxPlies + 1]game.Move{}
	f.salt += 1 << 32
}

// Find returns the line of the shortest mate of an order within so many plies. It returns nil for none.
func (f *ThreatFinder) Find(plies, order int) []game.Move {
	for depth := 1; depth <= min(plies, MaxPlies) && f.Left > 0; depth += 2 {
		if f.cut = false; f.attack(0, depth, f.position.Played(), order) {
			return f.lines.from[0]
		}
		if !f.cut {
			break
		}
	}
	return nil
}

// play makes a move, and reports whether the game surely goes on while there is a legal move.
// A repetition, which can reach back so many plies, counts as an escape.
func (f *ThreatFinder) play(m game.Move, reach int) bool {
	p := f.position
	p.Play(m)
	if f.Left--; f.Left%stopEvery == 0 && f.Stop() {
		f.Left = 0
	}
	plies, limit := p.NoCapturePlies()
	if plies == 0 {
		return !p.Dead()
	}
	last, _ := p.Repetitions(reach)
	return last == 0 && plies < limit
}

// attack reports whether the mover mates by the ply numbered depth.
func (f *ThreatFinder) attack(ply, depth, reach, order int) bool {
	if most := (depth - ply) / 2; order > most {
		// Each order takes a move of its own.
		order, f.cut = most, true
	}
	key, plies := f.position.Key()+f.salt+uint64(order)*orderKey, uint64(depth-ply)
	failure := &f.failures[key>>8%uint64(len(f.failures))]
	if *failure>>8 == key>>8 && *failure&anyLength >= plies {
		f.cut = f.cut || *failure&anyLength != anyLength
		return false
	}
	cutBefore := f.cut
	f.cut = false
	mates := order > 0 && f.attack(ply, depth, reach, order-1) || f.tryAttacks(ply, depth, reach, order)
	if !f.cut {
		plies = anyLength
	}
	if !mates && f.Left > 0 {
		*failure = key&^anyLength | plies
	}
	f.cut = f.cut || cutBefore
	return mates
}

func (f *ThreatFinder) tryAttacks(ply, depth, reach, order int) bool {
	p := f.position
	moves := p.AppendMoves(f.moves[ply][:0])
	if checks := p.ChecksFirst(moves); order == 0 {
		moves = moves[:checks]
	}
	toFront(moves, f.killers[ply])
	for _, m := range moves {
		if f.Left <= 0 {
			break
		}
		mates := f.play(m, reach+1) && (order == 0 || p.InCheck() || f.threatens(ply+1, depth, order-1)) && !f.defend(ply+1, depth, reach+1, order)
		if p.Undo(); mates {
			f.killers[ply] = m
			f.lines.set(ply, m)
			return true
		}
	}
	return false
}

// threatens reports whether the mover would be mated if it passed.
func (f *ThreatFinder) threatens(ply, depth, order int) bool {
	f.position.Pass()
	defer f.position.UndoPass()
	return f.attack(ply+1, depth, 0, order)
}

// defend reports whether some move escapes mate by the ply numbered depth.
func (f *ThreatFinder) defend(ply, depth, reach, order int) bool {
	p := f.position
	f.lines.from[ply] = nil
	if ply == depth {
		escapes := p.HasMove()
		f.cut = f.cut || escapes
		return escapes
	}
	for _, m := range f.defences(ply) {
		mated := f.play(m, reach+1) && f.attack(ply+1, depth, reach+1, order)
		if p.Undo(); !mated {
			f.killers[ply] = m
			return true
		}
		f.lines.keepLongest(ply, m)
	}
	return false
}

// defences lists the legal moves with the likeliest escapes first: checks, which cost the attacker a move, then the killer, then captures.
func (f *ThreatFinder) defences(ply int) []game.Move {
	p := f.position
	moves := p.AppendMoves(f.moves[ply][:0])
	rest, captures := moves[p.ChecksFirst(moves):], 0
	for i, m := range rest {
		if _, captured := p.Kinds(m); captured != xiangqi.King {
			rest[i], rest[captures] = rest[captures], m
			captures++
		}
	}
	toFront(rest, f.killers[ply])
	return moves
}

// toFront keeps the order of the other moves.
func toFront(moves []game.Move, m game.Move) {
	if at := slices.Index(moves, m); at > 0 {
		copy(moves[1:], moves[:at])
		moves[0] = m
	}
}
