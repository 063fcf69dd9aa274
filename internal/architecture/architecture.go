// Package architecture defines each network architecture in one place: its tables,
// its evaluator, its training graph and its ONNX form. Packages nn, graph and
// export/onnx hold what all have in common. Nothing here imports Gorgonia.
package architecture

import (
	"math/rand/v2"

	"chuhe/game"
	"chuhe/internal/numeric/layer"
	"chuhe/internal/store/safetensors"
)

const (
	// Outcomes counts the value head's outputs: win, draw and loss.
	Outcomes = 3
	// fixedUnit is the step of an evaluator's 16-bit first layer, whose sums thus saturate at ±32.
	fixedUnit = safetensors.FixedUnit
)

// An Architecture is a kind of network at certain sizes. A released one never changes.
type Architecture interface {
	// Name is what files call it.
	Name() string
	// Tables lists the weight matrices, without data. The first has a row for each position feature, and the last for each move feature.
	Tables() []layer.Matrix
	// Randomize sets the weights that training starts from.
	Randomize(tables []layer.Matrix, random *rand.Rand)
	// Widen fills tables from those of a narrower network, so that both compute the same.
	// With no random numbers it only copies, which is right for an optimizer's moments.
	Widen(tables []layer.Matrix, narrow Shape, narrowTables []layer.Matrix, random *rand.Rand)
	// NewBody returns the network in floating point, for one thread.
	NewBody(tables []layer.Matrix) Body
	// Quantize rounds the tables once, and returns what makes each thread's evaluator of them.
	Quantize(tables []layer.Matrix) func(game.Encoder) Evaluator
	// Graph returns the mean losses of a batch of the given size.
	Graph(batch *Batch, size int) (value, policy *layer.Node)
	// MarkUsedRows sets used[table][row] wherever the batch gives a gradient.
	MarkUsedRows(batch *Batch, used [][]bool)
	// WriteONNX adds the nodes that lead from "features" to "wdl", "value" and "move_scores".
	WriteONNX(g ONNXGraph, tables []layer.Matrix)
}

// A Body evaluates one position from its features, without allocating. It returns
// the mover's chance to win less its chance to lose, and its chance to draw. It
// fills policyPart, whose product with a move's rows of the policy table is the move's logit.
type Body func(features []uint16, policyPart []float32) (value, draw float32)

// An Evaluator is a network in 16-bit integers, for one thread.
type Evaluator interface {
	// Odds returns the natural logarithms of the mover's chances to win and to lose, each over its chance to draw.
	Odds(s game.State) (win, loss float32)
	// Policy fills logits with one for each of the moves, which are legal, and listed piece by piece for speed.
	Policy(s game.State, moves []game.Move, logits []float32)
}

// An ONNXGraph takes nodes in their order of running. Values are known by name.
type ONNXGraph interface {
	Node(op, output string, inputs ...string)
	// Constant adds a tensor and returns its name.
	Constant(name string, values []float32, dims ...int) string
	// Affine multiplies the input by a table whose last row is its bias.
	Affine(output, input string, table layer.Matrix)
	// Dots multiplies the input by each row of a table, and adds another value if one is named.
	Dots(output, input string, table layer.Matrix, plus ...string)
}
