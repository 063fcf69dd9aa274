package nn

import (
	"fmt"

	"chuhe/game"
	"chuhe/internal/fastmath"
	"chuhe/nn/internal/kernel"
)

// An Evaluator runs a network on one position at a time, without allocating.
// Each thread needs its own.
type Evaluator struct {
	encoder          game.Encoder
	tables           Tables
	input, inputBias []int16
	perMove          int

	sums, heads []float32
	active      []uint16
	activations []float32
}

// NewEncoder returns the encoder that feeds networks of this architecture. It
// refuses another game, or an encoding that the game does not have.
func (a Architecture) NewEncoder(g game.Game) (game.Encoder, error) {
	if a.Game != g.Name() {
		return nil, fmt.Errorf("the network plays %s, not %s", a.Game, g.Name())
	}
	encoder, err := g.Encoder(a.Encoding.Name)
	if err != nil {
		return nil, err
	}
	if encoder.Encoding() != a.Encoding {
		return nil, fmt.Errorf("the network's inputs are %+v, but the game's are %+v", a.Encoding, encoder.Encoding())
	}
	return encoder, nil
}

// NewEvaluator returns an evaluator for states of g.
func NewEvaluator(n *Network, g game.Game) (*Evaluator, error) {
	encoder, err := n.NewEncoder(g)
	if err != nil {
		return nil, err
	}
	input := n.fixed()
	return &Evaluator{
		encoder:     encoder,
		tables:      n.Tables(n.Weights),
		input:       input,
		inputBias:   input[len(input)-n.Hidden:],
		perMove:     n.Encoding.PerMove,
		sums:        make([]float32, n.Hidden),
		heads:       make([]float32, n.Value+n.Policy),
		active:      make([]uint16, n.Hidden),
		activations: make([]float32, n.Hidden),
	}, nil
}

var outcomeRows = []uint16{0, 1, 2}

// Evaluate fills logits with one for each of the legal moves. It returns the
// mover's chance to win less its chance to lose, and its chance to draw.
func (e *Evaluator) Evaluate(s game.State, moves []game.Move, logits []float32) (value, draw float32) {
	features := e.encoder.Encode(s, moves, 0)
	hidden, values, policies := &e.tables[HiddenTable], &e.tables[ValueTable], &e.tables[PolicyTable]

	kernel.SumFixed(e.sums, e.input, e.inputBias, features.Position, fixedUnit)
	n := kernel.Positives(e.active, e.activations, e.sums)
	copy(e.heads, hidden.Bias())
	kernel.Gather(e.heads, hidden.Data, e.active[:n], e.activations)

	valuePart, policyPart := e.heads[:values.Columns], e.heads[values.Columns:]
	valuePart[len(valuePart)-1], policyPart[len(policyPart)-1] = 1, 1
	kernel.Dots(logits[:len(moves)], policyPart, policies.Data, features.Moves, e.perMove)

	kernel.Rectify(valuePart, valuePart)
	var outcomes [Outcomes]float32
	kernel.Dots(outcomes[:], valuePart, values.Data, outcomeRows, 1)
	for i := range outcomes {
		outcomes[i] += e.sums[i]
	}
	fastmath.Softmax(outcomes[:], 1)
	return outcomes[0] - outcomes[2], outcomes[1]
}
