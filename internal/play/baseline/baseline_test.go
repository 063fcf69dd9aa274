package baseline

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
)

func newSearcher(t *testing.T, name string) (*Searcher, game.Game) {
	t.Helper()
	g, err := all.Find(name, game.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(g)
	if err != nil {
		t.Fatal(err)
	}
	return s, g
}

// plainScore is expectiminimax without pruning or tables, for the player to move or the one after chance.
func plainScore(s *Searcher, depth, ply int) (score float32) {
	state := s.state
	after := func(m game.Move) float32 {
		deciding := state.Mover() != game.Chance
		state.Play(m)
		defer state.Undo()
		switch {
		case !deciding:
			return plainScore(s, depth, ply)
		case state.Mover() == game.Chance:
			return -plainScore(s, depth-1-s.revealCost, ply+1)
		}
		return -plainScore(s, depth-1, ply+1)
	}
	if unseen, ok := game.Unseen(state); ok {
		return after(unseen)
	}
	if verdict := game.Judge(state); verdict.Over() {
		return float32(verdict.Result.Score(state.Mover())) * (1 - plyPenalty*float32(ply))
	}
	if state.Mover() == game.Chance {
		for _, m := range state.AppendMoves(nil) {
			score += state.(game.ChanceState).Odds(m) * after(m)
		}
		return score
	}
	if score, depth = -1, s.extended(depth, ply); depth <= 0 {
		score = s.material()
	}
	for _, m := range state.AppendMoves(nil) {
		if depth > 0 || s.captureRank(m) > 0 {
			score = max(score, after(m))
		}
	}
	return score
}

func TestPruningKeepsTheScore(t *testing.T) {
	for name, fen := range map[string]string{
		"banqi":        "X2e4/2aX4/C1X1g3/4S1sG b R1H1c1",
		"banqi-simple": "X2e4/2aX4/C1X1g3/4S1sG r R1H1c1",
		"jieqi":        "3k1x3/9/5A3/4x4/9/9/4X4/1b7/9/4KX3 b R1P2r1p1",
	} {
		s, g := newSearcher(t, name)
		state, err := g.Parse(fen)
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for ply := 0; ply < 12 && !game.Judge(state).Over(); ply++ {
			moves := state.AppendMoves(nil)
			if state.Mover() != game.Chance && len(moves) > 1 {
				s.Reset(0)
				found := s.Search(t.Context(), state, Limits{Depth: 3})
				if want := pawnsOf(plainScore(s, found.Depth, 0)); math.Abs(float64(found.Pawns-want)) > 0.01 {
					t.Errorf("%s: got %+v, want %v", state.FEN(), found, want)
				}
			}
			state.Play(moves[random.IntN(len(moves))])
		}
	}
}

func TestOnlyABlindSearchTakesAProtectedPawn(t *testing.T) {
	s, g := newSearcher(t, "xiangqi")
	state, err := g.Parse("r3k4/4a4/9/p8/9/9/9/9/R8/3K5 w")
	if err != nil {
		t.Fatal(err)
	}
	for _, blind := range []bool{false, true} {
		if got := state.MoveText(s.Search(t.Context(), state, Limits{Depth: 1, Blind: blind}).Move); (got == "a1a6") != blind {
			t.Errorf("with Blind %v it played %s", blind, got)
		}
	}
}

func TestChoices(t *testing.T) {
	for _, c := range [][3]string{
		{"banqi", "1aE5/8/8/S5hs r -", "c3d3 c3c2"},          // flees
		{"banqi", "Gh6/a7/8/7s r -", "a3a2"},                 // takes the dearer piece
		{"jieqi", "3k5/R8/9/9/9/9/9/9/9/r3K3X w R1", "a8a0"}, // takes the checker
	} {
		s, g := newSearcher(t, c[0])
		state, err := g.Parse(c[1])
		if err != nil {
			t.Fatal(err)
		}
		before := state.FEN()
		found := s.Search(t.Context(), state, Limits{Nodes: 3000})
		if !strings.Contains(c[2], state.MoveText(found.Move)) || state.FEN() != before || found.Nodes > 3000 {
			t.Errorf("%v: got %s, %+v; want one of %s within 3000 nodes, and the position unchanged", c, state.MoveText(found.Move), found, c[2])
		}
	}
}
