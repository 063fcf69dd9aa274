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

func layerGo(dst, units []int16, l *FixedLayer) {
	for start := 0; start < len(dst); start += Lanes {
		totals, strip := [Lanes]int32(l.bias[start:]), l.rows[start*len(units):]
		for u, unit := range units {
			if unit == 0 {
				continue
			}
			for i, weight := range (*[Lanes]int16)(strip[u*Lanes:]) {
				totals[i] += int32(unit) * int32(weight)
			}
		}
		for i, total := range totals {
			dst[start+i] = int16(min(max(int64(total>>l.shift), l.floor), math.MaxInt16))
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
