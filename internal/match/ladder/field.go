package ladder

import (
	"cmp"
	"maps"
	"slices"

	"chuhe/internal/match/rating"
)

// A field is the players of a ladder, with the games between them.
type field struct {
	// entrants lists random, each run's generations from the oldest, and the anchors.
	entrants []*entrant
	results  results
}

// standings are a field's ratings.
type standings struct {
	*rating.Ratings
	number map[string]int // of each key in the fit
}

// maxPastOpponents bounds the fit, whose cost is cubic, when a long run is rated often.
const maxPastOpponents = 100

func (f *field) fit() (standings, error) {
	// Runs may share a network, which is then one player.
	number := map[string]int{}
	for _, e := range f.entrants {
		if _, numbered := number[e.key]; !numbered {
			number[e.key] = len(number)
		}
	}
	for _, key := range f.pastOpponents(number) {
		number[key] = len(number)
	}
	var matches []rating.Match
	for _, p := range f.results.sorted() {
		first, hasFirst := number[p.First]
		second, hasSecond := number[p.Second]
		if hasFirst && hasSecond {
			matches = append(matches, rating.Match{First: first, Second: second, Results: f.results[p].Pairs})
		}
	}
	ratings, err := rating.Fit(len(number), matches)
	return standings{ratings, number}, err
}

// pastOpponents returns the absent players who have met those present, the most played first.
// A generation that its run has since deleted still links the ones that it met.
func (f *field) pastOpponents(present map[string]int) []string {
	pairs := map[string]int{}
	for p, played := range f.results {
		for _, side := range [][2]string{{p.First, p.Second}, {p.Second, p.First}} {
			_, isPresent := present[side[0]]
			if _, metPresent := present[side[1]]; metPresent && !isPresent {
				pairs[side[0]] += played.Pairs.Pairs()
			}
		}
	}
	keys := slices.SortedFunc(maps.Keys(pairs), func(a, b string) int {
		return cmp.Or(cmp.Compare(pairs[b], pairs[a]), cmp.Compare(a, b))
	})
	return keys[:min(len(keys), maxPastOpponents)]
}

func (s standings) rated(e *entrant) bool { return s.Connected(0, s.number[e.key]) }

func (s standings) lead(a, b *entrant) rating.Interval {
	return s.Lead(s.number[a.key], s.number[b.key])
}

func (s standings) information(a, b *entrant) float64 {
	return s.Information(s.number[a.key], s.number[b.key])
}
