package graph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/architecture"
	"chuhe/nn"
)

const (
	batchSize   = 6
	valueWeight = 2
)

const (
	inputTable = iota
	hiddenTable
	valueTable
	policyTable
)

type sample struct {
	state                  game.State
	moves                  []game.Move
	features, moveFeatures []uint16
	policy                 []float32
	outcome                [architecture.Outcomes]float32
}

// fixture returns a network whose every weight matters, and positions with arbitrary targets.
func fixture(t *testing.T) (game.Game, *nn.Network, []sample) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	g, _ := xiangqi.New(game.Rules{})
	n, err := nn.New(g, nn.Shape{Hidden: 96, Value: 32, Policy: 64}, random)
	if err != nil {
		t.Fatal(err)
	}
	for i := range n.Weights {
		n.Weights[i] += float32(random.NormFloat64() * 0.1)
	}
	encoder, _ := n.NewEncoder(g)
	s := g.Start()
	var samples []sample
	for len(samples) < batchSize {
		for range 9 {
			moves := s.AppendMoves(nil)
			s.Play(moves[random.IntN(len(moves))])
		}
		moves := s.AppendMoves(nil)
		policy := make([]float32, len(moves))
		policy[0], policy[len(moves)-1] = 0.25, 0.75
		samples = append(samples, sample{s.Clone(), moves, slices.Clone(encoder.Position(s, 0)),
			slices.Clone(encoder.Moves(s, moves, 0)), policy, [3]float32{0.6, 0.1, 0.3}})
	}
	samples[0].outcome = [3]float32{}
	return g, &nn.Network{Spec: n.Spec, Weights: n.Rounded(n.Weights)}, samples
}

func backward(t *testing.T, a architecture.Spec, weights []float32, samples []sample) (*Graph, Losses) {
	t.Helper()
	g, err := New(a, weights, len(samples), valueWeight)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range samples {
		g.Batch.Add(s.features, s.moveFeatures, s.policy, s.outcome)
	}
	losses, err := g.Backward()
	if err != nil {
		t.Fatal(err)
	}
	return g, losses
}

// plainForward is the network as its documentation states it, in float64.
func plainForward(n *nn.Network, s sample) (outcomes, logits []float64) {
	tables := n.Divide(n.Weights)
	add := func(dst []float64, row []float32, scale float64) []float64 {
		dst = append(dst, make([]float64, len(row)-len(dst))...)
		for i, w := range row {
			dst[i] += scale * float64(w)
		}
		return dst
	}
	sums := add(nil, tables[inputTable].Bias(), 1)
	for _, f := range s.features {
		add(sums, tables[inputTable].Row(int(f)), 1)
	}
	heads := add(nil, tables[hiddenTable].Bias(), 1)
	for i, x := range sums {
		add(heads, tables[hiddenTable].Row(i), max(x, 0)*(x+0.5))
	}
	heads[n.Value-1], heads[len(heads)-1] = 1, 1
	outcomes, logits = slices.Clone(sums[:architecture.Outcomes]), make([]float64, len(s.moves))
	for k := range outcomes {
		for i, w := range tables[valueTable].Row(k) {
			outcomes[k] += float64(w) * max(heads[i], 0)
		}
	}
	for k, f := range s.moveFeatures {
		for i, w := range tables[policyTable].Row(int(f)) {
			logits[k/n.Encoding.PerMove] += float64(w) * heads[n.Value+i]
		}
	}
	return outcomes, logits
}

func logSumExp(logits []float64) (sum float64) {
	for _, x := range logits {
		sum += math.Exp(x)
	}
	return math.Log(sum)
}

func plainLosses(n *nn.Network, samples []sample) (value, policy float64) {
	loss := func(logits []float64, target []float32) (sum float64) {
		for i, p := range target {
			if p > 0 {
				sum += float64(p) * (logSumExp(logits) - logits[i]) / float64(len(samples))
			}
		}
		return sum
	}
	for _, s := range samples {
		outcomes, logits := plainForward(n, s)
		value += loss(outcomes, s.outcome[:])
		policy += loss(logits, s.policy)
	}
	return value, policy
}

func near[T float32 | float64](got T, want, tolerance float64) bool {
	return math.Abs(float64(got)-want) <= tolerance*(1+math.Abs(want))
}

