package mcts

import (
	"math"
	"math/rand/v2"
	"testing"

	"chuhe/game"
)

func checkNear(t *testing.T, what string, got float32, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) < 1e-4) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestLogitUndoesTheTemperature(t *testing.T) {
	// At temperature 2, a logit of −3 has the weight e^−1.5.
	checkNear(t, "the logit", Gumbel{Softening: 1}.logit(0.223130, 2), -3)
	checkNear(t, "the softened logit", Gumbel{Softening: 1.5}.logit(0.223130, 2), -2)
}

func TestNoiseHasTheGumbelQuantiles(t *testing.T) {
	// The quantile of p is −ln(−ln p), and −ln p is an exponential draw for a uniform p.
	for p, quantile := range map[float64]float64{0.1: -0.834032, 0.5: 0.366513, 0.9: 2.250367} {
		for _, noise := range []float64{0, 0.5, 1} {
			checkNear(t, "1 with noise", Gumbel{Noise: float32(noise)}.addNoise(1, float32(-math.Log(p))), 1+noise*quantile)
		}
	}
}

func TestValuesWeighMoreWithVisits(t *testing.T) {
	checkNear(t, "0 + (50 + 0) × 1 × 0.5", Gumbel{ValueScale: 1}.addValue(0, 0.5, 0), 25)
	checkNear(t, "2 + (50 + 30) × 0.1 × −0.75", Gumbel{ValueScale: 0.1}.addValue(2, -0.75, 30), -4)
}

func TestHalvingRounds(t *testing.T) {
	for candidates, want := range map[int]int{1: 0, 2: 1, 3: 2, 4: 2, 5: 3, 16: 4, 17: 5} {
		if got := halvingRounds(candidates); got != want {
			t.Errorf("%d candidates take %d rounds, want %d", candidates, got, want)
		}
	}
}

func TestVisitsPerCandidate(t *testing.T) {
	// The first four rows are the rounds of 200 simulations among 16 candidates.
	for _, c := range []struct{ simulations, rounds, candidates, want int }{
		{200, 4, 16, 3}, {152, 3, 8, 6}, {104, 2, 4, 13}, {52, 1, 2, 26}, {16, 4, 16, 1},
	} {
		if got := visitsPerCandidate(c.simulations, c.rounds, c.candidates); got != c.want {
			t.Errorf("%+v: got %d visits, want %d", c, got, c.want)
		}
	}
}

func TestMixedValue(t *testing.T) {
	// Moves with priors 0.5 and 0.25 were tried 4 times in all, and are worth 0.6 and −0.3:
	// (−0.2 + 4 / 0.75 × 0.225) / (1 + 4) = 0.2.
	checkNear(t, "v_mix", mixedValue(-0.2, 0.5*0.6+0.25*-0.3, 0.75, 4, 5), 0.2)
}

// optimistic is doubling, with every position worth 0.5 to its mover.
type optimistic struct{ doubling }

func (optimistic) Value(game.State) (value, draw float32) { return 0.5, 0 }

func TestImprovedPolicyCompletesTheValues(t *testing.T) {
	reply := picks(game.Second, ends(game.Draw))
	g := Gumbel{Simulations: 2, Candidates: 2, Softening: teaching.Softening, ValueScale: 0.02}
	found := treeAt(toy(picks(game.First, reply, reply, reply)), 100).Improve(g, optimistic{}, rand.New(rand.NewPCG(1, 1)))

	// The priors are as 1 : 2 : 4. The last two moves get a visit each and are worth −0.5,
	// so the first is worth (0.5 − 2 × 0.5) / 3. σ multiplies by (50 + 1) × 0.02.
	weights := []float64{math.Exp(1.02 * -0.5 / 3), 2 * math.Exp(1.02*-0.5), 4 * math.Exp(1.02*-0.5)}
	for i, m := range found.Moves {
		if want := weights[m] / (weights[0] + weights[1] + weights[2]); math.Abs(float64(found.Policy[i])-want) > 1e-3 {
			t.Errorf("move %d has probability %v, want %v", m, found.Policy[i], want)
		}
	}
	checkNear(t, "the value", found.Value, -0.5)
}
