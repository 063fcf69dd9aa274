package architecture

import (
	"math"
	"slices"

	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// toFixed rounds a value to so many fraction bits, saturating.
func toFixed(value float32, fractionBits int) int16 {
	return int16(min(max(math.RoundToEven(float64(value)*float64(int(1)<<fractionBits)), math.MinInt16), math.MaxInt16))
}

func allToFixed(values []float32, fractionBits int) []int16 {
	fixed := make([]int16, len(values))
	for i, value := range values {
		fixed[i] = toFixed(value, fractionBits)
	}
	return fixed
}

// fractionBits returns as many as let a sum of so many of the weights fit in 16 bits.
// The cap leaves a 32-bit sum of their products with units a range of ±512.
func fractionBits(weights []float32, summed int) int {
	_, wholeBits := math.Frexp(float64(max(slices.Max(weights), -slices.Min(weights))) * float64(summed) * 1.001)
	return max(min(15-wholeBits, 13), 0)
}

// A fixedTable holds rows for [kernel.DotsFixed], with the unit of their products.
type fixedTable struct {
	rows []int16
	unit float32
}

func newFixedTable(t layer.Matrix, group int) fixedTable {
	bits := fractionBits(t.Data, group)
	return fixedTable{allToFixed(t.Data, bits), 1 / float32(int(1)<<(bits+kernel.UnitBits))}
}

// newFixedLayer takes a table whose last row is its bias.
func newFixedLayer(t layer.Matrix, floor int64) kernel.FixedLayer {
	bits := fractionBits(t.Data, 1)
	var biases []int32
	for _, bias := range t.Bias() {
		// Half a step makes the shift round to nearest.
		biases = append(biases, int32(toFixed(bias, bits))<<kernel.UnitBits+1<<bits/2)
	}
	return kernel.NewFixedLayer(allToFixed(t.Data[:len(t.Data)-t.Columns], bits), biases, int64(bits), floor)
}
