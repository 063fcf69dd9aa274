// Package architecture defines each network architecture in one place: its tables,
// its evaluator, its training graph and its ONNX form. Packages nn, nn/graph and
// export/onnx hold what all have in common. Nothing here imports Gorgonia.
package architecture

import (
	"fmt"
	"math/rand/v2"

	"chuhe/game"
	"chuhe/internal/numeric/layer"
	"chuhe/internal/store/safetensors"
)

const (
	// Outcomes counts the value head's outputs: win, draw and loss.
	Outcomes = 3
	// FixedUnit is the step of an evaluator's 16-bit first layer, whose sums thus saturate at ±32.
	FixedUnit = safetensors.FixedUnit
)

// An Architecture is a kind of network at certain sizes. A released one never changes.
type Architecture interface {
	// Name is what files call it.
	Name() string
	// Tables lists the weight matrices, without data. The first has a row for each position feature.
	Tables() []layer.Matrix
	// Randomize sets the weights that training starts from.
	Randomize(tables []layer.Matrix, random *rand.Rand)
	// Widen fills tables from those of a narrower network, so that both compute the same.
	// With no random numbers it only copies, which is right for an optimizer's moments.
	Widen(tables []layer.Matrix, narrow Widths, narrowTables []layer.Matrix, random *rand.Rand)
	// NewBody returns one thread's evaluator. input is the first table in steps of FixedUnit.
	NewBody(tables []layer.Matrix, input []int16) Body
	// Quantize rounds the tables once, and returns what makes each thread's evaluator of them.
	Quantize(tables []layer.Matrix) func(game.Encoder) FastEvaluator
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

// A FastEvaluator is the inside of an nn.FastEvaluator, which documents it.
type FastEvaluator interface {
	Odds(s game.State) (win, loss float32)
	Logits(s game.State, moves []game.Move, logits []float32)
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

// Widths converts to and from the public nn.Shape.
type Widths struct{ Hidden, Value, Policy int }

func (w Widths) String() string {
	return fmt.Sprintf("%d wide (value %d, policy %d)", w.Hidden, w.Value, w.Policy)
}

// Max returns the larger of each width.
func (w Widths) Max(other Widths) Widths {
	return Widths{max(w.Hidden, other.Hidden), max(w.Value, other.Value), max(w.Policy, other.Policy)}
}

// A Spec is everything about a network but its weights.
type Spec struct {
	Game     string
	Encoding game.Encoding
	Widths
}

// Architecture returns the architecture that the spec's encoding feeds. Each encoding
// feeds one, so choosing an encoding chooses both. So far all feed quadratic-1.
func (s Spec) Architecture() Architecture { return quadratic{s} }

// Divide divides a network's weights, or their gradients, into its tables.
func (s Spec) Divide(values []float32) []layer.Matrix {
	return layer.Divide(s.Architecture().Tables(), values)
}
