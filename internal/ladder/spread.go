package ladder

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// spread picks at most limit of the ascending generations, evenly on a
// logarithmic scale, and always the first and the last.
//
// The scale is marked like a ruler, and the first generation past a long mark
// comes before the first past a short one. The marks never move, so most of
// the choice stays the same as a run grows.
func spread(generations []int, limit int) []int {
	if len(generations) <= max(limit, 2) {
		return generations
	}
	last := len(generations) - 1
	place := func(generation int) uint64 { return uint64(math.Log2(float64(generation+1)) * (1 << 32)) }
	mark := map[int]int{generations[0]: math.MaxInt, generations[last]: math.MaxInt}
	for i := 1; i < last; i++ {
		mark[generations[i]] = bits.Len64(place(generations[i-1]) ^ place(generations[i]))
	}
	chosen := slices.SortedStableFunc(slices.Values(generations), func(a, b int) int { return cmp.Compare(mark[b], mark[a]) })
	return slices.Sorted(slices.Values(chosen[:max(limit, 2)]))
}
