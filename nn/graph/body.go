package graph

import (
	"chuhe/internal/kernel"
	"chuhe/nn"
)

// inputLayer sums the rows of each position's features.
type inputLayer struct{ batch *Batch }

func (l *inputLayer) Forward(sums, table, _ nn.Table) {
	for i := range sums.Rows {
		copy(sums.Row(i), table.Bias())
		kernel.Gather(sums.Row(i), table.Data, l.batch.featuresOf(i), kernel.Ones)
	}
}

func (l *inputLayer) TableGradient(gradient, _, sumsGradient nn.Table) {
	for i := range sumsGradient.Rows {
		kernel.Scatter(sumsGradient.Row(i), gradient.Data, l.batch.featuresOf(i), kernel.Ones)
		kernel.Add(gradient.Bias(), sumsGradient.Row(i))
	}
}

// InputGradient has nothing to do: features are not learned.
func (*inputLayer) InputGradient(_, _, _, _ nn.Table) {}

// headsWidth is the length of a row of the hidden layer's output: the value
// part, the policy part, and the sums that bypass the layer, padded to keep rows aligned.
func headsWidth(s nn.Shape) int { return s.Value + s.Policy + 16 }

// hiddenLayer is the activation and a dense layer, which skips the rows of the units that are off.
type hiddenLayer struct {
	shape  nn.Shape
	active []uint16
	values []float32
}

func newHiddenLayer(shape nn.Shape) *hiddenLayer {
	return &hiddenLayer{shape, make([]uint16, shape.Hidden), make([]float32, shape.Hidden)}
}

func (l *hiddenLayer) activate(sums []float32) ([]uint16, []float32) {
	n := kernel.Activate(l.active, l.values, sums)
	return l.active[:n], l.values[:n]
}

func (l *hiddenLayer) Forward(heads, table, sums nn.Table) {
	for i := range heads.Rows {
		out := heads.Row(i)
		active, values := l.activate(sums.Row(i))
		copy(out, table.Bias())
		kernel.Gather(out[:table.Columns], table.Data, active, values)
		out[l.shape.Value-1], out[table.Columns-1] = 1, 1
		copy(out[table.Columns:], sums.Row(i)[:nn.Outcomes])
	}
}

// The losses give the two constant units no gradient, so the next two need not mask them.

func (l *hiddenLayer) TableGradient(gradient, sums, headsGradient nn.Table) {
	for i := range sums.Rows {
		active, values := l.activate(sums.Row(i))
		from := headsGradient.Row(i)[:gradient.Columns]
		kernel.Scatter(from, gradient.Data, active, values)
		kernel.Add(gradient.Bias(), from)
	}
}

func (l *hiddenLayer) InputGradient(gradient, table, sums, headsGradient nn.Table) {
	clear(gradient.Data)
	for i := range sums.Rows {
		active, dots := l.activate(sums.Row(i))
		from, in, out := headsGradient.Row(i), sums.Row(i), gradient.Row(i)
		kernel.Dots(dots, from[:table.Columns], table.Data, active, 1)
		for k, unit := range active {
			out[unit] = dots[k] * kernel.ActivationSlope(in[unit])
		}
		for k := range nn.Outcomes {
			out[k] += from[table.Columns+k]
		}
	}
}
