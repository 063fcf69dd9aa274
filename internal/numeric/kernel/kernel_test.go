package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const tableRows = 50

type sampler struct{ *rand.Rand }

// fenced returns n random values, unaligned, with more on either side; and a copy of them all.
func (s sampler) fenced(n int) (inner, whole, referenceInner, referenceWhole []float32) {
	whole = make([]float32, n+34)
	for i := range whole {
		whole[i] = float32(s.NormFloat64())
	}
	referenceWhole = slices.Clone(whole)
	return whole[17:][:n], whole, referenceWhole[17:][:n], referenceWhole
}

func (s sampler) floats(n int) []float32 {
	values, _, _, _ := s.fenced(n)
	return values
}

func (s sampler) rows(n int) []uint16 {
	rows := make([]uint16, n)
	for i := range rows {
		rows[i] = uint16(s.IntN(tableRows))
	}
	return rows
}

func agree(t *testing.T, got, want []float32) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= 1e-4*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s kernel: element %d of %d is %v, want the Go version's %v", Name, i, len(want), got[i], want[i])
		}
	}
}

func eachSize(t *testing.T, test func(s sampler, width, n int)) {
	t.Helper()
	if !accelerated {
		t.Skip("only the Go versions are in use")
	}
	s := sampler{rand.New(rand.NewPCG(3, 4))}
	for _, width := range []int{32, 64, 96, 128, 224, 480, 512} {
		for _, n := range []int{0, 1, 3, 81} {
			test(s, width, n)
		}
	}
}

func TestGather(t *testing.T) {
	eachSize(t, func(s sampler, width, n int) {
		table, rows, scales := s.floats(tableRows*width), s.rows(n), s.floats(n)
		for _, gather := range forms(gatherAsm, gatherWide) {
			dst, got, reference, want := s.fenced(width)
			gather(dst, table, rows, scales)
			gatherGo(reference, table, rows, scales)
			agree(t, got, want)
		}
	})
}

func TestScatter(t *testing.T) {
	eachSize(t, func(s sampler, width, n int) {
		src, rows, scales := s.floats(width), s.rows(n), s.floats(n)
		for _, scatter := range forms(scatterAsm, scatterWide) {
			table, got, reference, want := s.fenced(tableRows * width)
			scatter(src, table, rows, scales)
			scatterGo(src, reference, rows, scales)
			agree(t, got, want)
		}
	})
}

func TestDots(t *testing.T) {
	eachSize(t, func(s sampler, width, n int) {
		for _, group := range []int{1, 4, 5} {
			vector, table, rows := s.floats(width), s.floats(tableRows*width), s.rows(n*group)
			dst, got, reference, want := s.fenced(n)
			Dots(dst, vector, table, rows, group)
			dotsGo(reference, vector, table, rows, group)
			agree(t, got, want)
		}
	})
}

func TestActivate(t *testing.T) {
	s := sampler{rand.New(rand.NewPCG(5, 6))}
	for _, width := range []int{32, 96, 512} {
		src := s.floats(width)
		src[3], src[4] = 0, float32(math.Copysign(0, -1))
		var wantPlaces []uint16
		var wantValues []float32
		for i, x := range src {
			if x > 0 {
				wantPlaces, wantValues = append(wantPlaces, uint16(i)), append(wantValues, x*(x+0.5))
			}
		}
		for _, activate := range []func([]uint16, []float32, []float32) int{Activate, activateGo} {
			places, values := make([]uint16, width), make([]float32, width)
			n := activate(places, values, src)
			if !slices.Equal(places[:n], wantPlaces) || !slices.Equal(values[:n], wantValues) {
				t.Errorf("got %v, want %v", places[:n], wantPlaces)
			}
		}
	}
}

func TestAdam(t *testing.T) {
	rates := AdamRates{Floor: 0.01, Mean: 0.1, Variance: 0.2, Average: 0.3, Step: 0.4, Epsilon: 0.05, Keep: 0.9}
	eachSize(t, func(s sampler, width, _ int) {
		var inner, got, reference, want [5][]float32
		for i := range inner {
			inner[i], got[i], reference[i], want[i] = s.fenced(width)
		}
		for i, v := range inner[3] {
			inner[3][i], reference[3][i] = v*v, v*v
		}
		Adam(inner[0], inner[1], inner[2], inner[3], inner[4], &rates)
		adamGo(reference[0], reference[1], reference[2], reference[3], reference[4], &rates)
		for i := range got {
			agree(t, got[i], want[i])
		}
	})
}
