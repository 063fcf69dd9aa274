package selfplay

import (
	"math"

	"chuhe/configs"
	"chuhe/mcts"
)

// maxSimulations is also the upper limit of selfplay.simulations.
const maxSimulations = 10_000

// searchAt returns the search of a run that has played so many positions.
func searchAt(c configs.SelfPlay, positions int64) mcts.Gumbel {
	growth := 1.0
	if c.SimulationsPositions > 0 && positions > 0 {
		growth = min(math.Sqrt(1+float64(positions)/float64(c.SimulationsPositions)), maxSimulations/float64(c.Simulations))
	}
	return mcts.Gumbel{
		Simulations: int(math.Round(float64(c.Simulations) * growth)),
		Candidates:  int(math.Round(float64(c.Candidates) * math.Sqrt(growth))),
		Noise:       1, Softening: c.Softening, ValueScale: c.ValueScale,
	}
}
