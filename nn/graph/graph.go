// Package graph trains an [nn.Network]: a Gorgonia graph of four fused sparse
// ops gives the gradient, and a fused AdamW solver applies it. A program that
// only plays need not import it.
package graph

import (
	"fmt"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"chuhe/nn"
)

// Losses are mean cross-entropies over a batch, in nats.
type Losses struct{ Value, Policy float32 }

// A Graph computes the loss of a batch and its gradient. Several graphs may
// share one set of weights, a thread each.
type Graph struct {
	// Batch is the next pass's input. It must be full.
	Batch Batch

	gradient []float32
	size     int
	machine  gorgonia.VM
	value    *valueLoss
	policy   *policyLoss
}

// New returns a graph over the given weights, which it reads and never changes.
// Its cost is valueWeight × the value loss + the policy loss.
func New(a nn.Architecture, weights []float32, batchSize int, valueWeight float32) (*Graph, error) {
	g := &Graph{gradient: make([]float32, len(weights)), size: batchSize}
	g.Batch.perMove = a.Encoding.PerMove
	expressions := gorgonia.NewGraph()
	var parameters gorgonia.Nodes
	for _, t := range a.Tables(weights) {
		parameters = append(parameters, gorgonia.NewMatrix(expressions, tensor.Float32, gorgonia.WithName(t.Name),
			gorgonia.WithShape(t.Rows, t.Columns), gorgonia.WithValue(matrix(t))))
	}
	gradients := a.Tables(g.gradient)

	// Each step is skipped once one has failed.
	var err error
	build := func(node func() (*gorgonia.Node, error)) (n *gorgonia.Node) {
		if err == nil {
			n, err = node()
		}
		return n
	}
	apply := func(l layer, table int, output tensor.Shape, input ...*gorgonia.Node) *gorgonia.Node {
		return build(func() (*gorgonia.Node, error) {
			op := newLayerOp(l, gradients[table], output, input)
			return gorgonia.ApplyOp(op, append(gorgonia.Nodes{parameters[table]}, input...)...)
		})
	}
	g.value, g.policy = newValueLoss(&g.Batch, a.Shape, batchSize), &policyLoss{batch: &g.Batch, shape: a.Shape}

	sums := apply(&inputLayer{&g.Batch}, nn.InputTable, tensor.Shape{batchSize, a.Hidden})
	heads := apply(newHiddenLayer(a.Shape), nn.HiddenTable, tensor.Shape{batchSize, headsWidth(a.Shape)}, sums)
	value := apply(g.value, nn.ValueTable, tensor.ScalarShape(), heads)
	policy := apply(g.policy, nn.PolicyTable, tensor.ScalarShape(), heads)
	weighted := build(func() (*gorgonia.Node, error) { return gorgonia.Mul(value, gorgonia.NewConstant(valueWeight)) })
	cost := build(func() (*gorgonia.Node, error) { return gorgonia.Add(weighted, policy) })
	if err == nil {
		_, err = gorgonia.Grad(cost, parameters...)
	}
	if err != nil {
		return nil, fmt.Errorf("building the training graph: %w", err)
	}
	g.machine = gorgonia.NewTapeMachine(expressions)
	return g, nil
}

func matrix(t nn.Table) *tensor.Dense {
	return tensor.New(tensor.WithShape(t.Rows, t.Columns), tensor.WithBacking(t.Data))
}

// Backward runs the batch forward and backward. The gradient adds up until a solver takes it.
func (g *Graph) Backward() (Losses, error) {
	if g.Batch.len() != g.size {
		return Losses{}, fmt.Errorf("the batch has %d positions, not %d", g.Batch.len(), g.size)
	}
	g.machine.Reset()
	if err := g.machine.RunAll(); err != nil {
		return Losses{}, fmt.Errorf("running the training graph: %w", err)
	}
	return Losses{g.value.mean, g.policy.mean}, nil
}
