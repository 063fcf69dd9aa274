// Package nnue makes xiangqi networks for Fairy-Stockfish: it trains one from a
// run, writes its file, and evaluates it as that engine does (HalfKAv2).
package nnue

import (
	"chuhe/game/xiangqi"
)

// MaxWidth is the number of sums that the file has for each side.
const MaxWidth = 512

const (
	buckets     = 8
	firstUnits  = 16
	secondUnits = 32

	// unitOne is a clipped unit's 1, and weightShift the bits of a hidden weight's fraction.
	unitOne     = 127
	weightShift = 6
	// outputScale divides the output into the engine's units.
	outputScale = 16
)

// UnitsPerPawn divides a score into the pawns that the engine prints.
const UnitsPerPawn = 208

// A Network is the integers of a file.
type Network struct {
	Description string

	bias     [MaxWidth]int16
	weights  [features][MaxWidth]int16
	material [features][buckets]int32
	stacks   [buckets]stack
}

// A stack is the layers for one range of piece counts, in the file's layout.
type stack struct {
	Hash       uint32
	FirstBias  [firstUnits]int32
	First      [firstUnits][2 * MaxWidth]int8
	SecondBias [secondUnits]int32
	// Second's rows are padded with zeros.
	Second     [secondUnits][2 * firstUnits]int8
	OutputBias int32
	Output     [secondUnits]int8
}

// Evaluate returns the mover's score in the engine's units, before its search scales it.
func (n *Network) Evaluate(p *xiangqi.Position) int {
	mover := moversView(p)
	bucket := (mover.count - 1) / (maxPieces / buckets)
	var units [2 * MaxWidth]int32
	var material [2]int32
	for side, v := range []view{mover, mover.opponents()} {
		sums := n.bias
		for _, piece := range v.pieces[:v.count] {
			feature := v.king()*placements + int(piece)
			for i, w := range &n.weights[feature] {
				sums[i] += w
			}
			material[side] += n.material[feature][bucket]
		}
		for i, sum := range sums {
			units[side*MaxWidth+i] = clip(int32(sum))
		}
	}
	s := &n.stacks[bucket]
	var first [firstUnits]int32
	for i := range first {
		first[i] = clip((s.FirstBias[i] + dot(units[:], s.First[i][:])) >> weightShift)
	}
	var second [secondUnits]int32
	for i := range second {
		second[i] = clip((s.SecondBias[i] + dot(first[:], s.Second[i][:])) >> weightShift)
	}
	return int(((material[0]-material[1])/2 + s.OutputBias + dot(second[:], s.Output[:])) / outputScale)
}

func clip(x int32) int32 { return min(max(x, 0), unitOne) }

func dot(units []int32, weights []int8) (sum int32) {
	for i, x := range units {
		sum += x * int32(weights[i])
	}
	return sum
}
