package nn

import (
	"chuhe/game"
	"chuhe/internal/architecture"
	"chuhe/internal/numeric/fastmath"
)

// An Evaluator runs a network on one position at a time. It works in 16-bit integers, so its answers are
// the same on every processor, and within a few thousandths of the formulas'. It updates the first layer from
// a position that it saw before, so it is fastest on positions that are near one another.
// It does not allocate, and each thread needs its own.
type Evaluator struct{ architecture.Evaluator }

// NewEvaluator returns an evaluator for states of g.
func NewEvaluator(n *Network, g game.Game) (*Evaluator, error) {
	encoder, err := n.NewEncoder(g)
	if err != nil {
		return nil, err
	}
	n.quantizeOnce.Do(func() { n.newEvaluator = n.Architecture().Quantize(n.Divide(n.Weights)) })
	return &Evaluator{n.newEvaluator(encoder)}, nil
}

// Value returns the mover's chance to win less its chance to lose, and its chance to draw.
// The method Policy(s, moves, logits) fills logits with one for each of the legal moves.
func (e *Evaluator) Value(s game.State) (value, draw float32) {
	win, loss := e.Odds(s)
	top := max(win, loss, 0)
	win, draw, loss = fastmath.Exp(win-top), fastmath.Exp(-top), fastmath.Exp(loss-top)
	total := win + draw + loss
	return (win - loss) / total, draw / total
}
