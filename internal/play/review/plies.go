package review

import "chuhe/game"

// A Ply is a player's move, with the position before it, and the moves that led there, as that player saw them.
type Ply struct {
	Before game.State
	Move   game.Move
}

// historyMoves is further back than any repetition reaches. It keeps a very long game's memory in proportion.
const historyMoves = 256

// Plies divides a game's legal moves into plies.
func Plies(start game.State, moves []game.Move) (plies []Ply) {
	since := historyStarts(start, moves)
	s := start.Clone()
	// oldest is the state after the first from moves.
	oldest, from := start.Clone(), 0
	for i, m := range moves {
		if s.Mover() != game.Chance {
			for ; from < since[i] || oldest.Mover() == game.Chance; from++ {
				oldest.Play(moves[from])
			}
			seen := game.View(s, s.Mover())
			if from > 0 {
				seen = replayed(start, oldest, moves[from:i], s.Mover())
			}
			plies = append(plies, Ply{seen, m})
		}
		s.Play(m)
	}
	return plies
}

// historyStarts says for each move how many of the game's first moves it is judged without.
// Where the players went on past an ending by rule, such as a third repetition, nobody was
// enforcing it. So the moves that led to it have no history, and later ones count from there.
func historyStarts(start game.State, moves []game.Move) []int {
	since := make([]int, len(moves))
	s, earliest := start.Clone(), 0
	firstSeen := map[uint64]int{}
	for i, m := range moves {
		if _, seen := firstSeen[s.Key()]; !seen {
			firstSeen[s.Key()] = i
		}
		if game.Judge(s).Over() {
			for earlier := max(firstSeen[s.Key()], earliest); earlier < i; earlier++ {
				since[earlier] = earlier
			}
			earliest = i
		}
		since[i] = max(earliest, i-historyMoves)
		s.Play(m)
	}
	return since
}

// replayed returns what a seat knows after some moves from a state whose own history is forgotten.
func replayed(start, oldest game.State, moves []game.Move, seat game.Seat) game.State {
	seen, referee := start.Clone(), oldest.Clone()
	seen.Restore(game.View(oldest, seat).AppendSnapshot(nil))
	for _, m := range moves {
		seen.Play(game.Seen(referee, m, seat))
		referee.Play(m)
	}
	return seen
}
