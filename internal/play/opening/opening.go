// Package opening supplies the positions that games start from. It reads them
// from books, and generates balanced ones at random.
package opening

import (
	"math/rand/v2"

	"chuhe/game"
)

// DefaultPlies is the length of a generated opening, and of one cut from a finished game.
const DefaultPlies = 6

// An Opening is where a pair of games starts.
type Opening struct {
	// FEN is the position before Moves, or "" for the usual start.
	FEN   string      `json:"fen,omitempty"`
	Moves []game.Move `json:"moves"`
}

// Start returns the state before the opening's moves.
func (o Opening) Start(g game.Game) (game.State, error) {
	if o.FEN == "" {
		return g.Start(), nil
	}
	return g.Parse(o.FEN)
}

// Generate plays random lines until one is balanced. After many failures
// it settles for a shorter line, so that it always ends.
func Generate(g game.Game, plies int, random *rand.Rand, deal uint64) Opening {
	const triesPerLength = 2000
	var judge balanceJudge
	start, state := g.Start(), g.Start()
	for try := 1; plies > 0; try++ {
		state.CopyFrom(start)
		if line, ok := playRandomLine(state, plies, random, deal); ok && judge.balanced(state) {
			return Opening{Moves: line}
		}
		if try%triesPerLength == 0 {
			plies /= 2
		}
	}
	return Opening{}
}

// playRandomLine reports false if the line ends the game or runs out of quiet moves.
func playRandomLine(state game.State, plies int, random *rand.Rand, deal uint64) (line []game.Move, ok bool) {
	moves := make([]game.Move, 0, game.MaxMoves)
	for {
		moves = state.AppendMoves(moves[:0])
		var m game.Move
		switch {
		case state.Mover() == game.Chance:
			m = state.(game.ChanceState).Dealt(deal)
		case state.Judge(len(line)).Over():
			return nil, false
		case plies == 0:
			return line, true
		default:
			if moves = quietMoves(state, moves); len(moves) == 0 {
				return nil, false
			}
			m = moves[random.IntN(len(moves))]
			plies--
		}
		state.Play(m)
		line = append(line, m)
	}
}
