package search

import (
	"math"
	"math/rand/v2"
)

// A Handicap weakens play. The zero Handicap is full strength.
type Handicap struct {
	// Simulations, if not 0, is the most that a move gets.
	Simulations int
	// Temperature, if not 0, draws the move by its visits to the power of 1/Temperature.
	Temperature float64
	Random      *rand.Rand
}

// draw puts a line chosen at random first. A mate that the search has seen is neither missed nor walked into.
func (h Handicap) draw(lines []Line) {
	if lines[0].Mate != 0 {
		return
	}
	chosen, total := 0, 0.0
	for i, line := range lines {
		if line.Mate < 0 {
			continue
		}
		weight := math.Pow(float64(line.Visits), 1/h.Temperature)
		if total += weight; h.Random.Float64()*total < weight {
			chosen = i
		}
	}
	first := lines[chosen]
	copy(lines[1:], lines[:chosen])
	lines[0] = first
}
