// Package matefinder looks for forced wins by the rules alone.
package matefinder

import (
	"chuhe/game"
)

// MaxPlies bounds the lines that a Finder follows.
const MaxPlies = 31

// stopEvery is how many moves pass between two calls of a finder's Stop.
const stopEvery = 256

// A Finder looks for a forced win depth first, with no evaluator. Search by
// priors tends to miss a mating attack, since each of its sacrifices looks like a blunder.
type Finder struct {
	State game.CheckingState
	// Lookahead is the state's distance from the search's root.
	Lookahead int
	// Left counts the moves that may still be played, and Stop ends the search too.
	Left int
	Stop func() bool
	// cut says that a line was given up for its length.
	cut bool

	moves [MaxPlies][game.MaxMoves]game.Move
	lines mateLines
	// refutations holds the defence that last worked at each ply, to be tried first.
	refutations [MaxPlies]game.Move
}

// Find returns the line of the shortest mate within so many plies, in which
// the mover makes at most quiet moves that do not check. It returns nil for none.
func (f *Finder) Find(plies, quiet int) []game.Move {
	for depth := 1; depth <= min(plies, MaxPlies); depth += 2 {
		f.cut = false
		if f.attack(f.State.AppendMoves(f.moves[0][:0]), 0, depth, quiet) {
			return f.lines.from[0]
		}
		if !f.cut || f.Left <= 0 {
			break
		}
	}
	return nil
}

// InOne returns the line of one of the legal moves that mates at once by a check, or nil. It reorders them.
func (f *Finder) InOne(moves []game.Move) []game.Move {
	if f.attack(moves, 0, 1, 0) {
		return f.lines.from[0]
	}
	return nil
}

func (f *Finder) play(m game.Move) {
	f.State.Play(m)
	f.Left--
	if f.Left%stopEvery == 0 && f.Stop() {
		f.Left = 0
	}
}

// attack reports whether one of the legal moves mates by the given depth. It reorders them.
func (f *Finder) attack(moves []game.Move, ply, depth, quiet int) bool {
	attacker, checks := f.State.Mover(), f.State.ChecksFirst(moves)
	if quiet == 0 {
		moves = moves[:checks]
	}
	for i := 0; i < len(moves) && f.Left > 0; i++ {
		if i == checks {
			quiet--
		}
		f.play(moves[i])
		f.lines.from[ply+1] = nil
		v := f.State.Judge(f.Lookahead + ply + 1)
		mates := v.Result == game.WinFor(attacker) && !v.PathDependent
		if !v.Over() {
			f.cut = f.cut || ply+1 == depth
			mates = ply+1 < depth && !f.defend(ply+1, depth, quiet)
		}
		f.State.Undo()
		if mates {
			f.lines.set(ply, moves[i])
			return true
		}
	}
	return false
}

// defend reports whether some move escapes mate within the given depth.
func (f *Finder) defend(ply, depth, quiet int) bool {
	moves := f.State.AppendMoves(f.moves[ply][:0])
	toFront(moves, f.refutations[ply])
	for _, m := range moves {
		f.play(m)
		mated := !f.State.Judge(f.Lookahead+ply+1).Over() && f.attack(f.State.AppendMoves(f.moves[ply+1][:0]), ply+1, depth, quiet)
		f.State.Undo()
		if !mated {
			f.refutations[ply] = m
			return true
		}
		f.lines.keepLongest(ply, m)
	}
	return false
}
