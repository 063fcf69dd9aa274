// Package graph trains a network: a Gorgonia graph of fused sparse
// ops gives the gradient, and a fused AdamW solver applies it. A program that
// only plays need not import it.
package graph

import (
	"fmt"

	"chuhe/internal/architecture"
	"chuhe/internal/numeric/autodiff"
	"chuhe/internal/numeric/layer"
)

// Losses are mean cross-entropies over a batch, in nats.
type Losses struct{ Value, Policy float32 }

// A Graph computes the loss of a batch and its gradient. Several graphs may
// share one set of weights, a thread each.
type Graph struct {
	// Batch is the next pass's input. It must be full.
	Batch architecture.Batch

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
func New(spec architecture.Spec, weights []float32, batchSize int, valueWeight float32) (*Graph, error) {
	g := &Graph{architecture: spec.Architecture(), tables: spec.Divide(weights), gradient: make([]float32, len(weights)), size: batchSize}
	g.Batch.PerMove = spec.Encoding.PerMove
	for _, table := range g.tables {
		g.usedRows = append(g.usedRows, make([]bool, table.Rows))
	}
	g.value, g.policy = g.architecture.Graph(&g.Batch, batchSize)
	cost := []autodiff.Term{{Loss: g.value, Weight: valueWeight}, {Loss: g.policy, Weight: 1}}
	var err error
	if g.run, err = autodiff.Compile(g.tables, spec.Divide(g.gradient), cost...); err != nil {
		return nil, err
	}
	return g, nil
}

// Backward runs the batch forward and backward. The gradient adds up until a solver takes it.
func (g *Graph) Backward() (Losses, error) {
	if n := g.Batch.Len(); n != g.size {
		return Losses{}, fmt.Errorf("the batch has %d positions, not %d", n, g.size)
	}
	if err := g.run(); err != nil {
		return Losses{}, err
	}
	g.architecture.MarkUsedRows(&g.Batch, g.usedRows)
	return Losses{g.value.Output.Data[0], g.policy.Output.Data[0]}, nil
}
