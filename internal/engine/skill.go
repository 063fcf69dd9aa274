package engine

import (
	"math"
	"math/rand/v2"

	"chuhe/mcts"
)

const fullSkill = 20

// weakened reports whether the job plays below full strength. Analysis never does.
func (j *job) weakened() bool { return j.settings.skill < fullSkill && !j.Infinite }

// skillSimulations doubles every two levels, from 4 to about 2,900.
func skillSimulations(level int) int { return int(4 * math.Exp2(float64(level)/2)) }

// chooseBySkill draws a line by its visits, more evenly the lower the level, and
// puts it first. A mate that the search has seen is neither missed nor walked into.
func chooseBySkill(lines []mcts.Line, level int, random *rand.Rand) {
	if lines[0].Mate != 0 {
		return
	}
	temperature := 2 * float64(fullSkill-level) / fullSkill
	chosen, total := 0, 0.0
	for i, line := range lines {
		if line.Mate < 0 {
			continue
		}
		weight := math.Pow(float64(line.Visits), 1/temperature)
		if total += weight; random.Float64()*total < weight {
			chosen = i
		}
	}
	first := lines[chosen]
	copy(lines[1:], lines[:chosen])
	lines[0] = first
}
