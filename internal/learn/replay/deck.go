package replay

import "math/bits"

// A Card names a position of a window by its place among all that the window has taken in.
type Card struct {
	serial uint64
	// Use grows by one each time the position is dealt, from a start that varies with the position.
	Use uint
}

// A Deck deals each position of a window once before it deals any again, however the window moves or grows.
// Independent draws would leave one position in twelve unused at a reuse of 2.5, and use others six times.
//
// A hand goes round a dial, on which a position stands at its serial number with the bits reversed.
// So the cards of a batch are spread evenly over the window, and a game's plies come far apart.
type Deck struct {
	window     *Window
	hand, laps uint64
}

// NewDeck returns a deck of the window, whose hand begins at any given place.
func (w *Window) NewDeck(hand uint64) *Deck { return &Deck{window: w, hand: hand} }

// Deal fills cards from the newest positions of a window that is not empty.
func (d *Deck) Deal(cards []Card, newest int) {
	d.window.mu.RLock()
	last, span := d.window.added-1, uint64(min(newest, d.window.count))
	d.window.mu.RUnlock()
	// The dial has a mark for each of the last 2^width serial numbers.
	width := bits.Len64(span)
	for dealt := 0; dealt < len(cards); {
		var carry uint64
		d.hand, carry = bits.Add64(d.hand, 1<<(64-width), 0)
		d.laps += carry
		if age := (last - bits.Reverse64(d.hand)) & (1<<width - 1); age < span {
			cards[dealt] = Card{last - age, uint(d.laps) + uint(bits.OnesCount64(last-age))}
			dealt++
		}
	}
}
