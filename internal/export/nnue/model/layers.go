package model

import (
	"math"

	"chuhe/internal/kernel"
	"chuhe/nn"
)

// Between the layers of an NNUE, a row holds clipped units and then the linear
// path's sum, padded to materialColumns. A row's gradient is that of the units
// before their clipping: whoever fills it knows which are clipped, and masks them.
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

func (l *transformer) Forward(output, table, _ nn.Table) {
	width := table.Columns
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

func (l *transformer) TableGradient(gradient, _, outputGradient nn.Table) {
	width := gradient.Columns
	for i := range outputGradient.Rows {
		row := outputGradient.Row(i)
		for side, sign := range materialSigns {
			from := row[side*width:][:width]
			from[width-1] = sign * row[2*width]
			kernel.Scatter(from, gradient.Data, l.batch.featuresOf(i, side), kernel.Ones)
			kernel.Add(gradient.Bias(), from)
		}
	}
}

func (*transformer) InputGradient(_, _, _, _ nn.Table) {}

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

func (*clippedLayer) Forward(output, table, input nn.Table) {
	for i := range output.Rows {
		in, out := input.Row(i), output.Row(i)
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

func (l *clippedLayer) TableGradient(gradient, input, outputGradient nn.Table) {
	for i := range input.Rows {
		units, slopes := l.unclipped(outputGradient.Row(i)[:gradient.Rows])
		kernel.Scatter(input.Row(i)[:gradient.Columns], gradient.Data, units, slopes)
	}
}

func (l *clippedLayer) InputGradient(gradient, table, input, outputGradient nn.Table) {
	for i := range input.Rows {
		from := outputGradient.Row(i)
		units, slopes := l.unclipped(from[:table.Rows])
		passBack(gradient.Row(i), input.Row(i), table, units, slopes, from[denseWidth])
	}
}

// passBack fills the gradient of one row of a dense layer's input.
func passBack(gradient, input []float32, table nn.Table, units []uint16, slopes []float32, material float32) {
	clear(gradient)
	kernel.Gather(gradient[:table.Columns], table.Data, units, slopes)
	maskClipped(gradient, input[:table.Columns])
	gradient[table.Columns] = material
}

// squaredLoss is the output layer and its mean loss.
type squaredLoss struct {
	batch *Batch
	mean  float32
	// Notes of the forward pass: each position's output, and the mean's gradient there.
	outputs, slopes []float32
}

func (l *squaredLoss) Forward(loss, table, input nn.Table) {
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
	l.mean = float32(sum / float64(input.Rows))
	loss.Data[0] = l.mean
}

func (l *squaredLoss) TableGradient(gradient, input, lossGradient nn.Table) {
	for i, slope := range l.slopes {
		kernel.Scatter(input.Row(i)[:denseWidth], gradient.Data, kernel.FirstRow, []float32{slope * lossGradient.Data[0]})
	}
}

func (l *squaredLoss) InputGradient(gradient, table, input, lossGradient nn.Table) {
	for i, slope := range l.slopes {
		slope *= lossGradient.Data[0]
		passBack(gradient.Row(i), input.Row(i), table, kernel.FirstRow, []float32{slope}, slope)
	}
}
