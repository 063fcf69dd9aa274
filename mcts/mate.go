package mcts

import (
	"slices"

	"chuhe/game"
)

// maxMatePlies bounds the lines that a mateFinder follows.
const maxMatePlies = 31

// A mateFinder looks for a forced win depth first, with no evaluator. A mating
// attack is just what sampling by prior misses, as each of its moves looks like a blunder.
type mateFinder struct {
	state game.CheckingState
	// lookahead is the state's distance from the search's root.
	lookahead int
	// left counts the moves that may still be played, and stop ends the search too.
	left int
	stop func() bool
	// cut says that a line was given up for its length.
	cut bool

	moves [maxMatePlies][game.MaxMoves]game.Move
	// lines[ply] is the longest resistance from that ply, once a mate is found.
	lines [maxMatePlies + 1][]game.Move
	store [maxMatePlies + 1][maxMatePlies]game.Move
	// refutations holds the defence that last worked at each ply, to be tried first.
	refutations [maxMatePlies]game.Move
}

// find returns the line of the shortest mate within so many plies, in which
// the mover makes at most quiet moves that do not check. It returns nil for none.
func (f *mateFinder) find(plies, quiet int) []game.Move {
	for depth := 1; depth <= min(plies, maxMatePlies); depth += 2 {
		f.cut = false
		if f.attack(f.state.AppendMoves(f.moves[0][:0]), 0, depth, quiet) {
			return f.lines[0]
		}
		if !f.cut || f.left <= 0 {
			break
		}
	}
	return nil
}

func (f *mateFinder) play(m game.Move) {
	const stopEvery = 256
	f.state.Play(m)
	if f.left--; f.left%stopEvery == 0 && f.stop() {
		f.left = 0
	}
}

func (f *mateFinder) setLine(ply int, first game.Move, rest []game.Move) {
	f.lines[ply] = append(append(f.store[ply][:0], first), rest...)
}

// attack reports whether one of the legal moves mates by the given depth. It reorders them.
func (f *mateFinder) attack(moves []game.Move, ply, depth, quiet int) bool {
	attacker, checks := f.state.Mover(), f.state.ChecksFirst(moves)
	if quiet == 0 {
		moves = moves[:checks]
	}
	for i := 0; i < len(moves) && f.left > 0; i++ {
		if i == checks {
			quiet--
		}
		f.play(moves[i])
		f.lines[ply+1] = nil
		v := f.state.Judge(f.lookahead + ply + 1)
		mates := v.Result == game.WinFor(attacker) && !v.PathDependent
		if !v.Over() {
			f.cut = f.cut || ply+1 == depth
			mates = ply+1 < depth && !f.defend(ply+1, depth, quiet)
		}
		f.state.Undo()
		if mates {
			f.setLine(ply, moves[i], f.lines[ply+1])
			return true
		}
	}
	return false
}

// defend reports whether some move is not shown to be mated by the given depth.
func (f *mateFinder) defend(ply, depth, quiet int) bool {
	moves := f.state.AppendMoves(f.moves[ply][:0])
	if at := slices.Index(moves, f.refutations[ply]); at > 0 {
		moves[0], moves[at] = moves[at], moves[0]
	}
	for _, m := range moves {
		f.play(m)
		mated := !f.state.Judge(f.lookahead+ply+1).Over() && f.attack(f.state.AppendMoves(f.moves[ply+1][:0]), ply+1, depth, quiet)
		f.state.Undo()
		if !mated {
			f.refutations[ply] = m
			return true
		}
		if len(f.lines[ply+1]) >= len(f.lines[ply]) {
			f.setLine(ply, m, f.lines[ply+1])
		}
	}
	return false
}
