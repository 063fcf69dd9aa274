package ladder

import (
	"cmp"
	"maps"
	"slices"

	"chuhe/internal/rating"
)

// A pairing is two players' keys, in alphabetical order.
type pairing struct {
	First  string `json:"first"`
	Second string `json:"second"`
}

func pairingOf(a, b string) pairing { return pairing{min(a, b), max(a, b)} }

// A record is the outcome of a pairing's games.
type record struct {
	Pairs rating.Pentanomial `json:"pairs"` // the first player's
	// Forfeits counts the games that either player lost by a crash or the like.
	Forfeits int `json:"forfeits,omitempty"`
}

// results holds every game played under one set of conditions.
type results map[pairing]record

func (r results) add(p pairing, more record) {
	sum := r[p]
	for bin, count := range more.Pairs {
		sum.Pairs[bin] += count
	}
	sum.Forfeits += more.Forfeits
	r[p] = sum
}

// merge takes in another folder's results. A pairing plays the same openings in
// the same order everywhere, so the longer of two records includes the other.
func (r results) merge(other results) {
	for p, theirs := range other {
		if theirs.Pairs.Pairs() > r[p].Pairs.Pairs() {
			r[p] = theirs
		}
	}
}

func (r results) pairs(a, b string) int { return r[pairingOf(a, b)].Pairs.Pairs() }

// totals returns a player's pairs, and the forfeits on either side in them.
func (r results) totals(key string) (pairs, forfeits int) {
	for p, played := range r {
		if p.First == key || p.Second == key {
			pairs, forfeits = pairs+played.Pairs.Pairs(), forfeits+played.Forfeits
		}
	}
	return pairs, forfeits
}

// sorted lists the pairings, so that no map order reaches a file or a sum.
func (r results) sorted() []pairing {
	return slices.SortedFunc(maps.Keys(r), func(a, b pairing) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Second, b.Second))
	})
}
