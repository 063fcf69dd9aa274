package arena

import (
	"crypto/sha256"
	"fmt"
	"time"

	"chuhe/internal/match/external"
	"chuhe/internal/match/rating"
)

// A Tally sums up a match's games. Results are the first player's. Its zero value is empty.
type Tally struct {
	Games rating.Trinomial
	// Pairs leaves out a game until the other game of its pair has finished.
	Pairs rating.Pentanomial
	// DistinctPairs leaves out a pair that repeats another move for move, as when a book runs out.
	// Such a pair tells nothing new, so the Elo and the sequential test go by these.
	DistinctPairs rating.Pentanomial
	// These two leave out the games that a fault decided.
	Unforfeited      rating.Trinomial
	UnforfeitedPairs rating.Pentanomial
	// Endings counts games by their reason.
	Endings map[string]int
	// Usage and Faults are by player.
	Usage       [2]Usage
	Faults      [2]map[external.Fault]int
	chaseLosses [2]int

	wall      time.Duration
	points    map[int]float64
	forfeited map[int]bool
	// moves is by the game's number.
	moves         map[int]movesHash
	distinct      map[movesHash]bool
	distinctPairs map[[2]movesHash]bool
}

type movesHash [sha256.Size]byte

// Add counts a game.
func (t *Tally) Add(p *Played) {
	if t.points == nil {
		t.points, t.distinct = map[int]float64{}, map[movesHash]bool{}
		t.forfeited, t.moves, t.distinctPairs = map[int]bool{}, map[int]movesHash{}, map[[2]movesHash]bool{}
		t.Endings, t.Faults = map[string]int{}, [2]map[external.Fault]int{{}, {}}
	}
	t.points[p.Index] = p.Points()
	t.moves[p.Index] = sha256.Sum256(fmt.Append(nil, p.Opening.FEN, p.moves(), p.Result))
	t.Games.Add(p.Points())
	if other, ok := t.points[p.Index^1]; ok {
		t.Pairs.Add(other, p.Points())
		if pair := [2]movesHash{t.moves[p.Index&^1], t.moves[p.Index|1]}; !t.distinctPairs[pair] {
			t.distinctPairs[pair] = true
			t.DistinctPairs.Add(other, p.Points())
		}
		if p.Fault == "" && !t.forfeited[p.Index^1] {
			t.UnforfeitedPairs.Add(other, p.Points())
		}
	}
	t.distinct[t.moves[p.Index]] = true
	t.Endings[p.Reason]++
	if p.Reason == chaseReason {
		t.chaseLosses[p.Loser()]++
	}
	if p.Fault != "" {
		t.forfeited[p.Index] = true
		t.Faults[p.Loser()][p.Fault]++
	} else {
		t.Unforfeited.Add(p.Points())
	}
	for player, usage := range p.Usage {
		t.Usage[player].add(usage)
	}
	t.wall += p.Wall
}

// Has reports whether a game has been counted.
func (t *Tally) Has(index int) bool {
	_, ok := t.points[index]
	return ok
}

// Forfeits counts the games that a fault decided.
func (t *Tally) Forfeits() int { return t.Games.Games() - t.Unforfeited.Games() }

// Distinct returns how many of the games differ in their start or their moves.
func (t *Tally) Distinct() int { return len(t.distinct) }

// Estimate rates the first player by the distinct pairs, or by single games until there is one.
func (t *Tally) Estimate() rating.Estimate {
	if t.Pairs.Pairs() == 0 {
		return t.Games.Estimate()
	}
	return t.DistinctPairs.Estimate()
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
