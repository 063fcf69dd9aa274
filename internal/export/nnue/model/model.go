// Package model is the floating-point form of the exported network, and its training graph.
package model

import (
	"fmt"
	"math"
	"math/rand/v2"

	"chuhe/internal/numeric/autodiff"
	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// A Shape describes a value network of the kind that Stockfish runs:
//
//	sums   = input bias + the input rows of a side's features, once for each side
//	first  = clip(first rows · clip(the mover's sums, then the opponent's))
//	second = clip(second rows · first)
//	output = output row · second + MaterialGain × (the mover's last sum − the opponent's)
//
// clip limits to between 0 and 1. The last unit of each side's sums, of first and
// of second is fixed at 1 for the next layer, which makes its column a bias.
type Shape struct {
	// Inputs counts the features, and Width, a multiple of 32, each side's sums.
	Inputs, Width int
}

// MaterialGain speeds the linear path, whose weights must grow far larger than the others.
const MaterialGain = 4

// The tables of an NNUE, in the order of its weights. The last row of the first is its bias.
const (
	Input = iota
	First
	Second
	Output
)

const (
	firstUnits = 16
	// denseWidth is the length of first and second. Units that have no row stay 0.
	denseWidth = kernel.Lanes
)

func (s Shape) emptyTables() []layer.Matrix {
	return []layer.Matrix{
		Input:  {Name: "input", Rows: s.Inputs + 1, Columns: s.Width},
		First:  {Name: "first", Rows: firstUnits, Columns: 2 * s.Width},
		Second: {Name: "second", Rows: denseWidth - 1, Columns: denseWidth},
		Output: {Name: "output", Rows: 1, Columns: denseWidth},
	}
}

// Tables divides weights, or their gradients, into tables.
func (s Shape) Tables(values []float32) []layer.Matrix { return layer.Divide(s.emptyTables(), values) }

// RandomWeights returns weights under which every unit starts between its clips.
func (s Shape) RandomWeights(random *rand.Rand) []float32 {
	weights := make([]float32, layer.Size(s.emptyTables()))
	tables := s.Tables(weights)
	layer.Randomize(tables, random, 0.04, 0.7/math.Sqrt(float64(s.Width)), 0.15, 0.1)
	for i, t := range tables {
		for row := range t.Rows {
			t.Row(row)[t.Columns-1] = []float32{First: 0.5, Second: 0.5, Output: 0}[i]
		}
	}
	clear(tables[Input].Bias())
	return weights
}

// A Batch is positions with their targets.
type Batch struct {
	features []uint16
	views    [][2]span
	targets  []float32
}

type span struct{ start, end int }

// Reset empties the batch.
func (b *Batch) Reset() {
	b.features, b.views, b.targets = b.features[:0], b.views[:0], b.targets[:0]
}

// Add copies in a position as each side sees it. The logistic of the output is to match target.
func (b *Batch) Add(mover, opponent []uint16, target float32) {
	start := len(b.features)
	b.features = append(append(b.features, mover...), opponent...)
	b.views = append(b.views, [2]span{{start, start + len(mover)}, {start + len(mover), len(b.features)}})
	b.targets = append(b.targets, target)
}

func (b *Batch) featuresOf(i, side int) []uint16 {
	return b.features[b.views[i][side].start:b.views[i][side].end]
}

// A Graph computes the loss of a batch and its gradient.
type Graph struct {
	// Batch is the next pass's input. It must be full.
	Batch Batch
	// Gradient adds up until a solver takes it.
	Gradient []float32

	run  func() error
	loss *squaredLoss
	cost *layer.Node
}

// NewGraph returns a graph over the given weights, which it reads and never changes.
// Its cost is the mean squared gap between the logistic of the output and the target.
func NewGraph(s Shape, weights []float32, batchSize int) (*Graph, error) {
	g := &Graph{Gradient: make([]float32, len(weights))}
	g.loss = &squaredLoss{batch: &g.Batch, outputs: make([]float32, batchSize), slopes: make([]float32, batchSize)}
	sums := layer.Apply(&transformer{&g.Batch}, Input, batchSize, 2*s.Width+materialColumns)
	first := layer.Apply(new(clippedLayer), First, batchSize, denseWidth+materialColumns, sums)
	second := layer.Apply(new(clippedLayer), Second, batchSize, denseWidth+materialColumns, first)
	g.cost = layer.Apply(g.loss, Output, 1, 1, second)
	var err error
	if g.run, err = autodiff.Compile(s.Tables(weights), s.Tables(g.Gradient), autodiff.Term{Loss: g.cost, Weight: 1}); err != nil {
		return nil, err
	}
	return g, nil
}

// Backward runs the batch forward and backward, and returns its cost.
func (g *Graph) Backward() (float32, error) {
	if len(g.Batch.targets) != len(g.loss.outputs) {
		return 0, fmt.Errorf("the batch has %d positions, not %d", len(g.Batch.targets), len(g.loss.outputs))
	}
	err := g.run()
	return g.cost.Output.Data[0], err
}

// Outputs returns the last pass's output for each position.
func (g *Graph) Outputs() []float32 { return g.loss.outputs }
