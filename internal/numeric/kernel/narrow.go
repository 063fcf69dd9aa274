//go:build !amd64 || noasm

package kernel

const wide = false

// These are never called; they let the dispatching code compile.

func updateWide(_, _, _, _ []int16, _, _ []uint16)                      {}
func layerWide(_, _ []int16, _ *FixedLayer)                             {}
func dotsFixedWide([]float32, []int16, []int16, []uint16, int, float32) {}
func gatherWide(_, _ []float32, _ []uint16, _ []float32)                {}
func scatterWide(_, _ []float32, _ []uint16, _ []float32)               {}
