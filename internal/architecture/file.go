package architecture

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"chuhe/internal/store/safetensors"
)

// MaxWeight is the most that 16 bits hold, and far above any trained weight. Below it, no output overflows.
const MaxWeight = math.MaxInt16

// InRange reports whether every weight is a number within ±MaxWeight.
func InRange(weights []float32) bool {
	return !slices.ContainsFunc(weights, func(w float32) bool { return math.Float32bits(w)<<1 > math.Float32bits(MaxWeight)<<1 })
}

// A size is a number in a file's metadata, from 1 to max.
type size struct {
	key   string
	value *int
	max   int
}

func (s *Spec) sizes() []size {
	const maxRows = math.MaxUint16
	return []size{
		{"inputs", &s.Encoding.Inputs, maxRows},
		{"move_inputs", &s.Encoding.MoveInputs, maxRows},
		{"features_per_move", &s.Encoding.PerMove, 64},
		{"symmetries", &s.Encoding.Symmetries, 64},
		{"hidden", &s.Hidden, maxWidth},
		{"value", &s.Value, maxWidth},
		{"policy", &s.Policy, maxWidth},
	}
}

// Metadata returns the spec as networks and checkpoints state it.
func (s Spec) Metadata() map[string]string {
	metadata := map[string]string{"architecture": s.Architecture().Name(), "game": s.Game, "encoding": s.Encoding.Name}
	for _, size := range s.sizes() {
		metadata[size.key] = strconv.Itoa(*size.value)
	}
	return metadata
}

// kindOf returns -1 for an architecture that is unknown.
func kindOf(metadata map[string]string) int {
	return slices.IndexFunc(architectures, func(of func(Spec) Architecture) bool { return of(Spec{}).Name() == metadata["architecture"] })
}

// TableNames lists the tables of the architecture that a file's metadata names, if it is known.
func TableNames(metadata map[string]string) (names []string) {
	if kind := kindOf(metadata); kind >= 0 {
		for _, t := range (Spec{kind: kind}).Architecture().Tables() {
			names = append(names, t.Name)
		}
	}
	return names
}

// ReadSpec returns the spec that a file states.
func ReadSpec(file *safetensors.File) (s Spec, err error) {
	s.Game, s.Encoding.Name = file.Metadata["game"], file.Metadata["encoding"]
	if s.kind = kindOf(file.Metadata); s.kind < 0 {
		return Spec{}, fmt.Errorf("%w: its architecture %.40q is unknown, so upgrade", safetensors.ErrNewer, file.Metadata["architecture"])
	}
	for _, size := range s.sizes() {
		if *size.value, err = file.Int(size.key); err != nil {
			return s, err
		}
		if *size.value < 1 || *size.value > size.max {
			return s, safetensors.Damagedf("its %s is %d, outside 1 to %d", size.key, *size.value, size.max)
		}
	}
	return s, nil
}

// Tensors divides values into a tensor for each table, whose name follows the prefix.
func (s Spec) Tensors(prefix string, values []float32) (tensors []safetensors.Tensor) {
	for _, t := range s.Divide(values) {
		tensors = append(tensors, safetensors.Tensor{Name: prefix + t.Name, Shape: []int{t.Rows, t.Columns}, Data: t.Data})
	}
	return tensors
}
