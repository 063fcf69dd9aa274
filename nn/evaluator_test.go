package nn_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/store/builtin"
	"chuhe/nn"
)

// wander visits positions as a search does, with moves taken back now and then.
func wander(g game.Game, steps int, visit func(game.State, []game.Move)) {
	random, s, plies := rand.New(rand.NewPCG(5, 6)), g.Start(), 0
	for range steps {
		if s.Mover() != game.Chance && (game.Judge(s).Over() || random.IntN(8) == 0) {
			for n := min(plies, 1+random.IntN(9)); n > 0; n-- {
				s.Undo()
				plies--
			}
		}
		moves := s.AppendMoves(nil)
		if s.Mover() != game.Chance {
			visit(s, moves)
		}
		s.Play(moves[random.IntN(len(moves))])
		plies++
	}
}

func eachBuiltin(t *testing.T, test func(t *testing.T, g game.Game, n *nn.Network, fast *nn.Evaluator)) {
	t.Helper()
	for _, name := range []string{"xiangqi", "banqi", "jieqi"} {
		t.Run(name, func(t *testing.T) {
			g, err := all.Find(name, game.Rules{})
			if err != nil {
				t.Fatal(err)
			}
			n, err := builtin.Load(name)
			if err != nil {
				t.Fatal(err)
			}
			fast, err := nn.NewEvaluator(n, g)
			if err != nil {
				t.Fatal(err)
			}
			test(t, g, n, fast)
		})
	}
}

func TestEvaluatorAgreesWithFloatingPoint(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, g game.Game, n *nn.Network, fast *nn.Evaluator) {
		plain, _ := n.NewFloatEvaluator(n.Weights, g)
		var worstValue, worstLogit float64
		wander(g, 1500, func(s game.State, moves []game.Move) {
			value, draw := fast.Value(s)
			wantValue, wantDraw := plain.Value(s)
			worstValue = max(worstValue, math.Abs(float64(value-wantValue)), math.Abs(float64(draw-wantDraw)))
			got, want := make([]float32, len(moves)), make([]float32, len(moves))
			fast.Policy(s, moves, got)
			plain.Policy(s, moves, want)
			for i := range got {
				worstLogit = max(worstLogit, math.Abs(float64(got[i]-want[i])))
			}
		})
		if !(worstValue < 0.01 && worstLogit < 0.05) {
			t.Errorf("values differ by up to %.4f and logits by %.4f, want under 0.01 and 0.05", worstValue, worstLogit)
		}
	})
}

func TestUpdatedSumsEqualFreshOnes(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, g game.Game, n *nn.Network, fast *nn.Evaluator) {
		wander(g, 400, func(s game.State, moves []game.Move) {
			fresh, _ := nn.NewEvaluator(n, g)
			var answers [2][]float32
			for i, e := range []*nn.Evaluator{fast, fresh} {
				answers[i] = make([]float32, 2+len(moves))
				answers[i][0], answers[i][1] = e.Odds(s)
				e.Policy(s, moves, answers[i][2:])
			}
			if !slices.Equal(answers[0], answers[1]) {
				t.Fatalf("%s: got %v, want a fresh evaluator's %v", s.FEN(), answers[0], answers[1])
			}
		})
	})
}
