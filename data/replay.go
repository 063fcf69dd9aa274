package data

import (
	"fmt"
	"slices"

	"chuhe/game"
)

// Replay plays the game through and checks that every move, played or named in
// a policy, is legal. It returns the last state. If visit is not nil, it is
// called before each ply with the state and its legal moves.
func (g *Game) Replay(rules game.Game, visit func(ply *Ply, s game.State, moves []game.Move)) (game.State, error) {
	s := rules.Start()
	if g.Start != "" {
		var err error
		if s, err = rules.Parse(g.Start); err != nil {
			return nil, err
		}
	}
	moves := make([]game.Move, 0, game.MaxMoves)
	for i := range g.Plies {
		ply := &g.Plies[i]
		moves = s.AppendMoves(moves[:0])
		illegal := func(m game.Move) bool { return !slices.Contains(moves, m) }
		if illegal(ply.Move) || slices.ContainsFunc(ply.Policy.Moves[:ply.Policy.Len], illegal) {
			return nil, fmt.Errorf("ply %d has a move that is illegal in %s", i+1, s.FEN())
		}
		if ply.Policy.Len > 0 && s.Mover() == game.Chance {
			return nil, fmt.Errorf("ply %d gives a policy to chance", i+1)
		}
		if visit != nil {
			visit(ply, s, moves)
		}
		s.Play(ply.Move)
	}
	return s, nil
}

// Verify replays the game, and also checks a result that the rules are said to give.
func (g *Game) Verify(rules game.Game) error {
	s, err := g.Replay(rules, nil)
	if err != nil {
		return err
	}
	if verdict := game.Judge(s); g.Ending == ByRule && (verdict.Result != g.Result || !verdict.Over()) {
		return fmt.Errorf("its result is %v, but the rules give %v", g.Result, verdict.Result)
	}
	return nil
}
