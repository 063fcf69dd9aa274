package nn

import (
	"chuhe/game"
	"chuhe/internal/architecture"
	"chuhe/internal/numeric/fastmath"
)

// A FastEvaluator is the evaluator for search. It works in 16-bit integers, and updates the first layer
// from a position that it saw before, so it is fastest on positions that are near one another. Its answers
// are the same on every processor and in any order, and differ from an [Evaluator]'s by a few thousandths.
// It does not allocate, and each thread needs its own.
type FastEvaluator struct{ network architecture.FastEvaluator }

// NewFastEvaluator returns a fast evaluator for states of g.
func NewFastEvaluator(n *Network, g game.Game) (*FastEvaluator, error) {
	encoder, err := n.NewEncoder(g)
	if err != nil {
		return nil, err
	}
	n.quantizeOnce.Do(func() { n.newFast = n.spec().Architecture().Quantize(n.spec().Divide(n.Weights)) })
	return &FastEvaluator{n.newFast(encoder)}, nil
}

// Odds returns the natural logarithms of the mover's chances to win and to lose, each over its chance to draw.
func (e *FastEvaluator) Odds(s game.State) (win, loss float32) { return e.network.Odds(s) }

// Value returns the mover's chance to win less its chance to lose, and its chance to draw.
func (e *FastEvaluator) Value(s game.State) (value, draw float32) {
	win, loss := e.network.Odds(s)
	top := max(win, loss, 0)
	win, draw, loss = fastmath.Exp(win-top), fastmath.Exp(-top), fastmath.Exp(loss-top)
	total := win + draw + loss
	return (win - loss) / total, draw / total
}

// Policy fills logits with one for each of the moves, which are legal, and listed piece by piece for speed.
func (e *FastEvaluator) Policy(s game.State, moves []game.Move, logits []float32) {
	e.network.Logits(s, moves, logits)
}
