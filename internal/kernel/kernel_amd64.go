//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// Name says which kernels are in use.
var Name = map[bool]string{true: "avx2", false: "go"}[accelerated]

var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasPOPCNT

//go:noescape
func activateAsm(places []uint16, values, src []float32) int
