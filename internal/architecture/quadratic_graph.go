package architecture

import (
	"slices"

	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

func (q quadratic) Graph(batch *Batch, size int) (value, policy *layer.Node) {
	hidden := &hiddenLayer{q.Value, make([]uint16, q.Hidden), make([]float32, q.Hidden)}
	valueHead := &valueLoss{batch, layer.Zeros(size, q.Value), layer.Zeros(size, Outcomes)}
	policyHead := &policyLoss{batch: batch, firstColumn: q.Value, scaled: make([]float32, q.Policy)}

	sums := layer.Apply(&inputLayer{batch: batch}, inputTable, size, q.Hidden)
	heads := layer.Apply(hidden, hiddenTable, size, q.Value+q.Policy, sums)
	return layer.Apply(valueHead, valueTable, 1, 1, heads, sums), layer.Apply(policyHead, policyTable, 1, 1, heads)
}

func (quadratic) MarkUsedRows(batch *Batch, used [][]bool) {
	inputs, moves := used[inputTable], used[policyTable]
	for _, feature := range batch.features {
		inputs[feature] = true
	}
	inputs[len(inputs)-1] = true // the bias
	for _, feature := range batch.moveFeatures {
		moves[feature] = true
	}
	for _, dense := range [][]bool{used[hiddenTable], used[valueTable]} {
		for row := range dense {
			dense[row] = true
		}
	}
}

// inputLayer sums the rows of each position's features.
type inputLayer struct {
	batch *Batch
	index featureIndex
}

func (l *inputLayer) Forward(x layer.Operands) {
	for i := range x.Output.Rows {
		copy(x.Output.Row(i), x.Table.Bias())
		kernel.Gather(x.Output.Row(i), x.Table.Data, l.batch.featuresOf(i), kernel.Ones)
	}
}

// Backward goes feature by feature, so that it visits each row of the large table once.
func (l *inputLayer) Backward(_, gradient layer.Operands) {
	l.index.fill(l.batch, gradient.Table.Rows)
	for feature := range gradient.Table.Rows {
		for positions := range slices.Chunk(l.index.positionsOf(feature), len(kernel.Ones)) {
			kernel.Gather(gradient.Table.Row(feature), gradient.Output.Data, positions, kernel.Ones)
		}
	}
	for i := range gradient.Output.Rows {
		kernel.Add(gradient.Table.Bias(), gradient.Output.Row(i))
	}
}

// hiddenLayer is the activation and a dense layer, which skips the rows of the units that are off.
// A row of its output is the value part and then the policy part.
type hiddenLayer struct {
	valueWidth int
	active     []uint16
	values     []float32
}

func (l *hiddenLayer) activate(sums []float32) ([]uint16, []float32) {
	n := kernel.Activate(l.active, l.values, sums)
	return l.active[:n], l.values[:n]
}

func (l *hiddenLayer) Forward(x layer.Operands) {
	for i := range x.Output.Rows {
		out := x.Output.Row(i)
		active, values := l.activate(x.Inputs[0].Row(i))
		copy(out, x.Table.Bias())
		kernel.Gather(out, x.Table.Data, active, values)
		out[l.valueWidth-1], out[len(out)-1] = 1, 1
	}
}

// Backward need not mask the two constant units, since the losses give them no gradient.
// It walks the batch twice, so that one table at a time is in the processor's cache.
func (l *hiddenLayer) Backward(x, gradient layer.Operands) {
	sums := x.Inputs[0]
	for i := range sums.Rows {
		active, values := l.activate(sums.Row(i))
		kernel.Scatter(gradient.Output.Row(i), gradient.Table.Data, active, values)
		kernel.Add(gradient.Table.Bias(), gradient.Output.Row(i))
	}
	for i := range sums.Rows {
		in, out := sums.Row(i), gradient.Inputs[0].Row(i)
		active, dots := l.activate(in)
		kernel.Dots(dots, gradient.Output.Row(i), x.Table.Data, active, 1)
		for k, unit := range active {
			// The conversion forbids a fused multiply-add, which would round differently.
			out[unit] += float32(dots[k] * kernel.ActivationSlope(in[unit]))
		}
	}
}
