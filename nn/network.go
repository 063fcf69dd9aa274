// Package nn is the sparse policy and value network: its weights, its file, and
// its evaluator.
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
	"math/rand/v2"
	"sync"

	"chuhe/game"
	"chuhe/internal/architecture"
)

// A Shape is the widths of a network, each a multiple of 32: Hidden for the
// first layer, and Value and Policy for the two parts of the second.
type Shape = architecture.Shape

// A Network is a set of weights. They must not change once an evaluator uses
// them, and any number of evaluators may share them.
type Network struct {
	// Spec gives a network the fields Game, Encoding and Shape.
	architecture.Spec
	// Generation is the network's number in the run that trained it.
	Generation int
	// Positions counts those that it has learned from, in that run and the runs it built on. 0 may mean unknown.
	Positions int64
	Weights   []float32

	quantizeOnce sync.Once
	newEvaluator func(game.Encoder) architecture.Evaluator
}

// New returns a network with random weights for a game's best encoding.
func New(g game.Game, shape Shape, random *rand.Rand) (*Network, error) {
	spec, err := architecture.NewSpec(g, "", shape)
	if err != nil {
		return nil, err
	}
	return &Network{Spec: spec, Weights: spec.RandomWeights(random)}, nil
}
