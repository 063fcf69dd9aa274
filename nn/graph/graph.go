// Package graph trains an [nn.Network]: a Gorgonia graph of four fused sparse
// ops gives the gradient, and a fused AdamW solver applies it. A program that
// only plays need not import it.
package graph

import (
	"fmt"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"chuhe/internal/autodiff"
	"chuhe/nn"
)

// Losses are mean cross-entropies over a batch, in nats.
type Losses struct{ Value, Policy float32 }

// A Graph computes the loss of a batch and its gradient. Several graphs may
// share one set of weights, a thread each.
type Graph struct {
	// Batch is the next pass's input. It must be full.
	Batch Batch

	tables   nn.Tables
	gradient []float32
	// usedRows marks, for each table, the rows that have a gradient.
	usedRows [len(nn.Tables{})][]bool
	size     int
	run      func() error
	value    *valueLoss
	policy   *policyLoss
}

// New returns a graph over the given weights, which it reads and never changes.
// Its cost is valueWeight × the value loss + the policy loss.
func New(a nn.Architecture, weights []float32, batchSize int, valueWeight float32) (*Graph, error) {
	g := &Graph{gradient: make([]float32, len(weights)), size: batchSize}
	g.Batch.perMove = a.Encoding.PerMove
	tables, gradients := a.Tables(weights), a.Tables(g.gradient)
	g.tables = tables
	for t, table := range tables {
		g.usedRows[t] = make([]bool, table.Rows)
	}
	b := autodiff.NewBuilder(tables[:], gradients[:])
	g.value, g.policy = newValueLoss(&g.Batch, a.Shape, batchSize), &policyLoss{batch: &g.Batch, shape: a.Shape}

	sums := b.Apply(&inputLayer{&g.Batch}, nn.InputTable, tensor.Shape{batchSize, a.Hidden})
	heads := b.Apply(newHiddenLayer(a.Shape), nn.HiddenTable, tensor.Shape{batchSize, headsWidth(a.Shape)}, sums)
	value := b.Apply(g.value, nn.ValueTable, tensor.ScalarShape(), heads)
	policy := b.Apply(g.policy, nn.PolicyTable, tensor.ScalarShape(), heads)
	weighted := b.Build(func() (*gorgonia.Node, error) { return gorgonia.Mul(value, gorgonia.NewConstant(valueWeight)) })
	cost := b.Build(func() (*gorgonia.Node, error) { return gorgonia.Add(weighted, policy) })
	var err error
	if g.run, err = b.Compile(cost); err != nil {
		return nil, err
	}
	return g, nil
}

// Backward runs the batch forward and backward. The gradient adds up until a solver takes it.
func (g *Graph) Backward() (Losses, error) {
	if g.Batch.len() != g.size {
		return Losses{}, fmt.Errorf("the batch has %d positions, not %d", g.Batch.len(), g.size)
	}
	if err := g.run(); err != nil {
		return Losses{}, fmt.Errorf("running the training graph: %w", err)
	}
	g.markUsedRows()
	return Losses{g.value.mean, g.policy.mean}, nil
}

func (g *Graph) markUsedRows() {
	inputs, moves := g.usedRows[nn.InputTable], g.usedRows[nn.PolicyTable]
	for _, feature := range g.Batch.features {
		inputs[feature] = true
	}
	inputs[len(inputs)-1] = true // the bias
	for _, feature := range g.Batch.moveFeatures {
		moves[feature] = true
	}
	for _, dense := range [][]bool{g.usedRows[nn.HiddenTable], g.usedRows[nn.ValueTable]} {
		for row := range dense {
			dense[row] = true
		}
	}
}
