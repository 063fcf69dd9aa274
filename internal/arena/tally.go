package arena

import (
	"crypto/sha256"
	"fmt"
	"time"

	"chuhe/internal/rating"
)

// A Tally sums up a match's games. Results are the first player's. Its zero value is empty.
type Tally struct {
	Games rating.Trinomial
	// Pairs leaves out a game whose twin has not finished.
	Pairs rating.Pentanomial
	// Endings counts games by their reason.
	Endings map[string]int
	// Usage and Faults are by player.
	Usage  [2]Usage
	Faults [2]map[Fault]int

	wall     time.Duration
	points   map[int]float64
	distinct map[[sha256.Size]byte]bool
}

// Add counts a game.
func (t *Tally) Add(p *Played) {
	if t.points == nil {
		t.points, t.distinct = map[int]float64{}, map[[sha256.Size]byte]bool{}
		t.Endings, t.Faults = map[string]int{}, [2]map[Fault]int{{}, {}}
	}
	t.points[p.Index] = p.Points()
	t.Games.Add(p.Points())
	if twin, ok := t.points[p.Index^1]; ok {
		t.Pairs.Add(twin, p.Points())
	}
	t.distinct[sha256.Sum256(fmt.Append(nil, p.Opening.FEN, p.moves()))] = true
	t.Endings[p.Reason]++
	if p.Fault != "" {
		t.Faults[p.Loser()][p.Fault]++
	}
	for player, usage := range p.Usage {
		t.Usage[player].add(usage)
	}
	t.wall += p.Wall
}

func (t *Tally) has(index int) bool {
	_, ok := t.points[index]
	return ok
}

// Distinct returns how many of the games differ in their start or their moves.
func (t *Tally) Distinct() int { return len(t.distinct) }

// Estimate rates the first player by the pairs, or by single games until there is one.
func (t *Tally) Estimate() rating.Estimate {
	if t.Pairs.Pairs() == 0 {
		return t.Games.Estimate()
	}
	return t.Pairs.Estimate()
}

// Overheads returns two shares of the games' wall time: that in which neither
// player was thinking, and the part of it that went to the players' own setup.
func (t *Tally) Overheads() (referee, setup float64) {
	if t.wall <= 0 {
		return 0, 0
	}
	both := t.Usage[0]
	both.add(t.Usage[1])
	return float64(t.wall-both.Time) / float64(t.wall), float64(both.Setup) / float64(t.wall)
}
