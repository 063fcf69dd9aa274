// Package safetensors reads and writes Chuhe's tensor files: the safetensors
// format, whose metadata also holds a kind, a version and a checksum.
package safetensors

import (
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
)

const (
	metadataKey    = "__metadata__"
	checksumKey    = "crc32c"
	maxHeaderBytes = 1 << 20
)

// The two ways in which a file that exists cannot be read.
var (
	ErrDamaged = errors.New("damaged")
	ErrNewer   = errors.New("from a newer version of Chuhe")
)

// Damagedf returns an ErrDamaged with its cause.
func Damagedf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// A Format is one kind of file, at the newest version that this program knows.
type Format struct {
	Name    string
	Version int
	// Editable lists the tensors in the order in which they are written, for a kind of file that other programs
	// may save again. Such a file may have them in any order, and may lack the checksum.
	Editable func(metadata map[string]string) []string
}

// A Tensor is a named array in row-major order.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
	// Compact stores it as 16-bit counts of FixedUnit, if that loses nothing.
	Compact bool
}

// FixedUnit is what 1 stands for in a tensor of 16-bit integers.
const FixedUnit = 1.0 / 1024

type tensorInfo struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// checksum covers the metadata too, since a wrong counter there is damage as well.
func checksum(metadata map[string]string, body ...[]byte) string {
	hash := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key != checksumKey {
			_, _ = fmt.Fprintf(hash, "%s=%s\n", key, metadata[key])
		}
	}
	for _, part := range body {
		_, _ = hash.Write(part)
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}

// Finite reports whether no value is infinite or NaN.
func Finite(values []float32) bool {
	const exponent = 0x7F800000
	return !slices.ContainsFunc(values, func(x float32) bool { return math.Float32bits(x)&exponent == exponent })
}
