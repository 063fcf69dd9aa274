//go:build (amd64 || arm64) && !noasm

package kernel

import "unsafe"

//go:noescape
func gatherAsm(dst, table []float32, rows []uint16, scales []float32)

//go:noescape
func scatterAsm(src, table []float32, rows []uint16, scales []float32)

//go:noescape
func dotsAsm(dst, vector, table []float32, rows []uint16, group int)

//go:noescape
func adamAsm(weights, gradient, mean, variance, average []float32, rates *AdamRates)

//go:noescape
func updateAsm(sums, units, base, table []int16, removed, added []uint16)

//go:noescape
func layerAsm(dst, units []int16, layer *FixedLayer)

//go:noescape
func dotsFixedAsm(dst []float32, vector, table []int16, rows []uint16, group int, unit float32)

//go:noescape
func prefetch(p unsafe.Pointer)
