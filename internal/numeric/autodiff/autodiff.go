// Package autodiff turns a graph of fused layers into a Gorgonia graph, which gives its gradient.
package autodiff

import (
	"errors"
	"fmt"
	"reflect"

	"gorgonia.org/gorgonia"

	"chuhe/internal/numeric/layer"
)

// A Term is a part of the cost: a node whose output is a single number, and its factor.
type Term struct {
	Loss   *layer.Node
	Weight float32
}

// Compile returns a function that runs the nodes forward, and then adds the
// gradient of the sum of the terms to gradients, which has a matrix for each table.
func Compile(tables, gradients []layer.Matrix, terms ...Term) (run func() error, err error) {
	b := builder{graph: gorgonia.NewGraph(), tables: tables, gradients: gradients, ops: map[*layer.Node]*layerOp{}}
	if err := b.differentiate(terms); err != nil {
		return nil, fmt.Errorf("building the training graph: %w", err)
	}
	machine := gorgonia.NewTapeMachine(b.graph)
	// RunAll hands every pass to another system thread, which idles a busy machine's
	// cores for 6% of the time. Run does not, but its argument is not exported.
	program := reflect.ValueOf(machine.Prog()).Elem().FieldByName("instructions")
	if !program.IsValid() {
		return nil, errors.New("building the training graph: this version of Gorgonia is not supported")
	}
	instructions := []reflect.Value{reflect.NewAt(program.Type(), program.Addr().UnsafePointer()).Elem()}
	runFragment := reflect.ValueOf(machine.Run)
	return func() error {
		machine.Reset()
		if err, failed := runFragment.Call(instructions)[0].Interface().(error); failed {
			return fmt.Errorf("running the training graph: %w", err)
		}
		return nil
	}, nil
}

type builder struct {
	graph             *gorgonia.ExprGraph
	tables, gradients []layer.Matrix
	parameters        gorgonia.Nodes
	ops               map[*layer.Node]*layerOp
}

func (b *builder) differentiate(terms []Term) error {
	var losses gorgonia.Nodes
	for _, term := range terms {
		op, err := b.add(term.Loss)
		if err != nil {
			return err
		}
		loss, err := gorgonia.Mul(op.node, gorgonia.NewConstant(term.Weight))
		if err != nil {
			return err
		}
		losses = append(losses, loss)
	}
	cost, err := gorgonia.ReduceAdd(losses)
	if err == nil {
		_, err = gorgonia.Grad(cost, b.parameters...)
	}
	return err
}

// add puts a node in the graph, after its inputs, unless it is there already.
func (b *builder) add(n *layer.Node) (op *layerOp, err error) {
	if op = b.ops[n]; op != nil {
		return op, nil
	}
	table := b.tables[n.Table]
	parameter := gorgonia.NodeFromAny(b.graph, valueOf(table), gorgonia.WithName(table.Name))
	op = newLayerOp(n, table, b.gradients[n.Table])
	op.arguments = gorgonia.Nodes{parameter}
	for _, input := range n.Inputs {
		from, err := b.add(input)
		if err != nil {
			return nil, err
		}
		op.connect(from)
	}
	b.ops[n], b.parameters = op, append(b.parameters, parameter)
	op.node, err = gorgonia.ApplyOp(op, op.arguments...)
	return op, err
}
