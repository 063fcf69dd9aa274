// Package hidden deals the covered pieces of banqi and jieqi.
package hidden

import (
	"math/rand/v2"
	"slices"
)

// A Reveal says which piece a covered square turned out to hold.
type Reveal struct{ Square, Piece uint8 }

// Dealt returns the piece that a shuffle puts on a covered square. The pool
// counts the unseen pieces by their number, and may outnumber the covered squares.
//
// It shuffles the pool as it stood before the past reveals, so the order of play
// does not matter. A past reveal that the shuffle did not make, as in a book
// opening, trades places with the piece that it showed.
func Dealt(shuffle *rand.PCG, pool []uint8, covered []uint8, past []Reveal, square uint8) uint8 {
	const nowhere, shown = 255, 255
	pieces, places := make([]uint8, 0, 32), append(make([]uint8, 0, 32), covered...)
	for piece, count := range pool {
		for range count {
			pieces = append(pieces, uint8(piece))
		}
	}
	for _, r := range past {
		pieces, places = append(pieces, r.Piece), append(places, r.Square)
	}
	for len(places) < len(pieces) {
		places = append(places, nowhere)
	}
	slices.Sort(pieces)
	slices.Sort(places)
	rand.New(shuffle).Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })

	for _, r := range past {
		i := slices.Index(places, r.Square)
		if pieces[i] != r.Piece {
			j := slices.Index(pieces, r.Piece)
			places[i], places[j], i = places[j], places[i], j
		}
		pieces[i] = shown
	}
	return pieces[slices.Index(places, square)]
}
