package model

import (
	"math"

	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// Between the layers of an NNUE, a row holds clipped units and then the linear
// path's sum, padded to materialColumns. A row's gradient is that of the units
// before their clipping: the layer that reads them masks those that are clipped.
const materialColumns = 16

// Floats from 0 up are ordered like their bits, which compare without a branch.
const bitsOfOne = 0x3F800000

func clip(units []float32) {
	for i, x := range units {
		units[i] = math.Float32frombits(uint32(min(max(int32(math.Float32bits(x)), 0), bitsOfOne)))
	}
}

// maskClipped zeroes the gradient of the units that are 0 or 1.
func maskClipped(gradient, units []float32) {
	gradient = gradient[:len(units)]
	for i, x := range units {
		bits := int32(math.Float32bits(x))
		keep := uint32(-bits & (bits - bitsOfOne) >> 31)
		gradient[i] = math.Float32frombits(math.Float32bits(gradient[i]) & keep)
	}
}

// transformer sums and clips the rows of each side's features.
type transformer struct{ batch *Batch }

var materialSigns = [2]float32{MaterialGain, -MaterialGain}

func (l *transformer) Forward(x layer.Operands) {
	output, table, width := x.Output, x.Table, x.Table.Columns
	for i := range output.Rows {
		out := output.Row(i)
		out[2*width] = 0
		for side, sign := range materialSigns {
			sums := out[side*width:][:width]
			copy(sums, table.Bias())
			kernel.Gather(sums, table.Data, l.batch.featuresOf(i, side), kernel.Ones)
			out[2*width] += sign * sums[width-1]
			clip(sums)
			sums[width-1] = 1
		}
	}
}

func (l *transformer) Backward(_, gradient layer.Operands) {
	width := gradient.Table.Columns
	for i := range gradient.Output.Rows {
		row := gradient.Output.Row(i)
		for side, sign := range materialSigns {
			from := row[side*width:][:width]
			from[width-1] = sign * row[2*width]
			kernel.Scatter(from, gradient.Table.Data, l.batch.featuresOf(i, side), kernel.Ones)
			kernel.Add(gradient.Table.Bias(), from)
		}
	}
}

// clippedLayer is a dense layer whose table has a row for each unit.
type clippedLayer struct {
	units  [denseWidth]uint16
	slopes [denseWidth]float32
}

var everyUnit = func() (units [denseWidth]uint16) {
	for i := range units {
		units[i] = uint16(i)
	}
	return units
}()

func (*clippedLayer) Forward(x layer.Operands) {
	table := x.Table
	for i := range x.Output.Rows {
		in, out := x.Inputs[0].Row(i), x.Output.Row(i)
		kernel.Dots(out[:table.Rows], in[:table.Columns], table.Data, everyUnit[:], 1)
		clip(out[:table.Rows])
		out[denseWidth-1], out[denseWidth] = 1, in[table.Columns]
	}
}

// unclipped lists the units that have a gradient, so that the others' rows are skipped.
func (l *clippedLayer) unclipped(gradient []float32) ([]uint16, []float32) {
	n := 0
	for unit, slope := range gradient {
		l.units[n], l.slopes[n] = uint16(unit), slope
		n += int(-(math.Float32bits(slope) &^ (1 << 31)) >> 31)
	}
	return l.units[:n], l.slopes[:n]
}

func (l *clippedLayer) Backward(x, gradient layer.Operands) {
	table, input := x.Table, x.Inputs[0]
	for i := range input.Rows {
		units, slopes := l.unclipped(gradient.Output.Row(i)[:table.Rows])
		kernel.Scatter(input.Row(i)[:table.Columns], gradient.Table.Data, units, slopes)
	}
	for i := range input.Rows {
		from := gradient.Output.Row(i)
		units, slopes := l.unclipped(from[:table.Rows])
		passBack(gradient.Inputs[0].Row(i), input.Row(i), table, units, slopes, from[denseWidth])
	}
}

// passBack fills the gradient of one row of a dense layer's input.
func passBack(gradient, input []float32, table layer.Matrix, units []uint16, slopes []float32, material float32) {
	kernel.Gather(gradient[:table.Columns], table.Data, units, slopes)
	maskClipped(gradient, input[:table.Columns])
	gradient[table.Columns] = material
}

// squaredLoss is the output layer and its mean loss.
type squaredLoss struct {
	batch *Batch
	// The forward pass saves each position's output, and the gradient of the mean loss there.
	outputs, slopes []float32
}

func (l *squaredLoss) Forward(x layer.Operands) {
	table, input := x.Table, x.Inputs[0]
	var sum float64
	for i, target := range l.batch.targets {
		in := input.Row(i)
		kernel.Dots(l.outputs[i:i+1], in[:denseWidth], table.Data, kernel.FirstRow, 1)
		l.outputs[i] += in[denseWidth]
		// The limit keeps denormals out of the gradient.
		p := 1 / (1 + math.Exp(min(max(-float64(l.outputs[i]), -15), 15)))
		gap := p - float64(target)
		sum += gap * gap
		l.slopes[i] = float32(2 * gap * p * (1 - p) / float64(input.Rows))
	}
	x.Output.Data[0] = float32(sum / float64(input.Rows))
}

func (l *squaredLoss) Backward(x, gradient layer.Operands) {
	for i, slope := range l.slopes {
		slopes, in := []float32{slope * gradient.Output.Data[0]}, x.Inputs[0].Row(i)
		kernel.Scatter(in[:denseWidth], gradient.Table.Data, kernel.FirstRow, slopes)
		passBack(gradient.Inputs[0].Row(i), in, x.Table, kernel.FirstRow, slopes, slopes[0])
	}
}
