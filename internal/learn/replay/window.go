// Package replay is the replay window: the newest positions with their targets, from which training draws its samples.
package replay

import (
	"slices"
	"sync"

	"chuhe/data"
	"chuhe/game"
)

// An entry is one position of the window: these fields, then the state's
// snapshot. A policy's moves are kept as indices into the list of legal moves.
const (
	winAt      = 0 // two bytes each
	lossAt     = 2
	lenAt      = 4
	placesAt   = 5
	rootsAt    = placesAt + data.PolicyMoves
	snapshotAt = rootsAt + data.PolicyMoves

	// noOutcome, in the length's byte, marks a position from a game without a result.
	noOutcome = 0x80
	// chunkEntries is how many entries are allocated at a time, so that memory follows use.
	chunkEntries = 1 << 14
)

// A Window holds the newest positions with their targets, for training to
// sample. It is safe for concurrent use, and its memory is flat once it is full.
type Window struct {
	gameType   game.Game
	targets    Targets
	entryBytes int

	mu       sync.RWMutex
	capacity int
	// The chunks, end to end, hold count entries from the oldest on.
	chunks        [][]byte
	oldest, count int
	// added is the serial number of the next new position.
	added uint64
}

// NewWindow returns an empty window for up to capacity positions.
func NewWindow(g game.Game, capacity int, targets Targets) *Window {
	return &Window{gameType: g, targets: targets, capacity: capacity, entryBytes: PositionBytes(g)}
}

// PositionBytes returns the memory that a window takes for each position.
func PositionBytes(g game.Game) int { return snapshotAt + len(g.Start().AppendSnapshot(nil)) }

// Len returns the number of positions held.
func (w *Window) Len() int {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.count
}

// Resize changes the capacity. What no longer fits is freed, oldest first.
func (w *Window) Resize(capacity int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.capacity = capacity
	w.trim()
}

func (w *Window) trim() {
	surplus := max(w.count-w.capacity, 0)
	w.oldest, w.count = w.oldest+surplus, w.count-surplus
	w.chunks = slices.Delete(w.chunks, 0, w.oldest/chunkEntries)
	w.oldest %= chunkEntries
}

// Add replays a game and takes in its positions. An illegal game adds nothing.
func (w *Window) Add(g *data.Game) error {
	entries, err := w.entriesOf(g)
	w.mu.Lock()
	defer w.mu.Unlock()
	for entry := range slices.Chunk(entries, w.entryBytes) {
		if w.oldest+w.count == len(w.chunks)*chunkEntries {
			w.chunks = append(w.chunks, make([]byte, chunkEntries*w.entryBytes))
		}
		copy(w.entry(w.count), entry)
		w.count++
		w.added++
	}
	w.trim()
	return err
}

// AddOldest is Add for a game that came before all those held. It takes what fits, and reports whether there is room for more.
func (w *Window) AddOldest(g *data.Game) (room bool, err error) {
	entries, err := w.entriesOf(g)
	w.mu.Lock()
	defer w.mu.Unlock()
	for end := len(entries); end > 0 && w.count < w.capacity; end -= w.entryBytes {
		if w.oldest == 0 {
			w.chunks, w.oldest = slices.Insert(w.chunks, 0, make([]byte, chunkEntries*w.entryBytes)), chunkEntries
		}
		w.oldest, w.count = w.oldest-1, w.count+1
		copy(w.entry(0), entries[end-w.entryBytes:])
	}
	return w.count < w.capacity, err
}

func (w *Window) entriesOf(g *data.Game) ([]byte, error) {
	entries := make([]byte, 0, len(g.Plies)*w.entryBytes)
	plies := make([]targetPly, 0, len(g.Plies))
	_, err := g.Replay(w.gameType, func(ply *data.Ply, s game.State, moves []game.Move) {
		if !ply.Teaches() {
			return
		}
		fields := [snapshotAt]byte{lenAt: ply.Policy.Len}
		for i, m := range ply.Policy.Moves[:ply.Policy.Len] {
			fields[placesAt+i], fields[rootsAt+i] = byte(slices.Index(moves, m)), ply.Policy.Roots[i]
		}
		entries = s.AppendSnapshot(append(entries, fields[:]...))
		plies = append(plies, targetPly{ply, s.Mover()})
	})
	if err != nil {
		return nil, err
	}
	w.setOutcomes(entries, plies, g)
	return entries, nil
}

// entry returns the memory of the n-th oldest position.
func (w *Window) entry(n int) []byte {
	n += w.oldest
	return w.chunks[n/chunkEntries][n%chunkEntries*w.entryBytes:][:w.entryBytes]
}
