package architecture

import (
	"math/rand/v2"
	"slices"
	"testing"

	"chuhe/internal/numeric/layer"
)

type withExtraTable struct{ quadratic }

func (withExtraTable) Name() string { return "extra-1" }

func (e withExtraTable) Tables() []layer.Matrix {
	return slices.Insert(e.quadratic.Tables(), policyTable, layer.Matrix{Name: "extra", Rows: 2, Columns: e.Value})
}

func (withExtraTable) Randomize([]layer.Matrix, *rand.Rand) {}

// AddExtraTable makes an architecture with one more table the newest, for the length of a test.
func AddExtraTable(t *testing.T) {
	t.Helper()
	released := architectures
	architectures = append(slices.Clip(released), func(s Spec) Architecture { return withExtraTable{quadratic{s}} })
	t.Cleanup(func() { architectures = released })
}
