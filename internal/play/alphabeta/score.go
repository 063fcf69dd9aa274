package alphabeta

import "math"

// A score is 200 × ln((1 + v) / (1 − v)) for the network's value v, from the mover's view.
const (
	scorePerNat = 200
	// maxStatic bounds the network's scores. Any beyond it is decided by the rules.
	maxStatic = 8000
	// wonByRule is the score when the opponent has lost by perpetual check or chase.
	wonByRule = 20_000
	// A win that an oracle knows of, n plies from the root, scores wonByOracle − n.
	wonByOracle   = 25_000
	leastByOracle = wonByOracle - maxPly
	// A mate in n plies from the root scores mate − n.
	mate      = 30_000
	leastMate = mate - maxPly
	infinite  = mate + 1

	maxPly = 128
	// MaxDepth is the last iteration.
	MaxDepth = 100
)

func decided(score int) bool { return score > maxStatic || score < -maxStatic }

// softplusSteps[i] is scorePerNat × ln(1 + 2eˣ), for x = i/stepsPerNat − softplusReach.
var softplusSteps = func() (table [2 * softplusReach * stepsPerNat]int16) {
	for i := range table {
		table[i] = int16(math.Round(scorePerNat * math.Log1p(2*math.Exp((float64(i)+0.5)/stepsPerNat-softplusReach))))
	}
	return table
}()

const stepsPerNat, softplusReach, drawBits = 128, 8, 6

// An evaluation is what the network says of a position.
type evaluation struct {
	// draw is the chance of one, in 64ths.
	score, draw int
}

// evaluationOf takes the logarithms of the odds of a win and of a loss, each against a draw.
// The score is ln((2 × win + draw) / (2 × loss + draw)), which never saturates as the value does.
func evaluationOf(win, loss float32) evaluation {
	softplus := func(x float32) int {
		step := max(int((x+softplusReach)*stepsPerNat), 0)
		within := min(step, len(softplusSteps)-1)
		return int(softplusSteps[within]) + (step-within)*scorePerNat/stepsPerNat
	}
	ours, theirs := softplus(win), softplus(loss)
	// The draw's chance is the harmonic mean of these two. Tables keep it the same on every processor.
	a, b := uint64(decayOf(ours*nat/scorePerNat)), uint64(decayOf(theirs*nat/scorePerNat))
	return evaluation{clamp(ours-theirs, -maxStatic, maxStatic), min(int(2*a*b/(a+b)>>(decayBits-drawBits)), 1<<drawBits-1)}
}

func valueOf(score int) float32 { return float32(math.Tanh(float64(score) / (2 * scorePerNat))) }

// shiftMate moves a mate or an oracle's win so many plies nearer, since the table counts from a position and the search from its root.
func shiftMate(score, plies int) int {
	switch {
	case score >= leastByOracle:
		return score + plies
	case score <= -leastByOracle:
		return score - plies
	}
	return score
}

func clamp(x, low, high int) int { return max(low, min(x, high)) }

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
