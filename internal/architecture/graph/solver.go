package graph

import (
	"math"
	"slices"

	"chuhe/internal/numeric/kernel"
)

const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
	// gradientFloor is too small to learn from, and large enough that its square is no denormal.
	gradientFloor = 1e-15
)

// A Solver is AdamW (Loshchilov and Hutter, 2019) with a running average of the
// weights, in one pass over memory. Its slices all have the network's size.
type Solver struct {
	Weights []float32
	// Mean and Variance are Adam's moments.
	Mean, Variance []float32
	Average        []float32
}

// NewSolver returns a solver that starts from a copy of the weights.
func NewSolver(weights []float32) *Solver {
	n := len(weights)
	return &Solver{Weights: slices.Clone(weights), Mean: make([]float32, n), Variance: make([]float32, n), Average: slices.Clone(weights)}
}

// A Step holds the settings of one update.
type Step struct {
	// Number counts the steps from 1.
	Number            int64
	Rate, WeightDecay float64
	// Averaging is how far the average moves toward the new weights.
	Averaging float64
}

// Apply updates one of several parts of the weights by the sum of the graphs'
// gradients, and clears those. Threads may apply different parts at once. Adam
// ignores a gradient's scale, so the sum serves as well as the mean.
//
// Most features are absent from any one batch. The step skips their rows, with their moments and average.
func (s *Solver) Apply(step Step, graphs []*Graph, part, parts int) {
	rates, gradients := step.rates(), make([][]float32, len(graphs))
	for i, g := range graphs {
		gradients[i] = g.gradient
	}
	start := 0
	for t, table := range graphs[0].tables {
		used := graphs[0].usedRows[t]
		first, end := table.Rows*part/parts, table.Rows*(part+1)/parts
		for _, g := range graphs[1:] {
			for row := first; row < end; row++ {
				used[row], g.usedRows[t][row] = used[row] || g.usedRows[t][row], false
			}
		}
		for row := first; row < end; row++ {
			from := row
			for ; row < end && used[row]; row++ {
				used[row] = false
			}
			if row > from {
				s.update(start+from*table.Columns, start+row*table.Columns, gradients, rates)
			}
		}
		start += len(table.Data)
	}
}

// ApplyGradients is Apply for the gradients of any kind of graph. It updates every weight.
func (s *Solver) ApplyGradients(step Step, gradients [][]float32, part, parts int) {
	blocks := len(s.Weights) / kernel.Lanes
	s.update(blocks*part/parts*kernel.Lanes, blocks*(part+1)/parts*kernel.Lanes, gradients, step.rates())
}

func (s *Solver) update(lo, hi int, gradients [][]float32, rates *kernel.AdamRates) {
	gradient := gradients[0][lo:hi]
	for _, g := range gradients[1:] {
		kernel.Add(gradient, g[lo:hi])
		clear(g[lo:hi])
	}
	kernel.Adam(s.Weights[lo:hi], gradient, s.Mean[lo:hi], s.Variance[lo:hi], s.Average[lo:hi], rates)
}

func (step Step) rates() *kernel.AdamRates {
	varianceBias := math.Sqrt(1 - math.Pow(beta2, float64(step.Number)))
	return &kernel.AdamRates{
		Floor: gradientFloor, Mean: 1 - beta1, Variance: 1 - beta2, Average: float32(step.Averaging),
		Step:    float32(step.Rate * varianceBias / (1 - math.Pow(beta1, float64(step.Number)))),
		Epsilon: float32(epsilon * varianceBias),
		Keep:    float32(1 - step.Rate*step.WeightDecay),
	}
}
