package data

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"chuhe/game"
)

// An entry is one position of the window: these fields, then the state's
// snapshot. A policy's moves are kept as places in the list of legal moves.
const (
	winAt      = 0 // two bytes each
	lossAt     = 2
	lenAt      = 4
	placesAt   = 5
	rootsAt    = placesAt + PolicyMoves
	snapshotAt = rootsAt + PolicyMoves

	// noOutcome, in the length's byte, marks a position from a game without a result.
	noOutcome = 0x80
	// chunkEntries is how many entries are allocated at a time, so that memory follows use.
	chunkEntries = 1 << 14
)

// A Window holds the newest positions with their targets, for training to
// sample. It is safe for concurrent use, and its memory is flat once it is full.
type Window struct {
	rules        game.Game
	searchWeight float32
	capacity     int64
	entryBytes   int

	mu     sync.RWMutex
	chunks [][]byte
	added  int64
}

// NewWindow returns an empty window for up to capacity positions.
//
// A position's value target is searchWeight parts its own search value, and
// otherwise the next position's target; the last position's next is the result.
func NewWindow(rules game.Game, capacity int, searchWeight float32) *Window {
	return &Window{
		rules: rules, searchWeight: searchWeight, capacity: int64(capacity),
		entryBytes: snapshotAt + len(rules.Start().AppendSnapshot(nil)),
	}
}

// Len returns the number of positions held.
func (w *Window) Len() int {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return int(min(w.added, w.capacity))
}

// Add replays a game and takes in its positions. An illegal game adds nothing.
func (w *Window) Add(g *Game) error {
	entries := make([]byte, 0, len(g.Plies)*w.entryBytes)
	taught := make([]taughtPly, 0, len(g.Plies))
	_, err := g.Replay(w.rules, func(ply *Ply, s game.State, moves []game.Move) {
		if ply.Policy.Len == 0 {
			return
		}
		fields := [snapshotAt]byte{lenAt: ply.Policy.Len}
		for i, m := range ply.Policy.Moves[:ply.Policy.Len] {
			fields[placesAt+i], fields[rootsAt+i] = byte(slices.Index(moves, m)), ply.Policy.Roots[i]
		}
		entries = s.AppendSnapshot(append(entries, fields[:]...))
		taught = append(taught, taughtPly{ply, s.Mover()})
	})
	if err != nil {
		return err
	}
	w.setOutcomes(entries, taught, g)

	w.mu.Lock()
	defer w.mu.Unlock()
	for entry := range slices.Chunk(entries, w.entryBytes) {
		if w.added < w.capacity && w.added%chunkEntries == 0 {
			w.chunks = append(w.chunks, make([]byte, chunkEntries*w.entryBytes))
		}
		copy(w.entry(w.added), entry)
		w.added++
	}
	return nil
}

type taughtPly struct {
	*Ply
	mover game.Seat
}

// setOutcomes works back from the result, blending in each position's search value.
func (w *Window) setOutcomes(entries []byte, plies []taughtPly, g *Game) {
	var wins [2]float32 // by seat
	for seat := range game.Seat(2) {
		wins[seat] = float32(max(g.Result.Score(seat), 0))
	}
	weight := w.searchWeight
	if g.Source == Imported {
		weight = 0
	}
	for i, ply := range slices.Backward(plies) {
		win, loss := &wins[ply.mover], &wins[ply.mover.Other()]
		*win += weight * ((1-ply.Draw+ply.Value)/2 - *win)
		*loss += weight * ((1-ply.Draw-ply.Value)/2 - *loss)
		entry := entries[i*w.entryBytes:]
		binary.LittleEndian.PutUint16(entry[winAt:], uint16(min(max(*win, 0), 1)*math.MaxUint16))
		binary.LittleEndian.PutUint16(entry[lossAt:], uint16(min(max(*loss, 0), 1)*math.MaxUint16))
		if g.Result == game.Ongoing {
			entry[lenAt] |= noOutcome
		}
	}
}

// entry returns the memory of the n-th position ever added.
func (w *Window) entry(n int64) []byte {
	n %= w.capacity
	return w.chunks[n/chunkEntries][int(n%chunkEntries)*w.entryBytes:][:w.entryBytes]
}
