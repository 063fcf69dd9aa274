// Package kernel has the inner loops of the network. Each has a reference version in plain
// Go, and AVX-512, AVX2+FMA or NEON code that is chosen at run time; -tags noasm leaves only the Go.
//
// A sparse network is all rows of tables, so three operations on rows serve
// every layer, forward and backward. A table's row width is the length of the
// vector passed with it, a positive multiple of [Lanes]. Row numbers are not
// checked: callers keep them inside the table.
package kernel

//go:generate go run -C gen . -out ../kernel_amd64.s

import (
	"math"
	"slices"
)

// Lanes divides the length of every vector.
const Lanes = 32

// Ones scales rows that are simply added, and FirstRow lists the only row of a vector.
var (
	Ones     = slices.Repeat([]float32{1}, 1024)
	FirstRow = []uint16{0}
)

// Add adds src to dst.
func Add(dst, src []float32) { Gather(dst, src, FirstRow, Ones) }

// Gather adds scales[i] × row rows[i] to dst, for every i.
func Gather(dst, table []float32, rows []uint16, scales []float32) {
	switch scales = scales[:len(rows)]; {
	case wide:
		gatherWide(dst, table, rows, scales)
	case accelerated:
		gatherAsm(dst, table, rows, scales)
	default:
		gatherGo(dst, table, rows, scales)
	}
}

// Scatter adds scales[i] × src to row rows[i], for every i.
func Scatter(src, table []float32, rows []uint16, scales []float32) {
	switch scales = scales[:len(rows)]; {
	case wide:
		scatterWide(src, table, rows, scales)
	case accelerated:
		scatterAsm(src, table, rows, scales)
	default:
		scatterGo(src, table, rows, scales)
	}
}

// Dots sets dst[i] to vector · (the sum of the i-th group of rows).
func Dots(dst, vector, table []float32, rows []uint16, group int) {
	if accelerated {
		dotsAsm(dst, vector, table, rows[:len(dst)*group], group)
		return
	}
	dotsGo(dst, vector, table, rows, group)
}

// Activate is the first layer's activation, x(x + ½) where x is positive and otherwise 0, in
// the form that Gather takes: it lists the places and values of the units that are on. The square
// makes products of pairs of features. It may write all len(sums) elements of both lists.
func Activate(places []uint16, values, sums []float32) int {
	if accelerated {
		return activateAsm(places[:len(sums)], values[:len(sums)], sums)
	}
	return activateGo(places, values, sums)
}

// ActivationSlope is the derivative of Activate's function at a positive sum.
func ActivationSlope(sum float32) float32 { return 2*sum + 0.5 }

// Rectify sets dst to src with its negative elements made zero.
func Rectify(dst, src []float32) {
	dst = dst[:len(src)]
	for i, x := range src {
		bits := int32(math.Float32bits(x))
		dst[i] = math.Float32frombits(uint32(bits &^ (bits >> 31)))
	}
}

// Mask zeroes dst wherever rectified, an output of Rectify, is zero.
func Mask(dst, rectified []float32) {
	dst = dst[:len(rectified)]
	for i, x := range rectified {
		keep := uint32(-int32(math.Float32bits(x)) >> 31)
		dst[i] = math.Float32frombits(math.Float32bits(dst[i]) & keep)
	}
}

// AdamRates are the coefficients of one step. Assembly reads them in this order.
type AdamRates struct {
	// Floor is added to every gradient, so that the moments of rows that are
	// never used settle above the denormals, which are slow.
	Floor float32
	// Mean and Variance are 1−β₁ and 1−β₂, and Average is the same kind of rate for the averaged weights.
	Mean, Variance, Average float32
	// Step is the learning rate with the bias corrections folded in.
	Step, Epsilon float32
	// Keep is what weight decay leaves of a weight.
	Keep float32
}

// Adam makes one AdamW step, moves the averaged weights toward the new ones,
// and clears the gradient, all in one pass over memory.
func Adam(weights, gradient, mean, variance, average []float32, rates *AdamRates) {
	if n := len(weights); accelerated {
		adamAsm(weights, gradient[:n], mean[:n], variance[:n], average[:n], rates)
		return
	}
	adamGo(weights, gradient, mean, variance, average, rates)
}
