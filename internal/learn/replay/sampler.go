package replay

import (
	"encoding/binary"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"chuhe/data"
	"chuhe/game"
)

// An Example is a position with its targets.
type Example struct {
	State game.State
	// Policy has a probability for each of Moves, which are all the legal ones. It is all zero for a ply that teaches only its value.
	Moves  []game.Move
	Policy []float32
	// Outcome holds the mover's chances to win, draw and lose. It is all zero
	// for a game without a result.
	Outcome [3]float32
}

// A Sampler draws examples from a window. Each thread needs its own.
type Sampler struct {
	window  *Window
	picks   []int
	entries []byte
	example Example
}

// NewSampler returns a sampler of the window.
func (w *Window) NewSampler() *Sampler {
	return &Sampler{window: w, example: Example{
		State:  w.gameType.Start(),
		Moves:  make([]game.Move, 0, game.MaxMoves),
		Policy: make([]float32, 0, game.MaxMoves),
	}}
}

// Draw yields n examples, chosen evenly and independently among the newest
// positions of a window that is not empty. Each is good until the next.
func (s *Sampler) Draw(n, newest int, random *rand.Rand) iter.Seq[*Example] {
	return func(yield func(*Example) bool) {
		s.fetch(n, func(int) int { return random.IntN(min(newest, s.window.count)) })
		for entry := range slices.Chunk(s.entries, s.window.entryBytes) {
			if s.example.load(entry); !yield(&s.example) {
				return
			}
		}
	}
}

// Show yields each card with its example, which is good until the next. A position that has since left the window gives way to another.
func (s *Sampler) Show(cards []Card) iter.Seq2[Card, *Example] {
	return func(yield func(Card, *Example) bool) {
		w := s.window
		s.fetch(len(cards), func(i int) int { return int((w.added - 1 - cards[i].serial) % uint64(w.count)) })
		for i, card := range cards {
			if s.example.load(s.entries[i*w.entryBytes:][:w.entryBytes]); !yield(card, &s.example) {
				return
			}
		}
	}
}

// Replay visits the examples of one game, in order, with the targets that the window would give them. It adds nothing to the window.
func (s *Sampler) Replay(g *data.Game, visit func(*Example)) error {
	entries, err := s.window.entriesOf(g)
	for entry := range slices.Chunk(entries, s.window.entryBytes) {
		s.example.load(entry)
		visit(&s.example)
	}
	return err
}

// fetch copies entries in one tight loop, which lets their cache misses overlap
// and holds the lock only briefly.
func (s *Sampler) fetch(n int, ageOf func(i int) int) {
	w := s.window
	w.mu.RLock()
	defer w.mu.RUnlock()
	s.picks, s.entries = s.picks[:0], s.entries[:0]
	for i := range n {
		s.picks = append(s.picks, w.count-1-ageOf(i))
	}
	for _, pick := range s.picks {
		s.entries = append(s.entries, w.entry(pick)...)
	}
}

func (e *Example) load(entry []byte) {
	e.State.Restore(entry[snapshotAt:])
	e.Moves = e.State.AppendMoves(e.Moves[:0])
	e.Policy = e.Policy[:len(e.Moves)]

	named := int(entry[lenAt] &^ noOutcome)
	var mass, rest float32
	for _, root := range entry[rootsAt:][:named] {
		mass += squared(root)
	}
	if others := len(e.Moves) - named; named > 0 && others > 0 && mass < 1 {
		rest, mass = (1-mass)/float32(others), 1
	}
	for i := range e.Policy {
		e.Policy[i] = rest
	}
	for i, place := range entry[placesAt:][:named] {
		e.Policy[place] = squared(entry[rootsAt+i]) / max(mass, 1e-6)
	}

	e.Outcome = [3]float32{}
	if entry[lenAt]&noOutcome == 0 {
		win := float32(binary.LittleEndian.Uint16(entry[winAt:])) / math.MaxUint16
		loss := float32(binary.LittleEndian.Uint16(entry[lossAt:])) / math.MaxUint16
		e.Outcome = [3]float32{win, max(1-win-loss, 0), loss}
	}
}

// squared turns one of a policy's Roots into a probability.
func squared(root uint8) float32 { return float32(root) * float32(root) * (1.0 / (255 * 255)) }
