// Package autodiff joins fused layers, each with its own gradient, into a Gorgonia graph.
package autodiff

import (
	"errors"
	"fmt"
	"reflect"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"chuhe/nn"
)

// A Builder joins layers into a Gorgonia graph. Each step is skipped once one has failed.
type Builder struct {
	expressions *gorgonia.ExprGraph
	parameters  gorgonia.Nodes
	gradients   []nn.Table
	err         error
}

// NewBuilder begins a graph over the tables. Each pass adds to their gradients.
func NewBuilder(tables, gradients []nn.Table) *Builder {
	b := &Builder{expressions: gorgonia.NewGraph(), gradients: gradients}
	for _, t := range tables {
		b.parameters = append(b.parameters, gorgonia.NewMatrix(b.expressions, tensor.Float32, gorgonia.WithName(t.Name),
			gorgonia.WithShape(t.Rows, t.Columns), gorgonia.WithValue(matrix(t))))
	}
	return b
}

// Build adds a node of Gorgonia's own.
func (b *Builder) Build(node func() (*gorgonia.Node, error)) (n *gorgonia.Node) {
	if b.err == nil {
		n, b.err = node()
	}
	return n
}

// Apply adds the layer that owns one of the tables.
func (b *Builder) Apply(l Layer, table int, output tensor.Shape, input ...*gorgonia.Node) *gorgonia.Node {
	return b.Build(func() (*gorgonia.Node, error) {
		op := newLayerOp(l, b.gradients[table], output, input)
		return gorgonia.ApplyOp(op, append(gorgonia.Nodes{b.parameters[table]}, input...)...)
	})
}

// Compile returns a function that computes the cost and its gradient.
func (b *Builder) Compile(cost *gorgonia.Node) (run func() error, err error) {
	if b.err == nil {
		_, b.err = gorgonia.Grad(cost, b.parameters...)
	}
	if b.err != nil {
		return nil, fmt.Errorf("building the training graph: %w", b.err)
	}
	machine := gorgonia.NewTapeMachine(b.expressions)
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
		err, _ := runFragment.Call(instructions)[0].Interface().(error)
		return err
	}, nil
}
