//go:build !noasm

package kernel

// Name says which kernels are in use.
const Name = "neon"

// Every arm64 processor has NEON.
const accelerated = true

// NEON has no instruction that gathers signs into a mask, so the Go version is used.
func activateAsm(places []uint16, values, src []float32) int {
	return activateGo(places, values, src)
}

func changesAsm(removed, added, old, now []uint16) int { return changesGo(removed, added, old, now) }
