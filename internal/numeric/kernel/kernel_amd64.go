//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// Name says which kernels are in use.
var Name = func() string {
	switch {
	case wide:
		return "avx512"
	case accelerated:
		return "avx2"
	}
	return "go"
}()

var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasPOPCNT

// wide says that most kernels use AVX-512. The processors that lack VBMI2 slow their clock for it.
var wide = accelerated && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VNNI && cpu.X86.HasAVX512VBMI2

//go:noescape
func activateAsm(places []uint16, values, src []float32) int

//go:noescape
func changesAsm(removed, added, old, now []uint16) int

//go:noescape
func updateWide(sums, units, base, table []int16, removed, added []uint16)

//go:noescape
func layerWide(dst, units []int16, layer *FixedLayer)

//go:noescape
func dotsFixedWide(dst []float32, vector, table []int16, rows []uint16, group int, unit float32)

//go:noescape
func gatherWide(dst, table []float32, rows []uint16, scales []float32)

//go:noescape
func scatterWide(src, table []float32, rows []uint16, scales []float32)
