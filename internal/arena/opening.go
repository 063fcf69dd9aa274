package arena

import (
	"math/rand/v2"

	"chuhe/game"
)

// DefaultOpeningPlies is the length of a generated opening, and of one cut from a finished game.
const DefaultOpeningPlies = 6

// An Opening is where a pair of games starts.
type Opening struct {
	// FEN is the position before Moves, or "" for the usual start.
	FEN   string      `json:"fen,omitempty"`
	Moves []game.Move `json:"moves"`
}

// start returns the state before the opening's moves.
func (o Opening) start(g game.Game) (game.State, error) {
	if o.FEN == "" {
		return g.Start(), nil
	}
	return g.Parse(o.FEN)
}

// openingPlies returns the length of generated openings. Where pieces are dealt,
// the deal makes games differ, and by default no move is forced.
func (m *Match) openingPlies() int {
	if _, dealt := m.Game.Start().(game.ChanceState); dealt || m.OpeningPlies > 0 {
		return m.OpeningPlies
	}
	return DefaultOpeningPlies
}

// generateOpening plays random lines until one is balanced. After many failures
// it settles for a shorter line, so that it always ends.
func generateOpening(g game.Game, plies int, random *rand.Rand, deal uint64) Opening {
	const triesPerLength = 2000
	var judge balanceJudge
	start, state := g.Start(), g.Start()
	for try := 1; plies > 0; try++ {
		state.CopyFrom(start)
		if line, ok := playRandomLine(state, plies, random, deal, &judge); ok && judge.balanced(state) {
			return Opening{Moves: line}
		}
		if try%triesPerLength == 0 {
			plies /= 2
		}
	}
	return Opening{}
}

// playRandomLine reports false if the line ends the game or holds a move unfit for an opening.
func playRandomLine(state game.State, plies int, random *rand.Rand, deal uint64, judge *balanceJudge) (line []game.Move, ok bool) {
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
			if moves = judge.keepFit(state, moves); len(moves) == 0 {
				return nil, false
			}
			m = moves[random.IntN(len(moves))]
			plies--
		}
		state.Play(m)
		line = append(line, m)
	}
}
