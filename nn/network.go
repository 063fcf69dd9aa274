// Package nn is the sparse policy and value network: its weights, its file, and
// its evaluators. Training is in nn/graph.
//
// The network knows no game. It takes lists of feature numbers from a
// [game.Encoder], as NNUE networks do (Nasu, 2018). Architecture quadratic-1 is:
//
//	sums   = input bias + the input rows of the position's features
//	units  = ReLU(sums) × (sums + ½), element by element
//	heads  = hidden bias + units × hidden rows, split into a value part and a policy part
//	win, draw, loss = softmax(value rows · ReLU(value part) + the first three sums)
//	a move's logit  = policy part · the sum of the policy rows of the move's features
//
// The last unit of each part is fixed at 1, which makes the last column of the
// value and policy rows their bias. The three sums that go straight to the
// value let it learn material in seconds.
package nn

import (
	"fmt"
	"math/rand/v2"
	"sync"

	"chuhe/game"
	"chuhe/internal/architecture"
	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// Outcomes counts the value head's outputs: win, draw and loss.
const Outcomes = 3

// A Shape is the widths of a network, each a multiple of 32.
type Shape struct {
	// Hidden is the width of the first layer.
	Hidden int `toml:"hidden"`
	// Value and Policy are the widths of the second layer's two parts.
	Value  int `toml:"value"`
	Policy int `toml:"policy"`
}

// Validate names the first width that is out of range.
func (s Shape) Validate() error {
	for i, width := range []int{s.Hidden, s.Value, s.Policy} {
		if width < kernel.Lanes || width > architecture.MaxWidth || width%kernel.Lanes != 0 {
			return fmt.Errorf("%s is %d, not a multiple of %d up to %d",
				[]string{"hidden", "value", "policy"}[i], width, kernel.Lanes, architecture.MaxWidth)
		}
	}
	return nil
}

// An Architecture is everything about a network but its weights.
type Architecture struct {
	Game     string
	Encoding game.Encoding
	Shape
}

// A Table is a matrix of weights in row-major order.
type Table struct {
	Name          string
	Rows, Columns int
	Data          []float32
}

// Row returns one row.
func (t Table) Row(i int) []float32 { return t.Data[i*t.Columns:][:t.Columns] }

// Bias returns the last row.
func (t Table) Bias() []float32 { return t.Row(t.Rows - 1) }

// The tables of a network, in the order of its weights. The last row of the
// first two is their bias.
const (
	InputTable = iota
	HiddenTable
	ValueTable
	PolicyTable
)

// Tables is a network's weights, table by table.
type Tables [4]Table

func (a Architecture) spec() architecture.Spec {
	return architecture.Spec{Game: a.Game, Encoding: a.Encoding, Widths: architecture.Widths(a.Shape)}
}

// Size returns the number of weights.
func (a Architecture) Size() int { return layer.Size(a.spec().Architecture().Tables()) }

// Tables divides Size values, such as weights or their gradients, into tables.
func (a Architecture) Tables(values []float32) (tables Tables) {
	for i, t := range a.spec().Divide(values)[:len(tables)] {
		tables[i] = Table(t)
	}
	return tables
}

// A Network is a set of weights. They must not change once an evaluator uses
// them, and any number of evaluators may share them.
type Network struct {
	Architecture
	// Generation is the network's number in the run that trained it.
	Generation int
	// Positions counts those that it has learned from, in that run and the runs it built on. 0 may mean unknown.
	Positions int64
	Weights   []float32

	fixedOnce  sync.Once
	fixedInput []int16

	quantizeOnce sync.Once
	newFast      func(game.Encoder) architecture.FastEvaluator
}

// New returns a network with random weights for a game's best encoding.
func New(g game.Game, shape Shape, random *rand.Rand) (*Network, error) {
	return NewWithEncoding(g, "", shape, random)
}

// NewWithEncoding is New for the named encoding, or for the game's best if that is "".
func NewWithEncoding(g game.Game, encoding string, shape Shape, random *rand.Rand) (*Network, error) {
	if err := shape.Validate(); err != nil {
		return nil, err
	}
	encoder, err := g.Encoder(encoding)
	if err != nil {
		return nil, err
	}
	a := Architecture{g.Name(), encoder.Encoding(), shape}
	weights := make([]float32, a.Size())
	a.spec().Architecture().Randomize(a.spec().Divide(weights), random)
	return a.Network(weights), nil
}

// Network returns a network with a copy of the weights. Its first layer is
// rounded to the evaluator's steps, so that any program that reads the file as
// plain floats computes what the evaluator does.
func (a Architecture) Network(weights []float32) *Network {
	n := &Network{Architecture: a, Weights: append([]float32(nil), weights...)}
	input := a.Tables(n.Weights)[InputTable].Data
	for i, w := range input {
		input[i] = float32(architecture.ToFixed(w, kernel.SumBits)) * architecture.FixedUnit
	}
	return n
}

func (n *Network) fixed() []int16 {
	n.fixedOnce.Do(func() {
		input := n.Tables(n.Weights)[InputTable].Data
		n.fixedInput = make([]int16, len(input))
		for i, w := range input {
			n.fixedInput[i] = architecture.ToFixed(w, kernel.SumBits)
		}
	})
	return n.fixedInput
}

// Kernels names the vector instructions in use: "avx512", "avx2", "neon", or "go" for none.
func Kernels() string { return kernel.Name }
