//go:build !noasm

package fastmath

import "math"

const accelerated = true

// softmaxConstants are those of Exp and softmaxGo, in the order that the assembly loads them.
var softmaxConstants = [12]float32{-60, math.Log2E, 3 << 22, math.Ln2, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1 << 23}

//go:noescape
func softmaxAsm(logits []float32, scale float32)
