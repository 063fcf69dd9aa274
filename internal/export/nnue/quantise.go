package nnue

import (
	"math"

	"chuhe/internal/export"
	"chuhe/internal/export/nnue/model"
	"chuhe/internal/numeric/layer"
)

// hiddenScale is what a trained weight of a hidden layer is multiplied by in the file.
const hiddenScale = 1 << weightShift

// sumScale is the same factor for the trained output, which is half the log-odds: see soften.
func sumScale(scale export.Scale) float64 { return 2 * float64(scale) * outputScale }

// limitWeights keeps the dense layers within what a byte of the file can hold.
func limitWeights(tables []layer.Matrix, scale export.Scale) {
	for i, factor := range []float32{hiddenScale, hiddenScale, float32(sumScale(scale) / unitOne)} {
		weights, limit := tables[model.First+i].Data, math.MaxInt8/factor
		for j, w := range weights {
			weights[j] = min(max(w, -limit), limit)
		}
	}
}

func scaled(weight float32, scale, limit float64) float64 {
	return min(max(math.Round(float64(weight)*scale), -limit), limit)
}

// quantise returns the network that trained weights describe. Every bucket gets
// the same layers, and sums beyond the trained width stay zero.
func quantise(tables []layer.Matrix, scale export.Scale) *Network {
	n := new(Network)
	// The engine halves the difference of the two sides' material.
	n.setTransformer(tables[model.Input], 2*model.MaterialGain*sumScale(scale))
	s := stack{Hash: stackHash}
	first, second := tables[model.First], tables[model.Second]
	// Half a step makes the engine's shift round to the nearest.
	const rounding = hiddenScale / 2
	for i := range first.Rows {
		row, width := first.Row(i), first.Columns/2
		s.FirstBias[i] = rounding + quantiseRow(s.First[i][:], row[:width], hiddenScale) +
			quantiseRow(s.First[i][MaxWidth:], row[width:], hiddenScale)
	}
	for i := range second.Rows {
		s.SecondBias[i] = rounding + quantiseRow(s.Second[i][:firstUnits], second.Row(i), hiddenScale)
	}
	s.OutputBias = quantiseRow(s.Output[:], tables[model.Output].Data, sumScale(scale)/unitOne)
	for i := range n.stacks {
		n.stacks[i] = s
	}
	return n
}

// quantiseRow fills dst as far as both reach, and returns the row's last weight as a bias.
func quantiseRow(dst []int8, row []float32, scale float64) (bias int32) {
	last := len(row) - 1
	for i, w := range row[:min(last, len(dst))] {
		dst[i] = int8(scaled(w, scale, math.MaxInt8))
	}
	return int32(scaled(row[last], scale*unitOne, math.MaxInt32))
}

func (n *Network) setTransformer(input layer.Matrix, materialScale float64) {
	// No board can overflow the engine's sums with weights this small.
	const maxWeight, maxMaterial = math.MaxInt16 / (maxPieces + 1), math.MaxInt32 / (4 * maxPieces)
	last := input.Columns - 1
	for i, w := range input.Bias()[:last] {
		n.bias[i] = int16(scaled(w, unitOne, maxWeight))
	}
	var rows []uint16
	sums := make([]float32, input.Columns)
	for feature := range features {
		clear(sums)
		rows = appendRows(rows[:0], feature/placements, placement(feature%placements))
		for _, row := range rows {
			for i, w := range input.Row(int(row)) {
				sums[i] += w
			}
		}
		for i, w := range sums[:last] {
			n.weights[feature][i] = int16(scaled(w, unitOne, maxWeight))
		}
		for bucket := range buckets {
			n.material[feature][bucket] = int32(scaled(sums[last], materialScale, maxMaterial))
		}
	}
}
