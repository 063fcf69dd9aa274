package mcts

import (
	"math/bits"

	"chuhe/internal/numeric/fastmath"
)

// The formulas of Danihelka et al., "Policy improvement by planning with Gumbel" (2022).

// logit recovers the network's logit from a prior made at the given temperature, and softens it.
func (g Gumbel) logit(prior, temperature float32) float32 {
	return fastmath.Log(prior) * temperature / g.Softening
}

// addNoise adds Gumbel noise, which is −ln of a draw from the exponential distribution.
func (g Gumbel) addNoise(logit, exponential float32) float32 {
	return logit - g.Noise*fastmath.Log(exponential)
}

// addValue returns logit + σ(value), where σ(q) = (c_visit + max N) × c_scale × q.
func (g Gumbel) addValue(logit, value float32, mostVisits int32) float32 {
	const cVisit = 50
	return logit + g.ValueScale*float32(cVisit+mostVisits)*value
}

// halvingRounds is ⌈log₂ candidates⌉, the rounds that leave one candidate.
func halvingRounds(candidates int) int { return bits.Len(uint(candidates - 1)) }

// visitsPerCandidate divides simulations evenly among rounds, then among candidates.
func visitsPerCandidate(simulations, rounds, candidates int) int {
	return max(simulations/(rounds*candidates), 1)
}

// mixedValue is v_mix, the value assumed for untried moves. It averages the
// network's value, as one of the root's visits, with Σπq / Σπ over
// the tried moves, as all their visits.
func mixedValue(networkValue, sumPriorValue, sumPrior, childVisits float32, rootVisits int32) float32 {
	return (networkValue + childVisits*sumPriorValue/sumPrior) / float32(max(rootVisits, 1))
}
