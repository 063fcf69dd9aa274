package ladder

import "slices"

const (
	// miniMatchPairs is small so that a pairing that proves lopsided wastes little.
	miniMatchPairs = 2
	// One game in crossRunEvery is against another run. Without those, runs would
	// be compared only by way of random, thousands of Elo below.
	crossRunEvery = 4
)

// A miniMatch is a few more pairs of one pairing.
type miniMatch struct {
	first, second *entrant // in the pairing's order
	played        int      // the pairs that came before
}

func (m miniMatch) pairing() pairing { return pairing{m.first.key, m.second.key} }

// A round is a set of mini-matches that can be played at once.
type round struct {
	*field
	standings   standings
	miniMatches []miniMatch
	booked      map[pairing]bool
	load        map[string]int // the pairs booked for each key
}

// plan returns the next mini-matches, or none once each entrant is rated and has its quota of pairs.
func (f *field) plan(s standings, quota int) []miniMatch {
	r := round{field: f, standings: s, booked: map[pairing]bool{}, load: map[string]int{}}
	for i, e := range f.entrants {
		if !s.rated(e) {
			r.book(e, f.below(i))
		}
	}
	if len(r.miniMatches) > 0 {
		return r.miniMatches
	}
	for _, e := range f.entrants {
		switch anyone, crossRun := f.pairsNeeded(e, quota); {
		case crossRun > r.load[e.key]:
			r.bookBest(e, e.inOtherRun)
		case anyone > r.load[e.key]:
			r.bookBest(e, e.mayChallenge)
		}
	}
	return r.miniMatches
}

// below returns a newcomer's first opponent: the entrant listed before it, or
// random for the start of a run.
func (f *field) below(i int) *entrant {
	e := f.entrants[i]
	for _, other := range slices.Backward(f.entrants[:i]) {
		if other.key != e.key && (e.run == nil || e.run == other.run) {
			return other
		}
	}
	return f.entrants[0]
}

// pairsNeeded returns how many more pairs an entrant needs: in all, and against other runs.
func (f *field) pairsNeeded(e *entrant, quota int) (anyone, crossRun int) {
	played, _ := f.results.totals(e.key)
	if slices.ContainsFunc(f.entrants, e.inOtherRun) {
		crossRun = quota / crossRunEvery
		for _, other := range f.entrants {
			if e.inOtherRun(other) {
				crossRun -= f.results.pairs(e.key, other.key)
			}
		}
	}
	return max(quota-played, crossRun, 0), max(crossRun, 0)
}

// totalNeeded sums the pairs that the entrants still need. One pair played counts for both its players.
func (f *field) totalNeeded(quota int) (pairs int) {
	for _, e := range f.entrants {
		needed, _ := f.pairsNeeded(e, quota)
		pairs += needed
	}
	return pairs
}

func (e *entrant) inOtherRun(other *entrant) bool {
	return e.run != nil && other.run != nil && e.run != other.run && e.key != other.key
}

// mayChallenge leaves anchors other than random, whose games may be slow, to play only their own quota.
func (e *entrant) mayChallenge(other *entrant) bool {
	return e.key != other.key && (e.isOutsider() || !other.isOutsider())
}

// bookBest books the most informative of the allowed opponents.
func (r *round) bookBest(e *entrant, allowed func(*entrant) bool) {
	var best *entrant
	most := -1.0
	for _, other := range r.entrants {
		if !allowed(other) || r.booked[pairingOf(e.key, other.key)] {
			continue
		}
		// The fit knows nothing of this round's bookings. Without the discount,
		// everyone would pick the same newcomer.
		information := r.standings.information(e, other) / float64(1+r.load[other.key]/miniMatchPairs)
		if information > most {
			best, most = other, information
		}
	}
	if best != nil {
		r.book(e, best)
	}
}

func (r *round) book(a, b *entrant) {
	if a.key > b.key {
		a, b = b, a
	}
	next := miniMatch{a, b, r.results.pairs(a.key, b.key)}
	if !r.booked[next.pairing()] {
		r.miniMatches, r.booked[next.pairing()] = append(r.miniMatches, next), true
		r.load[a.key] += miniMatchPairs
		r.load[b.key] += miniMatchPairs
	}
}
