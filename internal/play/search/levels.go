package search

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"
)

// FullSkill is the highest skill level, which has no handicap.
const FullSkill = 20

// A rung is a level whose strength has been measured.
type rung struct {
	Level
	elo int
}

// levelsText is the ladder that scripts/levels.py measures. Its rungs need not be evenly spaced.
//
//go:embed levels.tsv
var levelsText string

var rungs = readRungs(levelsText)

func readRungs(text string) (read []rung) {
	_, rows, _ := strings.Cut(text, "\n")
	for row := range strings.Lines(rows) {
		var r rung
		if _, err := fmt.Sscan(row, &r.Oversight, &r.Nodes, new(int), &r.elo); err != nil {
			panic(fmt.Sprintf("search: levels.tsv has the row %q: %v", row, err))
		}
		read = append(read, r)
	}
	return read
}

// EloRange returns the ratings of the weakest level and of the strongest that has a handicap.
// They are those of the built-in network at xiangqi, above a player that moves at random.
func EloRange() (least, most int) { return rungs[0].elo, rungs[len(rungs)-1].elo }

// SkillElo returns the rating of a skill level below [FullSkill]. The levels divide [EloRange] evenly.
func SkillElo(skill int) int {
	least, most := EloRange()
	return least + (most-least)*skill/(FullSkill-1)
}

// LevelOfSkill returns the level for a number from 0 to [FullSkill].
func LevelOfSkill(skill int) Level {
	if skill >= FullSkill {
		return Level{}
	}
	return LevelOfElo(SkillElo(skill))
}

// LevelOfElo returns the level for a rating within [EloRange], from the two rungs around it.
func LevelOfElo(elo int) Level {
	i := 1 + slices.IndexFunc(rungs[1:], func(r rung) bool { return r.elo >= elo })
	below, above := rungs[i-1], rungs[i]
	share := float64(elo-below.elo) / float64(above.elo-below.elo)
	oversight := below.Oversight + share*(above.Oversight-below.Oversight)
	nodes := float64(below.Nodes) * math.Pow(float64(above.Nodes)/float64(below.Nodes), share)
	// Rounding keeps a player's identity the same on every processor.
	return Level{math.Round(oversight*1e4) / 1e4, int(math.Round(nodes))}
}
