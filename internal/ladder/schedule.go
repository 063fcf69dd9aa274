package ladder

import "slices"

const (
	// boutPairs is small so that a pairing that proves lopsided wastes little.
	boutPairs = 2
	// One game in rivalShare is against another run. Without those, runs would
	// be compared only by way of random, thousands of Elo below.
	rivalShare = 4
)

// A bout is a few more pairs of one pairing.
type bout struct {
	first, second *entrant // in the pairing's order
	played        int      // the pairs that came before
}

func (b bout) pairing() pairing { return pairing{b.first.key, b.second.key} }

// A round is a set of bouts that can be played at once.
type round struct {
	*field
	standings standings
	bouts     []bout
	booked    map[pairing]bool
	load      map[string]int // the pairs booked for each key
}

// plan returns the next bouts, or none once each entrant is rated and has its quota of pairs.
func (f *field) plan(s standings, quota int) []bout {
	r := round{field: f, standings: s, booked: map[pairing]bool{}, load: map[string]int{}}
	for i, e := range f.entrants {
		if !s.rated(e) {
			r.book(e, f.below(i))
		}
	}
	if len(r.bouts) > 0 {
		return r.bouts
	}
	for _, e := range f.entrants {
		switch anyone, rivals := f.owed(e, quota); {
		case rivals > r.load[e.key]:
			r.bookBest(e, e.rivals)
		case anyone > r.load[e.key]:
			r.bookBest(e, e.mayChallenge)
		}
	}
	return r.bouts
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

// owed returns how many more pairs an entrant needs: in all, and against other runs.
func (f *field) owed(e *entrant, quota int) (anyone, rivals int) {
	played, _ := f.results.totals(e.key)
	if slices.ContainsFunc(f.entrants, e.rivals) {
		rivals = quota / rivalShare
		for _, other := range f.entrants {
			if e.rivals(other) {
				rivals -= f.results.pairs(e.key, other.key)
			}
		}
	}
	return max(quota-played, rivals, 0), max(rivals, 0)
}

// debt sums the pairs that the entrants still need. A pair pays off up to two.
func (f *field) debt(quota int) (pairs int) {
	for _, e := range f.entrants {
		owed, _ := f.owed(e, quota)
		pairs += owed
	}
	return pairs
}

func (e *entrant) rivals(other *entrant) bool {
	return e.run != nil && other.run != nil && e.run != other.run && e.key != other.key
}

// mayChallenge leaves engines, whose games are slow, to play only their own quota.
func (e *entrant) mayChallenge(other *entrant) bool {
	return e.key != other.key && (e.isEngine() || !other.isEngine())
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
		information := r.standings.information(e, other) / float64(1+r.load[other.key]/boutPairs)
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
	next := bout{a, b, r.results.pairs(a.key, b.key)}
	if !r.booked[next.pairing()] {
		r.bouts, r.booked[next.pairing()] = append(r.bouts, next), true
		r.load[a.key] += boutPairs
		r.load[b.key] += boutPairs
	}
}
