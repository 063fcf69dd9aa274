// Package tournament plays many matches at once, and rates their players together.
// Its runner also plays the ladder's games.
package tournament

import (
	"cmp"
	"context"
	"slices"

	"chuhe/internal/match/arena"
	"chuhe/internal/store/output"
)

// A Pairing is two players by their numbers.
type Pairing [2]int

// RoundRobin pairs each player with each other.
func RoundRobin(players int) (pairings []Pairing) {
	for a := range players {
		for b := a + 1; b < players; b++ {
			pairings = append(pairings, Pairing{a, b})
		}
	}
	return pairings
}

// Gauntlet pairs the first player with each other.
func Gauntlet(players int) []Pairing { return RoundRobin(players)[:players-1] }

// A Tournament is some matches under the same conditions.
type Tournament struct {
	players  []*arena.Player
	pairings []Pairing
	matches  arena.Matches
	tallies  []arena.Tally
}

// New returns a tournament whose matches are like conditions, but for their players.
func New(conditions arena.Match, players []*arena.Player, pairings []Pairing) *Tournament {
	t := &Tournament{players: players, pairings: pairings, tallies: make([]arena.Tally, len(pairings))}
	for i, p := range pairings {
		m := conditions
		m.Players, m.Pairing = [2]*arena.Player{players[p[0]], players[p[1]]}, i
		// Shared openings would tie the matches' errors together, and the fit takes them to be independent.
		m.Seed += uint64(i) << 32
		t.matches = append(t.matches, &m)
	}
	return t
}

// Of returns the tournament that a journal holds, for its report.
func Of(stored *arena.Stored) *Tournament {
	t := &Tournament{matches: stored.Matches, tallies: make([]arena.Tally, len(stored.Matches))}
	for _, m := range stored.Matches {
		pairing := Pairing{-1, -1}
		for side, p := range m.Players {
			for number, known := range t.players {
				// Two players may be alike, but none meets itself.
				if pairing[side] < 0 && known.About == p.About && number != pairing[0] {
					pairing[side] = number
				}
			}
			if pairing[side] < 0 {
				pairing[side], t.players = len(t.players), append(t.players, p)
			}
		}
		t.pairings = append(t.pairings, pairing)
	}
	for _, p := range stored.Games {
		t.tallies[p.Pairing].Add(p)
	}
	return t
}

// Fingerprint is the same for tournaments that can share a journal.
func (t *Tournament) Fingerprint() string { return t.matches.Fingerprint() }

// Options say how much of a tournament to play, and where to keep it.
type Options struct {
	// Games is for each pairing, and includes those in the journal.
	Games int
	// Journal and PGN may be "".
	Journal, PGN string
	Guard        output.Guard
	// Finished, unless it is nil, is called after each new game with its match and the number played in all.
	Finished func(m *arena.Match, p *arena.Played, total int)
}

// legGames weighs the cost of starting engines against keeping an interrupted tournament even.
const legGames = 10

// Play plays the games that are lacking. If ctx ends, it returns ctx's error, and the report is of the games so far.
func (t *Tournament) Play(ctx context.Context, o Options) error {
	total := 0
	count := func(p *arena.Played) {
		t.tallies[p.Pairing].Add(p)
		total++
	}
	archive, err := t.matches.OpenArchive(arena.Files{Journal: o.Journal, PGN: o.PGN, Guard: o.Guard}, count)
	if err != nil {
		return err
	}
	finished := func(p *arena.Played) error {
		if count(p); o.Finished != nil {
			o.Finished(t.matches[p.Pairing], p, total)
		}
		return archive.Add(p)
	}
	workers := slices.MinFunc(t.matches, func(a, b *arena.Match) int { return a.Concurrency() - b.Concurrency() }).Concurrency()
	// A small tournament gets short legs, so that every worker has one.
	length := min(max(o.Games*len(t.matches)/workers/4, 1)*2, legGames)
	var legs []Leg
	for first := 0; first < o.Games; first += length {
		for i, m := range t.matches {
			leg := Leg{Match: func() (*arena.Match, error) { return m, nil }, Finished: finished}
			for index := first; index < min(first+length, o.Games); index++ {
				if !t.tallies[i].Has(index) {
					leg.Games = append(leg.Games, index)
				}
			}
			if len(leg.Games) > 0 {
				legs = append(legs, leg)
			}
		}
	}
	err = PlayLegs(ctx, workers, slices.Values(legs))
	return cmp.Or(archive.Close(), err)
}
