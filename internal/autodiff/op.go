package autodiff

import (
	"hash"
	"hash/fnv"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"chuhe/nn"
)

// A Layer is one table's arithmetic over a whole batch. Matrices have a row for
// each position; the first layer's input has no rows.
type Layer interface {
	Forward(output, table, input nn.Table)
	// TableGradient adds to gradient.
	TableGradient(gradient, input, outputGradient nn.Table)
	// InputGradient fills gradient.
	InputGradient(gradient, table, input, outputGradient nn.Table)
}

// A kernelOp is a Gorgonia op that writes to a buffer of its own. The stock ops
// would allocate megabytes a step.
type kernelOp struct {
	name   string
	inputs []tensor.Shape
	output tensor.Shape
	buffer nn.Table
	value  *tensor.Dense
	run    func(output nn.Table, inputs []nn.Table)
}

func newKernelOp(name string, inputs []tensor.Shape, output tensor.Shape, buffer []float32, run func(nn.Table, []nn.Table)) *kernelOp {
	op := &kernelOp{name: name, inputs: inputs, output: output, run: run, buffer: nn.Table{Rows: 1, Columns: 1, Data: make([]float32, 1)}}
	if !output.IsScalar() {
		if buffer == nil {
			buffer = make([]float32, output.TotalSize())
		}
		op.buffer = nn.Table{Rows: output[0], Columns: output[1], Data: buffer}
		op.value = matrix(op.buffer)
	}
	return op
}

func (op *kernelOp) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	inputs := make([]nn.Table, len(values))
	for i, v := range values {
		if shape := v.Shape(); shape.IsScalar() {
			inputs[i] = nn.Table{Rows: 1, Columns: 1, Data: []float32{v.Data().(float32)}}
		} else {
			inputs[i] = nn.Table{Rows: shape[0], Columns: shape[1], Data: v.Data().([]float32)}
		}
	}
	op.run(op.buffer, inputs)
	if op.output.IsScalar() {
		return gorgonia.NewF32(op.buffer.Data[0]), nil
	}
	return op.value, nil
}

func typeOf(shape tensor.Shape) hm.Type {
	if shape.IsScalar() {
		return tensor.Float32
	}
	return gorgonia.TensorType{Dims: 2, Of: tensor.Float32}
}

func (op *kernelOp) Type() hm.Type {
	var types []hm.Type
	for _, shape := range op.inputs {
		types = append(types, typeOf(shape))
	}
	return hm.NewFnType(append(types, typeOf(op.output))...)
}

func (op *kernelOp) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return op.output.Clone(), nil
}

func (op *kernelOp) Arity() int            { return len(op.inputs) }
func (op *kernelOp) ReturnsPtr() bool      { return false }
func (op *kernelOp) CallsExtern() bool     { return false }
func (op *kernelOp) OverwritesInput() int  { return -1 }
func (op *kernelOp) String() string        { return op.name }
func (op *kernelOp) WriteHash(h hash.Hash) { _, _ = h.Write([]byte(op.name)) }

func (op *kernelOp) Hashcode() uint32 {
	h := fnv.New32a()
	op.WriteHash(h)
	return h.Sum32()
}

// A layerOp is a layer's forward op, which Gorgonia can differentiate. Its
// inputs are the layer's table and, but for the first layer, a matrix.
type layerOp struct {
	*kernelOp
	layer    Layer
	gradient nn.Table
}

func newLayerOp(l Layer, gradient nn.Table, output tensor.Shape, input gorgonia.Nodes) *layerOp {
	inputs := []tensor.Shape{{gradient.Rows, gradient.Columns}}
	for _, n := range input {
		inputs = append(inputs, n.Shape())
	}
	forward := func(output nn.Table, in []nn.Table) { l.Forward(output, in[0], optional(in[1:])) }
	return &layerOp{newKernelOp(gradient.Name, inputs, output, nil, forward), l, gradient}
}

func optional(tables []nn.Table) nn.Table {
	if len(tables) == 0 {
		return nn.Table{}
	}
	return tables[0]
}

func (op *layerOp) DiffWRT(inputs int) []bool { return []bool{true, true}[:inputs] }

// SymDiff makes a gradient op for each input. Each takes the output, its
// gradient, and the layer's inputs. The output is there to order the op after
// the forward pass, whose notes it reads.
func (op *layerOp) SymDiff(inputs gorgonia.Nodes, output, outputGradient *gorgonia.Node) (gorgonia.Nodes, error) {
	shapes := append([]tensor.Shape{op.output, op.output}, op.inputs...)
	ops := []*kernelOp{newKernelOp("∂"+op.name+"/∂table", shapes, op.inputs[0], op.gradient.Data, func(out nn.Table, in []nn.Table) {
		op.layer.TableGradient(out, optional(in[3:]), in[1])
	})}
	if len(inputs) > 1 {
		ops = append(ops, newKernelOp("∂"+op.name+"/∂input", shapes, op.inputs[1], nil, func(out nn.Table, in []nn.Table) {
			op.layer.InputGradient(out, in[2], in[3], in[1])
		}))
	}
	gradients := make(gorgonia.Nodes, len(ops))
	for i, gradientOp := range ops {
		var err error
		if gradients[i], err = gorgonia.ApplyOp(gradientOp, append(gorgonia.Nodes{output, outputGradient}, inputs...)...); err != nil {
			return nil, err
		}
	}
	return gradients, nil
}

func matrix(t nn.Table) *tensor.Dense {
	return tensor.New(tensor.WithShape(t.Rows, t.Columns), tensor.WithBacking(t.Data))
}
