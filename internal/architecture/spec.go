package architecture

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"chuhe/game"
	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// maxWidth bounds each width of a Shape.
const maxWidth = kernel.MaxInputs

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
		if width < kernel.Lanes || width > maxWidth || width%kernel.Lanes != 0 {
			return fmt.Errorf("%s is %d, not a multiple of %d up to %d", []string{"hidden", "value", "policy"}[i], width, kernel.Lanes, maxWidth)
		}
	}
	return nil
}

// Describe returns the widths as messages give them.
func (s Shape) Describe() string {
	return fmt.Sprintf("%d wide (value %d, policy %d)", s.Hidden, s.Value, s.Policy)
}

// Max returns the larger of each width.
func (s Shape) Max(other Shape) Shape {
	return Shape{max(s.Hidden, other.Hidden), max(s.Value, other.Value), max(s.Policy, other.Policy)}
}

// A Spec is everything about a network but its weights.
type Spec struct {
	Game     string
	Encoding game.Encoding
	Shape
	// kind is a place in architectures.
	kind int
}

// architectures lists every one that a file may name, oldest first. Any of them takes any encoding,
// and a new network gets the last. A run keeps the one that its networks state.
var architectures = []func(Spec) Architecture{
	func(s Spec) Architecture { return quadratic{s} },
}

// NewSpec returns the spec of a shape for the named encoding of a game, or for its best if that is "".
func NewSpec(g game.Game, encoding string, shape Shape) (Spec, error) {
	if err := shape.Validate(); err != nil {
		return Spec{}, err
	}
	encoder, err := g.Encoder(encoding)
	if err != nil {
		return Spec{}, err
	}
	return Spec{g.Name(), encoder.Encoding(), shape, len(architectures) - 1}, nil
}

// Architecture returns the spec's tables and formulas.
func (s Spec) Architecture() Architecture { return architectures[s.kind](s) }

// Size returns the number of weights.
func (s Spec) Size() int { return layer.Size(s.Architecture().Tables()) }

// Divide divides a network's weights, or their gradients, into its tables.
func (s Spec) Divide(values []float32) []layer.Matrix {
	return layer.Divide(s.Architecture().Tables(), values)
}

// RandomWeights returns the weights that training starts from, rounded as by [Spec.Rounded].
func (s Spec) RandomWeights(random *rand.Rand) []float32 {
	weights := make([]float32, s.Size())
	s.Architecture().Randomize(s.Divide(weights), random)
	return s.Rounded(weights)
}

// Rounded returns a copy of the weights whose first layer is rounded to the evaluator's
// steps, so that a program that reads them as plain floats computes what the evaluator does.
func (s Spec) Rounded(weights []float32) []float32 {
	weights = slices.Clone(weights)
	input := s.Divide(weights)[0].Data
	for i, w := range input {
		input[i] = float32(toFixed(w, kernel.SumBits)) * fixedUnit
	}
	return weights
}

// NewEncoder returns the encoder that feeds networks of this spec. It
// refuses another game, or an encoding that the game does not have.
func (s Spec) NewEncoder(g game.Game) (game.Encoder, error) {
	if s.Game != g.Name() {
		return nil, fmt.Errorf("the network plays %s, not %s", s.Game, g.Name())
	}
	encoder, err := g.Encoder(s.Encoding.Name)
	if err != nil {
		return nil, err
	}
	if encoder.Encoding() != s.Encoding {
		return nil, fmt.Errorf("the network's inputs are %+v, but the game's are %+v", s.Encoding, encoder.Encoding())
	}
	return encoder, nil
}
