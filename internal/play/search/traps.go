package search

import (
	"math"
	"slices"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame"
	"chuhe/internal/numeric/fastmath"
)

// hardestDraws returns those of the drawing moves after which the opponent is likeliest to go wrong.
func (s *Searcher) hardestDraws(draws []endgame.Move) (hardest []endgame.Move) {
	const nearly, negligible = 0.8, 0.01
	var risks []float32
	for _, m := range draws {
		risks = append(risks, s.riskAfter(m.Move))
	}
	least := nearly*slices.Max(risks) - negligible
	for i, m := range draws {
		if risks[i] >= least {
			hardest = append(hardest, m)
		}
	}
	return hardest
}

// riskAfter returns the share of the policy that goes to replies which may lose.
func (s *Searcher) riskAfter(m game.Move) (risk float32) {
	s.root.Play(m)
	defer s.root.Undo()
	// A problem that has been set before has been solved before.
	if last, _ := s.root.(*xiangqi.Position).Repetitions(math.MaxInt32); last > 0 || game.Judge(s.root).Over() {
		return 0
	}
	replies := s.tables.Moves(s.root)
	if len(replies) == 0 || replies[len(replies)-1].Outlook >= endgame.Draws {
		return 0
	}
	moves, shares := make([]game.Move, len(replies)), make([]float32, len(replies))
	for i, reply := range replies {
		moves[i] = reply.Move
	}
	s.evaluators[0].Policy(s.root, moves, shares)
	fastmath.Softmax(shares, 1)
	for i, reply := range replies {
		if reply.Outlook < endgame.Draws {
			risk += shares[i]
		}
	}
	return risk
}
