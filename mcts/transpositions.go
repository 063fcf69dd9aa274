package mcts

import (
	"math/bits"
	"sync/atomic"

	"chuhe/game"
)

// A transpositionTable finds the node that first reached a position, so that a
// node that reaches it by other moves starts from what search has learned there.
// Nodes are never shared, since repetition makes a line's worth depend on its path.
type transpositionTable struct {
	// entries hold the top half of a key above a node's index.
	entries []uint64
	// salt changes whenever nodes move, which forgets every entry at once.
	salt uint64
}

const transpositionBytes = 8

func newTranspositionTable(nodes int) transpositionTable {
	return transpositionTable{entries: make([]uint64, 1<<(bits.Len(uint(nodes))-1))}
}

func (t *transpositionTable) forget() { t.salt += 2 << 32 }

// findOrRecord returns the node recorded for a position and view. If there is none, it records index and returns nil.
func (t *Tree) findOrRecord(index uint32, key uint64, view game.Seat) *node {
	entry := &t.transpositions.entries[key&uint64(len(t.transpositions.entries)-1)]
	check := (key + t.transpositions.salt + uint64(view+2)<<32) >> 32
	if found := atomic.LoadUint64(entry); found>>32 == check {
		return &t.store.nodes[uint32(found)]
	}
	if recorded := check<<32 | uint64(index); t.shared {
		atomic.StoreUint64(entry, recorded)
	} else {
		*entry = recorded
	}
	return nil
}
