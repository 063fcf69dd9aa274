package autodiff

import (
	"hash"
	"hash/fnv"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"chuhe/internal/numeric/layer"
)

// A bufferOp is a Gorgonia op whose result is always in the same memory. The stock
// ops would allocate megabytes a step.
type bufferOp struct {
	name string
	// result is a *tensor.Dense or a *gorgonia.F32, which run fills.
	result    gorgonia.Value
	run       func(arguments []gorgonia.Value)
	arguments gorgonia.Nodes
}

// valueOf returns a Gorgonia value that shares a matrix's memory. One of a single element is a scalar.
func valueOf(m layer.Matrix) gorgonia.Value {
	if len(m.Data) == 1 {
		return (*gorgonia.F32)(&m.Data[0])
	}
	return tensor.New(tensor.WithShape(m.Rows, m.Columns), tensor.WithBacking(m.Data))
}

func applyBufferOp(name string, result layer.Matrix, run func([]gorgonia.Value), arguments ...*gorgonia.Node) (*gorgonia.Node, error) {
	return gorgonia.ApplyOp(&bufferOp{name, valueOf(result), run, arguments}, arguments...)
}

func (op *bufferOp) Do(arguments ...gorgonia.Value) (gorgonia.Value, error) {
	op.run(arguments)
	if scalar, ok := op.result.(*gorgonia.F32); ok {
		return new(*scalar), nil // Gorgonia's arithmetic may overwrite it.
	}
	return op.result, nil
}

func (op *bufferOp) Type() hm.Type {
	var types []hm.Type
	for _, argument := range op.arguments {
		types = append(types, argument.Type())
	}
	return hm.NewFnType(append(types, gorgonia.TypeOf(op.result))...)
}

func (op *bufferOp) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return op.result.Shape().Clone(), nil
}

func (op *bufferOp) Arity() int            { return len(op.arguments) }
func (op *bufferOp) ReturnsPtr() bool      { return false }
func (op *bufferOp) CallsExtern() bool     { return false }
func (op *bufferOp) OverwritesInput() int  { return -1 }
func (op *bufferOp) String() string        { return op.name }
func (op *bufferOp) WriteHash(h hash.Hash) { _, _ = h.Write([]byte(op.name)) }

func (op *bufferOp) Hashcode() uint32 {
	h := fnv.New32a()
	op.WriteHash(h)
	return h.Sum32()
}

// A layerOp is a layer's forward op, which Gorgonia can differentiate. Its
// arguments are the layer's table and then its inputs.
//
// The layers that read one output all add to one gradient in place. Only the first
// of them reports it to Gorgonia, which would otherwise sum a matrix from each.
type layerOp struct {
	bufferOp
	node        *gorgonia.Node
	layer       layer.Layer
	x, gradient layer.Operands
	inputs      []*layerOp
	// reports says, for each argument, whether Gorgonia gets its gradient from this op.
	reports []bool
	isRead  bool
	// readers are the backward ops that add to gradient.Output.
	readers gorgonia.Nodes
}

func newLayerOp(n *layer.Node, table, tableGradient layer.Matrix) *layerOp {
	op := &layerOp{
		layer: n.Layer, reports: []bool{true},
		x:        layer.Operands{Table: table, Output: n.Output},
		gradient: layer.Operands{Table: tableGradient, Output: layer.Zeros(n.Output.Rows, n.Output.Columns)},
	}
	op.bufferOp = bufferOp{name: table.Name, result: valueOf(n.Output), run: op.forward}
	return op
}

// connect makes another layer's output the next input.
func (op *layerOp) connect(from *layerOp) {
	op.inputs, op.arguments = append(op.inputs, from), append(op.arguments, from.node)
	op.x.Inputs, op.gradient.Inputs = append(op.x.Inputs, from.x.Output), append(op.gradient.Inputs, from.gradient.Output)
	op.reports, from.isRead = append(op.reports, !from.isRead), true
}

func (op *layerOp) forward([]gorgonia.Value) {
	op.layer.Forward(op.x)
	clear(op.gradient.Output.Data)
}

func (op *layerOp) backward(arguments []gorgonia.Value) {
	if !op.isRead {
		// This is a loss, whose gradient Gorgonia has computed.
		op.gradient.Output.Data[0] = float32(*arguments[0].(*gorgonia.F32))
	}
	op.layer.Backward(op.x, op.gradient)
}

func (op *layerOp) DiffWRT(int) []bool { return op.reports }

// SymDiff makes the backward op, whose result is the table's gradient, and an op
// that passes on each input's. The backward op's arguments order it after the
// forward pass and after every reader of the output.
func (op *layerOp) SymDiff(_ gorgonia.Nodes, output, outputGradient *gorgonia.Node) (gorgonia.Nodes, error) {
	backward, err := applyBufferOp("∂"+op.name, op.gradient.Table, op.backward, append(gorgonia.Nodes{outputGradient, output}, op.readers...)...)
	if err != nil {
		return nil, err
	}
	gradients := gorgonia.Nodes{backward}
	for _, from := range op.inputs {
		gradient, err := applyBufferOp("∂"+op.name+"/∂"+from.name, from.gradient.Output, func([]gorgonia.Value) {}, backward)
		if err != nil {
			return nil, err
		}
		gradients, from.readers = append(gradients, gradient), append(from.readers, backward)
	}
	return gradients, nil
}
