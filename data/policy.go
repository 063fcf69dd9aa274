package data

import (
	"math"

	"chuhe/game"
)

// PolicyMoves is the most moves that a Policy names.
const PolicyMoves = 12

// keptMass is the total probability after which further moves are not worth their bytes.
const keptMass = 0.98

// A Policy is a search's move probabilities in brief: the likeliest moves, in
// falling order. What they leave is spread evenly over the other legal moves.
type Policy struct {
	Len   uint8
	Moves [PolicyMoves]game.Move
	// Roots holds 255 × √p, which gives small probabilities more precision.
	Roots [PolicyMoves]uint8
}

// Certain returns the policy that always plays m.
func Certain(m game.Move) Policy {
	return Policy{Len: 1, Moves: [PolicyMoves]game.Move{m}, Roots: [PolicyMoves]uint8{255}}
}

// NewPolicy abridges the probabilities of all legal moves.
func NewPolicy(moves []game.Move, probabilities []float32) Policy {
	var policy Policy
	var best [PolicyMoves + 1]float32
	var bestMoves [PolicyMoves + 1]game.Move
	for i, p := range probabilities {
		at := PolicyMoves
		for ; at > 0 && p > best[at-1]; at-- {
			best[at], bestMoves[at] = best[at-1], bestMoves[at-1]
		}
		best[at], bestMoves[at] = p, moves[i]
	}
	mass := float32(0)
	for i, p := range best[:PolicyMoves] {
		if p == 0 || mass >= keptMass {
			break
		}
		mass += p
		policy.Moves[i], policy.Roots[i] = bestMoves[i], uint8(255*math.Sqrt(float64(min(p, 1)))+0.5)
		policy.Len++
	}
	return policy
}

// Probability returns the probability of the i-th named move.
func (p *Policy) Probability(i int) float32 {
	return float32(p.Roots[i]) * float32(p.Roots[i]) / (255 * 255)
}
