package pipeline

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"

	"chuhe/data"
	"chuhe/internal/store/rundir"
)

// repeatPositions is how far back a stage looks for its own games. It is above the length of the longest gate.
const repeatPositions = 1 << 19

// repeats knows the games that were stored since the last candidate was taken. A stage that was interrupted
// begins again with the same networks and random streams, so it plays some of them again.
// It is safe for concurrent use, and a nil one knows no game.
type repeats struct {
	mu     sync.Mutex
	stored map[fingerprint]int
}

func newRepeats(archive *rundir.Archive, candidateAt int64) *repeats {
	r := &repeats{stored: map[fingerprint]int{}}
	for stored, err := range archive.After(max(candidateAt, archive.Totals.Positions-repeatPositions)) {
		if err == nil && stored.Source != data.Imported {
			r.stored[movesOf(stored.Game)]++
		}
	}
	return r
}

// has reports whether a game is stored already. Each stored game answers once, since in a small game two may be alike by chance.
func (r *repeats) has(g *data.Game) bool {
	if r == nil {
		return false
	}
	key := movesOf(g)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stored[key] == 0 {
		return false
	}
	r.stored[key]--
	return true
}

func movesOf(g *data.Game) fingerprint {
	text := append([]byte(g.Start), 0)
	for i := range g.Plies {
		text = binary.LittleEndian.AppendUint16(text, uint16(g.Plies[i].Move))
	}
	sum := sha256.Sum256(text)
	return fingerprint(sum[:])
}
