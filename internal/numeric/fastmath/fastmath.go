// Package fastmath has the float32 exponential and logarithm that softmax needs,
// several times faster than those of package math.
package fastmath

import "math"

// Exp returns eˣ for x ≤ 0, to a relative error of 1e-5. Below −60 it returns
// e⁻⁶⁰, so that no denormal arises.
func Exp(x float32) float32 {
	if x < -60 {
		x = -60
	}
	// Adding 1.5×2²³ rounds to a whole power of two, left in the low bits.
	const rounder = 3 << 22
	// The conversions stop a compiler from fusing steps, which would change the last bit.
	y := float32(x * math.Log2E)
	rounded := y + rounder
	r := (y - (rounded - rounder)) * math.Ln2
	series := 1 + float32(r*(1+float32(r*(1./2+float32(r*(1./6+float32(r*(1./24+float32(r*(1./120))))))))))
	return math.Float32frombits(math.Float32bits(series) + math.Float32bits(rounded)<<23)
}

// Log returns the natural logarithm of a positive x, to an absolute error of 1e-5.
func Log(x float32) float32 {
	// Split x into a power of two and a factor between √½ and √2.
	const rootHalf = 0x3F3504F3
	shifted := math.Float32bits(x) - rootHalf
	factor := math.Float32frombits(shifted&(1<<23-1) + rootHalf)
	z := (factor - 1) / (factor + 1)
	return float32(int32(shifted)>>23)*math.Ln2 + z*(2+z*z*(2./3+z*z*(2./5)))
}
