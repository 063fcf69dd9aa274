package architecture

import (
	"math"
	"math/rand/v2"

	"chuhe/internal/numeric/fastmath"
	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// quadratic is the architecture whose formulas package nn documents. The first
// three sums of its first layer, which go straight to the value, are the bypass.
type quadratic struct{ Spec }

const (
	inputTable = iota
	hiddenTable
	valueTable
	policyTable
)

var outcomeRows = []uint16{0, 1, 2}

func (quadratic) Name() string { return "quadratic-1" }

func (q quadratic) Tables() []layer.Matrix {
	return []layer.Matrix{
		inputTable:  {Name: "input", Rows: q.Encoding.Inputs + 1, Columns: q.Hidden},
		hiddenTable: {Name: "hidden", Rows: q.Hidden + 1, Columns: q.Value + q.Policy},
		valueTable:  {Name: "value", Rows: Outcomes, Columns: q.Value},
		policyTable: {Name: "policy", Rows: q.Encoding.MoveInputs, Columns: q.Policy},
	}
}

func (q quadratic) Randomize(tables []layer.Matrix, random *rand.Rand) {
	layer.Randomize(tables, random, 0.03, 1/math.Sqrt(float64(q.Hidden)), 0.01, 0.01)
	for i := range tables[inputTable].Rows {
		clear(tables[inputTable].Row(i)[:Outcomes])
	}
	clear(tables[inputTable].Bias())
	clear(tables[hiddenTable].Bias())
}

func (q quadratic) NewBody(tables []layer.Matrix) Body {
	input, hidden, values := &tables[inputTable], &tables[hiddenTable], &tables[valueTable]
	sums, heads := make([]float32, q.Hidden), make([]float32, q.Value+q.Policy)
	active, activations := make([]uint16, q.Hidden), make([]float32, q.Hidden)
	return func(features []uint16, policyPart []float32) (value, draw float32) {
		copy(sums, input.Bias())
		kernel.Gather(sums, input.Data, features, kernel.Ones)
		n := kernel.Activate(active, activations, sums)
		copy(heads, hidden.Bias())
		kernel.Gather(heads, hidden.Data, active[:n], activations)

		heads[len(heads)-1] = 1
		copy(policyPart, heads[values.Columns:])

		valuePart := heads[:values.Columns]
		kernel.Rectify(valuePart, valuePart)
		valuePart[len(valuePart)-1] = 1
		var outcomes [Outcomes]float32
		kernel.Dots(outcomes[:], valuePart, values.Data, outcomeRows, 1)
		for i := range outcomes {
			outcomes[i] += sums[i]
		}
		fastmath.Softmax(outcomes[:], 1)
		return outcomes[0] - outcomes[2], outcomes[1]
	}
}

func (q quadratic) WriteONNX(g ONNXGraph, tables []layer.Matrix) {
	g.Affine("sums", "features", tables[inputTable])
	g.Node("Relu", "rectified", "sums")
	g.Node("Add", "shifted", "sums", g.Constant("half", []float32{0.5}, 1))
	g.Node("Mul", "active", "rectified", "shifted")
	g.Affine("value_sums", "active", part(tables[hiddenTable], 0, q.Value))
	g.Node("Relu", "value_part", "value_sums")
	g.Affine("policy_part", "active", part(tables[hiddenTable], q.Value, q.Policy))

	bypass := layer.Zeros(Outcomes, q.Hidden)
	for i := range Outcomes {
		bypass.Row(i)[i] = 1
	}
	g.Dots("bypass", "sums", bypass)
	g.Dots("outcomes", "value_part", tables[valueTable], "bypass")
	g.Node("Softmax", "wdl", "outcomes")
	g.Dots("value", "wdl", layer.Matrix{Rows: 1, Columns: Outcomes, Data: []float32{1, 0, -1}})
	g.Dots("move_scores", "policy_part", tables[policyTable])
}

// part returns some of a table's columns, changed so that their last unit is always 1.
func part(t layer.Matrix, first, columns int) layer.Matrix {
	p := layer.Zeros(t.Rows, columns)
	for i := range t.Rows {
		copy(p.Row(i)[:columns-1], t.Row(i)[first:])
	}
	p.Bias()[columns-1] = 1
	return p
}
