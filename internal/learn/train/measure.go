package train

import (
	"math"
	"math/rand/v2"

	"chuhe/game"
	"chuhe/internal/architecture/graph"
	"chuhe/internal/learn/replay"
	"chuhe/nn"
)

// Measure returns a network's losses on a sample of a window's newest positions, which is the same each time for the same window.
func Measure(n *nn.Network, g game.Game, window *replay.Window, samples, newest int) (graph.Losses, error) {
	evaluator, err := nn.NewEvaluator(n, g)
	if err != nil || min(samples, newest, window.Len()) == 0 {
		return graph.Losses{}, err
	}
	var value, policy float64
	logits := make([]float32, game.MaxMoves)
	for e := range window.NewSampler().Draw(samples, newest, rand.New(rand.NewPCG(0, 0))) {
		win, loss := evaluator.Odds(e.State)
		value += crossEntropy(e.Outcome[:], []float32{win, 0, loss})
		evaluator.Policy(e.State, e.Moves, logits)
		policy += crossEntropy(e.Policy, logits[:len(e.Moves)])
	}
	return graph.Losses{Value: float32(value / float64(samples)), Policy: float32(policy / float64(samples))}, nil
}

func crossEntropy(target, logits []float32) (loss float64) {
	top, total := math.Inf(-1), 0.0
	for _, logit := range logits {
		top = max(top, float64(logit))
	}
	for _, logit := range logits {
		total += math.Exp(float64(logit) - top)
	}
	logTotal := top + math.Log(total)
	for i, p := range target {
		loss += float64(p) * (logTotal - float64(logits[i]))
	}
	return loss
}

// HeldOut returns the losses of one of the learner's candidates on positions that came after it was taken.
func (l *Learner) HeldOut(candidate *nn.Network) (graph.Losses, error) {
	// Measuring one position in so many costs a run about a thousandth of its time.
	const sparseness, mostSamples = 32, 4096
	newest := int(max(l.inherited+l.Progress().Positions-candidate.Positions, 0))
	return Measure(candidate, l.gameType, l.window, min(newest/sparseness, mostSamples), newest)
}
