package kernel

import (
	"math"
	"slices"
	"testing"
)

// shorts returns n values within ±limit, unaligned.
func (s sampler) shorts(n, limit int) []int16 {
	values := make([]int16, n+3)
	for i := range values {
		values[i] = int16(s.IntN(2*limit+1) - limit)
	}
	return values[3:]
}

// forms returns the assembly versions of a kernel that this processor can run.
func forms[F any](narrow, wideForm F) map[string]F {
	if wide {
		return map[string]F{"narrow": narrow, "wide": wideForm}
	}
	return map[string]F{"narrow": narrow}
}

func same[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %v, want the Go version's %v", what, got, want)
	}
}

func TestChanges(t *testing.T) {
	eachSize(t, func(s sampler, width, n int) {
		old := s.rows(width)
		now := slices.Clone(old)
		for range n * width / 32 {
			now[s.IntN(width)] = uint16(s.IntN(1 << 16))
		}
		var lists [4][]uint16
		for i := range lists {
			lists[i] = make([]uint16, width)
		}
		got, want := Changes(lists[0], lists[1], old, now), changesGo(lists[2], lists[3], old, now)
		same(t, "removed", lists[0][:got], lists[2][:want])
		same(t, "added", lists[1][:got], lists[3][:want])
	})
}

func TestUpdate(t *testing.T) {
	eachSize(t, func(s sampler, width, n int) {
		// 81 such rows often wrap around.
		table, base, removed, added := s.shorts(tableRows*width, 4000), s.shorts(width, 9000), s.rows(n/2), s.rows(n)
		for name, update := range forms(updateAsm, updateWide) {
			sums, units := s.shorts(width+Lanes, 9), s.shorts(width+Lanes, 9)
			wantSums, wantUnits := slices.Clone(sums), slices.Clone(units)
			update(sums[:width], units[:width], base, table, removed, added)
			updateGo(wantSums[:width], wantUnits[:width], base, table, removed, added)
			same(t, name+" sums", sums, wantSums)
			same(t, name+" units", units, wantUnits)
		}
	})
}

func TestFixedLayer(t *testing.T) {
	check := func(s sampler, width, n int) {
		outputs := Lanes * (1 + n%3)
		var bias []int32
		for _, b := range s.shorts(outputs, 30_000) {
			bias = append(bias, int32(b)<<UnitBits)
		}
		layer := NewFixedLayer(s.shorts(width*outputs, 3000), bias, int64(7+n%7), int64(n%2)*math.MinInt16)
		for zeroFifths := range 6 {
			units := s.shorts(width, 2000)
			for i := range units {
				if s.IntN(5) < zeroFifths {
					units[i] = 0
				}
			}
			for name, apply := range forms(layerAsm, layerWide) {
				got := s.shorts(outputs+Lanes, 9)
				want := slices.Clone(got)
				apply(got[:outputs], units, &layer)
				layerGo(want[:outputs], units, &layer)
				same(t, name, got, want)
			}
		}
	}
	eachSize(t, func(s sampler, width, n int) {
		if check(s, width, n); width == Lanes {
			check(s, MaxInputs, n)
		}
	})
}

func TestDotsFixed(t *testing.T) {
	eachSize(t, func(s sampler, width, n int) {
		for _, group := range []int{1, 5, 6, 13} {
			table, vector, rows := s.shorts(tableRows*width, 2000), s.shorts(width, 2000), s.rows(n*group)
			for name, dots := range forms(dotsFixedAsm, dotsFixedWide) {
				dst, got, reference, want := s.fenced(n)
				dots(dst, vector, table, rows, group, 0.125)
				dotsFixedGo(reference, vector, table, rows, group, 0.125)
				same(t, name, got, want)
			}
		}
	})
}
