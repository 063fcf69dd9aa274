// Package onnx writes a network of any game as an ONNX model.
//
// The model has one input and only Gemm, Relu, Add, Mul and Softmax, so any runtime
// takes it. It scores every move feature, and leaves a move's sum to the caller.
package onnx

import (
	"embed"
	"slices"
	"strconv"

	"chuhe/nn"
)

// encodings has a description of each encoding, as GAME-ENCODING.md.
//
//go:embed encodings
var encodings embed.FS

const usage = `Everything is seen from the side to move.
features [batch, inputs]: how many times each position feature is active.
wdl [batch, 3]: the chances to win, draw and lose. value [batch, 1]: win less lose.
move_scores [batch, move_inputs]: a legal move's logit is the sum of the scores of its features_per_move features.
"chuhe eval NET --json" lists the features of any position and of its moves.`

// Encode returns the model's file.
func Encode(n *nn.Network) []byte {
	properties := [][2]string{
		{"game", n.Game},
		{"generation", strconv.Itoa(n.Generation)},
		{"encoding", n.Encoding.Name},
		{"inputs", strconv.Itoa(n.Encoding.Inputs)},
		{"move_inputs", strconv.Itoa(n.Encoding.MoveInputs)},
		{"features_per_move", strconv.Itoa(n.Encoding.PerMove)},
		{"usage", usage},
	}
	if text, err := encodings.ReadFile("encodings/" + n.Game + "-" + n.Encoding.Name + ".md"); err == nil {
		properties = append(properties, [2]string{"encoding_description", string(text)})
	}
	return forward(n).model(usage, properties)
}

// forward restates the network that package nn documents.
func forward(n *nn.Network) *graph {
	tables, g := n.Tables(n.Weights), new(graph)
	g.input("features", n.Encoding.Inputs)

	input, hidden := tables[nn.InputTable], tables[nn.HiddenTable]
	g.affine("sums", "features", input)
	g.node("Relu", "rectified", "sums")
	g.node("Add", "shifted", "sums", g.constant("half", []float32{0.5}, 1))
	g.node("Mul", "active", "rectified", "shifted")
	g.affine("value_sums", "active", part(hidden, 0, n.Value))
	g.node("Relu", "value_part", "value_sums")
	g.affine("policy_part", "active", part(hidden, n.Value, n.Policy))

	bypass := zeros(nn.Outcomes, n.Hidden)
	for i := range nn.Outcomes {
		bypass.Row(i)[i] = 1
	}
	g.dots("bypass", "sums", bypass)
	g.dots("outcomes", "value_part", tables[nn.ValueTable], "bypass")
	g.node("Softmax", "wdl", "outcomes")
	g.dots("value", "wdl", nn.Table{Rows: 1, Columns: nn.Outcomes, Data: []float32{1, 0, -1}})
	g.dots("move_scores", "policy_part", tables[nn.PolicyTable])

	g.output("wdl", nn.Outcomes)
	g.output("value", 1)
	g.output("move_scores", n.Encoding.MoveInputs)
	return g
}

func zeros(rows, columns int) nn.Table {
	return nn.Table{Rows: rows, Columns: columns, Data: make([]float32, rows*columns)}
}

// part returns some of a table's columns, changed so that their last unit is always 1.
func part(t nn.Table, first, columns int) nn.Table {
	p := zeros(t.Rows, columns)
	for i := range t.Rows {
		copy(p.Row(i)[:columns-1], t.Row(i)[first:])
	}
	p.Bias()[columns-1] = 1
	return p
}

// affine multiplies the input by a table whose last row is its bias.
func (g *graph) affine(output, input string, t nn.Table) {
	weights := g.constant(output+".weights", t.Data[:len(t.Data)-t.Columns], t.Rows-1, t.Columns)
	g.node("Gemm", output, input, weights, g.constant(output+".bias", t.Bias(), t.Columns))
}

// dots multiplies the input by each row of a table, and adds another result if one is named.
func (g *graph) dots(output, input string, t nn.Table, plus ...string) {
	transposed := zeros(t.Columns, t.Rows)
	for i, w := range t.Data {
		transposed.Row(i % t.Columns)[i/t.Columns] = w
	}
	weights := g.constant(output+".weights", transposed.Data, t.Columns, t.Rows)
	g.node("Gemm", output, slices.Concat([]string{input, weights}, plus)...)
}
