//go:build !noasm

package fastmath

import "golang.org/x/sys/cpu"

var accelerated = cpu.X86.HasAVX2

//go:noescape
func softmaxAsm(logits []float32, scale float32)
