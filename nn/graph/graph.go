// Package graph trains an [nn.Network]: a Gorgonia graph of fused sparse
// ops gives the gradient, and a fused AdamW solver applies it. A program that
// only plays need not import it.
package graph

import (
	"fmt"

	"chuhe/internal/architecture"
	"chuhe/internal/numeric/autodiff"
	"chuhe/internal/numeric/layer"
	"chuhe/nn"
)

// A Batch is positions with their targets.
type Batch struct{ batch architecture.Batch }

// Reset empties the batch.
func (b *Batch) Reset() { b.batch.Reset() }

// Add copies in a position. policy has a probability for each move. outcome has
// the chances to win, draw and lose, or is all zero to teach the policy alone.
func (b *Batch) Add(features, moveFeatures []uint16, policy []float32, outcome [nn.Outcomes]float32) {
	b.batch.Add(features, moveFeatures, policy, outcome)
}

// Losses are mean cross-entropies over a batch, in nats.
type Losses struct{ Value, Policy float32 }

// A Graph computes the loss of a batch and its gradient. Several graphs may
// share one set of weights, a thread each.
type Graph struct {
	// Batch is the next pass's input. It must be full.
	Batch Batch

	architecture architecture.Architecture
	tables       []layer.Matrix
	gradient     []float32
	// usedRows marks, for each table, the rows that have a gradient.
	usedRows      [][]bool
	size          int
	run           func() error
	value, policy *layer.Node
}

// New returns a graph over the given weights, which it reads and never changes.
// Its cost is valueWeight × the value loss + the policy loss.
func New(a nn.Architecture, weights []float32, batchSize int, valueWeight float32) (*Graph, error) {
	spec := architecture.Spec{Game: a.Game, Encoding: a.Encoding, Widths: architecture.Widths(a.Shape)}
	g := &Graph{architecture: spec.Architecture(), tables: spec.Divide(weights), gradient: make([]float32, len(weights)), size: batchSize}
	g.Batch.batch.PerMove = a.Encoding.PerMove
	for _, table := range g.tables {
		g.usedRows = append(g.usedRows, make([]bool, table.Rows))
	}
	g.value, g.policy = g.architecture.Graph(&g.Batch.batch, batchSize)
	cost := []autodiff.Term{{Loss: g.value, Weight: valueWeight}, {Loss: g.policy, Weight: 1}}
	var err error
	if g.run, err = autodiff.Compile(g.tables, spec.Divide(g.gradient), cost...); err != nil {
		return nil, err
	}
	return g, nil
}

// Backward runs the batch forward and backward. The gradient adds up until a solver takes it.
func (g *Graph) Backward() (Losses, error) {
	if n := g.Batch.batch.Len(); n != g.size {
		return Losses{}, fmt.Errorf("the batch has %d positions, not %d", n, g.size)
	}
	if err := g.run(); err != nil {
		return Losses{}, err
	}
	g.architecture.MarkUsedRows(&g.Batch.batch, g.usedRows)
	return Losses{g.value.Output.Data[0], g.policy.Output.Data[0]}, nil
}
