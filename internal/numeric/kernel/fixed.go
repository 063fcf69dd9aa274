package kernel

import (
	"slices"
	"unsafe"
)

// These kernels evaluate a network in 16-bit integers. Every form of one gives the same bits.
// Sums wrap around, so that adding a row and taking it away again always cancel.

const (
	// SumBits is the number of fraction bits of the first layer's sums.
	SumBits = 10
	// UnitBits is that of every later value.
	UnitBits = 9
	// maxSum is the most that Update activates: with a half added, four times it still fits.
	maxSum = 1<<13 - 1<<(SumBits-1) - 1
)

// Changes lists the places at which two lists differ, as the elements removed from old and
// those added in now, and counts them. The lists' one length is a multiple of [Lanes].
func Changes(removed, added, old, now []uint16) int {
	if n := len(now); accelerated {
		return changesAsm(removed[:n], added[:n], old[:n], now)
	}
	return changesGo(removed, added, old, now)
}

// Update sets sums to base, plus the added rows, less the removed rows, which are no
// more in number. It sets units to the activation of the sums, as [Activate] defines it.
func Update(sums, units, base, table []int16, removed, added []uint16) {
	units, base, _ = units[:len(sums)], base[:len(sums)], added[:len(removed)]
	switch {
	case wide:
		updateWide(sums, units, base, table, removed, added)
	case accelerated:
		updateAsm(sums, units, base, table, removed, added)
	default:
		updateGo(sums, units, base, table, removed, added)
	}
}

// MaxInputs is the most that a FixedLayer takes.
const MaxInputs = 4096

// A FixedLayer is a fully connected layer. Assembly reads its fields in this order.
type FixedLayer struct {
	// rows has, for each strip of [Lanes] outputs, a row of weights for each input. So a kernel can skip an input of zero, as three in five are.
	rows         []int16
	bias         []int32
	shift, floor int64
}

// NewFixedLayer takes a row of weights for each input. They have shift fraction bits, and floor is the least output.
func NewFixedLayer(weights []int16, bias []int32, shift, floor int64) FixedLayer {
	l := FixedLayer{bias: bias, shift: shift, floor: floor}
	for strip := 0; strip < len(bias); strip += Lanes {
		for row := range slices.Chunk(weights, len(bias)) {
			l.rows = append(l.rows, row[strip:][:Lanes]...)
		}
	}
	return l
}

// Apply sets dst to the layer's output, saturating.
func (l *FixedLayer) Apply(dst, units []int16) {
	dst, _ = dst[:len(l.bias)], l.rows[len(l.bias)*len(units)-1]
	switch fits := len(units) <= MaxInputs; {
	case wide && fits:
		layerWide(dst, units, l)
	case accelerated && fits:
		layerAsm(dst, units, l)
	default:
		layerGo(dst, units, l)
	}
}

// DotsFixed sets dst[i] to unit × vector · (the sum of the i-th group of rows).
func DotsFixed(dst []float32, vector, table []int16, rows []uint16, group int, unit float32) {
	switch rows = rows[:len(dst)*group]; {
	case wide:
		dotsFixedWide(dst, vector, table, rows, group, unit)
	case accelerated:
		dotsFixedAsm(dst, vector, table, rows, group, unit)
	default:
		dotsFixedGo(dst, vector, table, rows, group, unit)
	}
}

// Prefetch starts to bring the cache line at p near the processor.
func Prefetch[T any](p *T) { prefetch(unsafe.Pointer(p)) }