func TestGraphAndEvaluatorAreThePlainNetwork(t *testing.T) {
	g, n, samples := fixture(t)
	_, losses := backward(t, n.Spec, n.Weights, samples)
	if value, policy := plainLosses(n, samples); !near(losses.Value, value, 1e-5) || !near(losses.Policy, policy, 1e-5) {
		t.Errorf("the graph's losses are %v, want %v and %v", losses, value, policy)
	}
	evaluator, err := n.NewFloatEvaluator(n.Weights, g)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range samples {
		outcomes, want := plainForward(n, s)
		chance := func(k int) float64 { return math.Exp(outcomes[k] - logSumExp(outcomes)) }
		logits := make([]float32, len(s.moves))
		evaluator.Policy(s.state, s.moves, logits)
		if value, draw := evaluator.Value(s.state); !near(value, chance(0)-chance(2), 1e-5) || !near(draw, chance(1), 1e-5) {
			t.Errorf("%s: value %v and draw %v from logits %v, want %v and %v", s.state.FEN(), value, draw, outcomes, chance(0)-chance(2), chance(1))
		}
		for i := range logits {
			if !near(logits[i], want[i], 1e-5) {
				t.Fatalf("%s: logit %d is %v, want %v", s.state.FEN(), i, logits[i], want[i])
			}
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	_, n, samples := fixture(t)
	g, _ := backward(t, n.Spec, n.Weights, samples)
	random := rand.New(rand.NewPCG(3, 4))
	for i, weights := range n.Divide(n.Weights) {
		gradient := n.Divide(g.gradient)[i]
		// The bias row, the bypass and the constant units lie at the ends of tables and rows.
		rows := []int{weights.Rows - 1, 0, 1}
		if used := [][]uint16{inputTable: samples[1].features, policyTable: samples[1].moveFeatures}[i]; used != nil {
			rows = append(rows, int(used[0]), int(used[len(used)-1]), int(used[len(used)/2]))
		}
		learning := 0
		for _, row := range rows {
			for _, column := range append(random.Perm(weights.Columns)[:12], 0, 2, n.Value-1, weights.Columns-1) {
				const nudge = 1.0 / (1 << 14)
				w, old := &weights.Row(row)[column], weights.Row(row)[column]
				cost := func(weight float32) float64 {
					*w = weight
					value, policy := plainLosses(n, samples)
					*w = old
					return valueWeight*value + policy
				}
				want := (cost(old+nudge) - cost(old-nudge)) / float64((old+nudge)-(old-nudge))
				if got := gradient.Row(row)[column]; !near(got, want, 2e-5) {
					t.Errorf("%s[%d][%d]: the gradient is %v, want %v", weights.Name, row, column, got, want)
				}
				if want != 0 {
					learning++
				}
			}
		}
		if learning < 15 {
			t.Errorf("%s: only %d of the weights tried have a gradient, want at least 15", weights.Name, learning)
		}
	}
}

// stockPair is a weight tensor with its gradient, as Gorgonia's own solvers take them.
type stockPair struct{ weights, gradient *tensor.Dense }

func (p stockPair) Value() gorgonia.Value         { return p.weights }
func (p stockPair) Grad() (gorgonia.Value, error) { return p.gradient, nil }

func TestSolverInPartsMatchesStockAdam(t *testing.T) {
	_, n, samples := fixture(t)
	solver, want := NewSolver(n.Weights), slices.Clone(n.Weights)
	stock := gorgonia.NewAdamSolver(gorgonia.WithLearnRate(0.01))
	for number := int64(1); number <= 3; number++ {
		first, _ := backward(t, n.Spec, solver.Weights, samples[:3])
		second, _ := backward(t, n.Spec, solver.Weights, samples[3:])
		sum := slices.Clone(first.gradient)
		for i, g := range second.gradient {
			sum[i] += g
		}
		if err := stock.Step([]gorgonia.ValueGrad{stockPair{tensor.New(tensor.WithBacking(want)), tensor.New(tensor.WithBacking(sum))}}); err != nil {
			t.Fatal(err)
		}
		for part := range 7 {
			solver.Apply(Step{Number: number, Rate: 0.01, Averaging: 1}, []*Graph{first, second}, part, 7)
		}
		for i := range want {
			if !near(solver.Weights[i], float64(want[i]), 2e-5) || !near(solver.Average[i], float64(want[i]), 2e-5) || first.gradient[i] != 0 || second.gradient[i] != 0 {
				t.Fatalf("step %d, weight %d: got %v, want %v", number, i, solver.Weights[i], want[i])
			}
		}
	}
}

func TestUnusedWeightsDecayWithoutDenormals(t *testing.T) {
	solver, gradient := NewSolver(slices.Repeat([]float32{1}, 32)), slices.Repeat([]float32{1e-3}, 32)
	const steps = 200_000
	for number := range int64(steps) {
		solver.ApplyGradients(Step{Number: number + 1, Rate: 1e-4, WeightDecay: 0.05, Averaging: 0.1}, [][]float32{gradient}, 0, 1)
	}
	const smallestNormal = 0x1p-126
	if !near(solver.Weights[0], math.Exp(-1), 0.01) || solver.Mean[0] < smallestNormal || solver.Variance[0] < smallestNormal {
		t.Errorf("weight %v, mean %v, variance %v, want 1/e and two normal floats", solver.Weights[0], solver.Mean[0], solver.Variance[0])
	}
}
