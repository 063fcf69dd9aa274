// Package onnx writes a network of any game as an ONNX model.
//
// The model has one input and only Gemm, Relu, Add, Mul and Softmax, so any runtime
// takes it. It scores every move feature, and leaves a move's sum to the caller.
package onnx

import (
	"embed"
	"slices"
	"strconv"

	"chuhe/internal/architecture"
	"chuhe/internal/numeric/layer"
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
	spec, g := n.Spec, new(graph)
	g.input("features", n.Encoding.Inputs)
	spec.Architecture().WriteONNX(g, spec.Divide(n.Weights))
	g.output("wdl", architecture.Outcomes)
	g.output("value", 1)
	g.output("move_scores", n.Encoding.MoveInputs)
	return g.model(usage, properties)
}

func (g *graph) Affine(output, input string, t layer.Matrix) {
	weights := g.Constant(output+".weights", t.Data[:len(t.Data)-t.Columns], t.Rows-1, t.Columns)
	g.Node("Gemm", output, input, weights, g.Constant(output+".bias", t.Bias(), t.Columns))
}

func (g *graph) Dots(output, input string, t layer.Matrix, plus ...string) {
	transposed := layer.Zeros(t.Columns, t.Rows)
	for i, w := range t.Data {
		transposed.Row(i % t.Columns)[i/t.Columns] = w
	}
	weights := g.Constant(output+".weights", transposed.Data, t.Columns, t.Rows)
	g.Node("Gemm", output, slices.Concat([]string{input, weights}, plus)...)
}
