package kernel

import "math"

func changesGo(removed, added, old, now []uint16) (n int) {
	for i, element := range now {
		removed[n], added[n] = old[i], element
		if old[i] != element {
			n++
		}
	}
	return n
}

func updateGo(sums, units, base, table []int16, removed, added []uint16) {
	copy(sums, base)
	for _, r := range removed {
		for i, w := range row(table, r, len(sums)) {
			sums[i] -= w
		}
	}
	for _, r := range added {
		for i, w := range row(table, r, len(sums)) {
			sums[i] += w
		}
	}
	const shift = 2*SumBits - UnitBits
	for i, sum := range sums {
		x := int32(min(max(sum, 0), maxSum))
		units[i] = int16((x*(x+1<<(SumBits-1)) + 1<<(shift-1)) >> shift)
	}
}

func denseGo(dst, units []int16, l *FixedLayer) {
	for start, weights := 0, l.Weights; start < len(dst); start += Lanes {
		totals := [Lanes]int32(l.Bias[start:])
		for u := 0; u < len(units); u, weights = u+2, weights[2*Lanes:] {
			first, second, pairs := int32(units[u]), int32(units[u+1]), (*[2 * Lanes]int16)(weights)
			for i := range totals {
				totals[i] += first*int32(pairs[2*i]) + second*int32(pairs[2*i+1])
			}
		}
		for i, total := range totals {
			dst[start+i] = int16(min(max(int64(total>>l.Shift), l.Floor), math.MaxInt16))
		}
	}
}

func dotsFixedGo(dst []float32, vector, table []int16, rows []uint16, group int, unit float32) {
	for n := range dst {
		var total int32
		for start := 0; start < len(vector); start += Lanes {
			var sums [Lanes]int16
			for _, r := range rows[n*group:][:group] {
				for i, w := range (*[Lanes]int16)(row(table, r, len(vector))[start:]) {
					sums[i] += w
				}
			}
			for i, sum := range sums {
				total += int32(sum) * int32(vector[start+i])
			}
		}
		dst[n] = float32(total) * unit
	}
}
