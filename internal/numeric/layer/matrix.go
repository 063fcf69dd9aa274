package layer

import "math/rand/v2"

// A Matrix is in row-major order.
type Matrix struct {
	Name          string
	Rows, Columns int
	Data          []float32
}

// Zeros returns a new matrix.
func Zeros(rows, columns int) Matrix {
	return Matrix{Rows: rows, Columns: columns, Data: make([]float32, rows*columns)}
}

// Row returns one row.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Columns:][:m.Columns] }

// Bias returns the last row.
func (m Matrix) Bias() []float32 { return m.Row(m.Rows - 1) }

// Size counts the elements that the matrices have room for.
func Size(matrices []Matrix) (n int) {
	for _, m := range matrices {
		n += m.Rows * m.Columns
	}
	return n
}

// Divide gives each matrix the next part of values as its data, and returns the matrices.
func Divide(matrices []Matrix, values []float32) []Matrix {
	for i, m := range matrices {
		n := m.Rows * m.Columns
		matrices[i].Data, values = values[:n:n], values[n:]
	}
	return matrices
}

// Randomize fills each matrix from a normal distribution with its own standard deviation.
func Randomize(matrices []Matrix, random *rand.Rand, deviations ...float64) {
	for i, m := range matrices {
		for j := range m.Data {
			m.Data[j] = float32(random.NormFloat64() * deviations[i])
		}
	}
}
