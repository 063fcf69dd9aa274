package architecture

import (
	"chuhe/game"
	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// A FloatEvaluator computes a network in floating point, afresh for each position. It is the plain twin of an [Evaluator].
type FloatEvaluator struct {
	encoder    game.Encoder
	body       Body
	moveRows   layer.Matrix
	policyPart []float32
}

// NewFloatEvaluator returns an evaluator of the weights for states of g.
func (s Spec) NewFloatEvaluator(weights []float32, g game.Game) (*FloatEvaluator, error) {
	encoder, err := s.NewEncoder(g)
	if err != nil {
		return nil, err
	}
	tables := s.Divide(weights)
	moveRows := tables[len(tables)-1]
	return &FloatEvaluator{encoder, s.Architecture().NewBody(tables), moveRows, make([]float32, moveRows.Columns)}, nil
}

// Value returns the mover's chance to win less its chance to lose, and its chance to draw.
func (e *FloatEvaluator) Value(s game.State) (value, draw float32) {
	return e.body(e.encoder.Position(s, 0), e.policyPart)
}

// Policy fills logits with one for each of the legal moves.
func (e *FloatEvaluator) Policy(s game.State, moves []game.Move, logits []float32) {
	e.Value(s)
	kernel.Dots(logits[:len(moves)], e.policyPart, e.moveRows.Data, e.encoder.Moves(s, moves, 0), e.encoder.Encoding().PerMove)
}
