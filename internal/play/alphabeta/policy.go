package alphabeta

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sync/atomic"

	"chuhe/game"
	"chuhe/internal/numeric/kernel"
)

// A policyCache keeps the network's policy for positions that the search comes back to, as each iteration
// does. A line has a lock like a slot's, and then a byte for each move. Its contents never change a result.
type policyCache struct {
	lines  [][lineBytes / 8]uint64
	shared bool
}

const (
	cachedMoves = lineBytes - 8
	// gapsPerNat is the unit of a gap, which is how far a move's logit is under the best one's.
	gapsPerNat = 16
)

func (c *policyCache) line(key uint64) *[lineBytes / 8]uint64 {
	i, _ := bits.Mul64(key, uint64(len(c.lines)))
	return &c.lines[i]
}

func (c *policyCache) prefetch(key uint64) { kernel.Prefetch(c.line(key)) }

// fillGaps sets t.gaps for all the legal moves.
func (t *thread) fillGaps(moves []game.Move) {
	key := t.position.Key()
	line := t.policies.line(key)
	// Like pieces that have changed places give the same key, but list their moves in another order.
	for i, m := range moves {
		key += uint64(i) * uint64(m)
	}
	lock := key
	for i := range line[1:] {
		word := atomic.LoadUint64(&line[1+i])
		binary.LittleEndian.PutUint64(t.gaps[8*i:], word)
		lock ^= word
	}
	if lock == atomic.LoadUint64(&line[0]) {
		return
	}

	logits, top := t.logits[:len(moves)], int32(math.MinInt32)
	t.evaluator.Policy(t.position, moves, logits)
	for _, logit := range logits {
		top = max(top, int32(logit*gapsPerNat))
	}
	for i, logit := range logits {
		t.gaps[i&(maxMoves-1)] = uint8(min(top-int32(logit*gapsPerNat), math.MaxUint8))
	}
	if len(moves) > cachedMoves {
		return
	}
	fresh := [len(line)]uint64{key}
	for i := range fresh[1:] {
		fresh[1+i] = binary.LittleEndian.Uint64(t.gaps[8*i:])
		fresh[0] ^= fresh[1+i]
	}
	if !t.policies.shared {
		*line = fresh
		return
	}
	for i, word := range fresh {
		atomic.StoreUint64(&line[i], word)
	}
}
