package kernel

import "math"

func row[T any](table []T, index uint16, width int) []T {
	return table[int(index)*width:][:width]
}

func gatherGo(dst, table []float32, rows []uint16, scales []float32) {
	for n, r := range rows {
		addScaled(dst, row(table, r, len(dst)), scales[n])
	}
}

func scatterGo(src, table []float32, rows []uint16, scales []float32) {
	for n, r := range rows {
		addScaled(row(table, r, len(src)), src, scales[n])
	}
}

func addScaled(dst, src []float32, scale float32) {
	src = src[:len(dst)]
	for i := range dst {
		dst[i] += scale * src[i]
	}
}

func dotsGo(dst, vector, table []float32, rows []uint16, group int) {
	for n := range dst {
		var even, odd float32
		for _, r := range rows[n*group:][:group] {
			weights := row(table, r, len(vector))
			for i := 1; i < len(weights); i += 2 {
				even += weights[i-1] * vector[i-1]
				odd += weights[i] * vector[i]
			}
		}
		dst[n] = even + odd
	}
}

func activateGo(places []uint16, values, src []float32) int {
	n := 0
	for i, x := range src {
		places[n], values[n] = uint16(i), x*(x+0.5)
		// The signs are unpredictable, so count without a branch.
		bits := int32(math.Float32bits(x))
		n += int(uint32(-bits&^bits) >> 31)
	}
	return n
}

func adamGo(weights, gradient, mean, variance, average []float32, rates *AdamRates) {
	for i := range weights {
		g := gradient[i] + rates.Floor
		gradient[i] = 0
		mean[i] += rates.Mean * (g - mean[i])
		variance[i] += rates.Variance * (g*g - variance[i])
		weights[i] = rates.Keep*weights[i] - rates.Step*mean[i]/(float32(math.Sqrt(float64(variance[i])))+rates.Epsilon)
		average[i] += rates.Average * (weights[i] - average[i])
	}
}
