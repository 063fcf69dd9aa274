//go:build !(amd64 || arm64) || noasm

package kernel

import "unsafe"

// Name says which kernels are in use.
const Name = "go"

const accelerated = false

// These are never called; they let the dispatching code compile.

func gatherAsm([]float32, []float32, []uint16, []float32)              {}
func scatterAsm([]float32, []float32, []uint16, []float32)             {}
func dotsAsm(_, _, _ []float32, _ []uint16, _ int)                     {}
func activateAsm([]uint16, []float32, []float32) int                   { return 0 }
func adamAsm(_, _, _, _, _ []float32, _ *AdamRates)                    {}
func changesAsm(_, _, _, _ []uint16) int                               { return 0 }
func updateAsm(_, _, _, _ []int16, _, _ []uint16)                      {}
func layerAsm(_, _ []int16, _ *FixedLayer)                             {}
func dotsFixedAsm([]float32, []int16, []int16, []uint16, int, float32) {}

func prefetch(unsafe.Pointer) {}
