package mcts

import (
	"math/bits"
	"sync/atomic"

	"chuhe/game"
)

// A twinTable finds the node that first reached a position, so that a node that
// reaches it by other moves starts from what search has learned there. Nodes
// are never shared, since repetition makes a line's worth depend on its path.
type twinTable struct {
	// entries hold the top half of a key above a node's index.
	entries []uint64
	// salt changes whenever nodes move, which forgets every entry at once.
	salt uint64
}

const twinBytes = 8

func newTwinTable(nodes int) twinTable {
	return twinTable{entries: make([]uint64, 1<<(bits.Len(uint(nodes))-1))}
}

func (t *twinTable) forget() { t.salt += 2 << 32 }

// twinOf returns the node noted for a position, scored from the given view. If there is none, it notes this one.
func (t *Tree) twinOf(index uint32, key uint64, view game.Seat) *node {
	entry := &t.twins.entries[key&uint64(len(t.twins.entries)-1)]
	check := (key + t.twins.salt + uint64(view+2)<<32) >> 32
	if found := atomic.LoadUint64(entry); found>>32 == check {
		return &t.store.nodes[uint32(found)]
	}
	if noted := check<<32 | uint64(index); t.shared {
		atomic.StoreUint64(entry, noted)
	} else {
		*entry = noted
	}
	return nil
}
