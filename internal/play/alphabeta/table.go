package alphabeta

import (
	"math"
	"math/bits"
	"sync/atomic"

	"chuhe/game"
	"chuhe/internal/numeric/kernel"
)

// A bound says what an entry's score is to the true one.
type bound uint8

const (
	noBound bound = iota
	lowerBound
	upperBound
	exact
)

// An entry is what the table knows of a position: a move, a score, the network's evaluation, a depth and a bound.
type entry uint64

func newEntry(m game.Move, score int, network evaluation, depth int, b bound) entry {
	return entry(m) | entry(uint16(score))<<16 | entry(uint16(network.score))<<32 | entry(uint8(depth))<<48 | entry(b)<<56 | entry(network.draw)<<58
}

func (e entry) move() game.Move     { return game.Move(e) }
func (e entry) score() int          { return int(int16(e >> 16)) }
func (e entry) network() evaluation { return evaluation{int(int16(e >> 32)), int(e >> 58)} }
func (e entry) depth() int          { return int(uint8(e >> 48)) }
func (e entry) bound() bound        { return bound(e>>56) & exact }

// beyond reports whether the entry proves its score to be on the side of the threshold that it is on.
func (e entry) beyond(score, threshold int) bool {
	return e.bound()&(upperBound>>one(score >= threshold)) != 0
}

// A slot's lock is 48 bits of the key mixed with the entry, above the age. So a slot
// that two threads wrote at once matches no position (Hyatt and Mann, 2002).
type slot struct{ lock, entry uint64 }

func lockOf(key, entry uint64) uint64 { return (key^entry)<<16 ^ entry&^math.MaxUint16 }

// A bucket fills a cache line.
type bucket [4]slot

const lineBytes = 64

// A table is the transposition table, which the threads share.
type table struct {
	buckets []bucket
	// age counts searches. A slot from before firstAge is empty, so forgetting takes no time.
	age, firstAge uint16
	shared        bool
}

func (t *table) forget() {
	t.nextSearch()
	t.firstAge = t.age
}

func (t *table) nextSearch() {
	if t.age++; t.age == 0 {
		clear(t.buckets)
		t.age, t.firstAge = 1, 1
	}
}

func (t *table) bucket(key uint64) *bucket {
	i, _ := bits.Mul64(key, uint64(len(t.buckets)))
	return &t.buckets[i]
}

func (t *table) prefetch(key uint64) { kernel.Prefetch(t.bucket(key)) }

// probe returns the position's slot and entry, or else the slot that is least worth keeping.
func (t *table) probe(key uint64) (_ *slot, _ entry, found bool) {
	b, least := t.bucket(key), math.MaxInt
	for i := range b {
		lock, e := atomic.LoadUint64(&b[i].lock), atomic.LoadUint64(&b[i].entry)
		if uint16(lock) < t.firstAge {
			// Slots fill in order.
			return &b[i], 0, false
		}
		if (lock^lockOf(key, e))>>16 == 0 {
			return &b[i], entry(e), true
		}
		least = min(least, (entry(e).depth()+4*int(uint16(lock)))<<2|i)
	}
	return &b[least&3], 0, false
}

func (t *table) store(s *slot, key uint64, e entry) {
	if lock := lockOf(key, uint64(e)) | uint64(t.age); t.shared {
		atomic.StoreUint64(&s.lock, lock)
		atomic.StoreUint64(&s.entry, uint64(e))
	} else {
		*s = slot{lock, uint64(e)}
	}
}
