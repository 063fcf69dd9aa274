package retrograde

import (
	"context"
	"math/bits"
	"sync"
	"sync/atomic"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/index"
	"chuhe/internal/endgame/tablefile"
)

// A table is all the values of one material, in memory.
type table struct {
	*index.Index
	values []tablefile.Value
}

// A solver fills one table. Each of its passes writes only the values of one side to move, and reads
// only the other side's or its own position's, so its threads need no locks and their order does not matter.
type solver struct {
	table
	ctx context.Context
	// smaller has the table that the capture of each piece leads to, or nil if that draws by the rules.
	smaller [2][index.Kinds]*table
	workers []*worker
}

// A worker is one thread of a solver.
type worker struct {
	*solver
	*board
	numbers []int
	referee *xiangqi.Position
}

// A numberSet has a bit for each number. It is safe for concurrent use.
type numberSet []atomic.Uint64

func (s *solver) newSet() numberSet { return make(numberSet, (s.Size()+63)/64) }

func (n numberSet) has(number int) bool { return n[number>>6].Load()>>(number&63)&1 != 0 }
func (n numberSet) remove(number int)   { n[number>>6].And(^(1 << (number & 63))) }

func (n numberSet) add(number int) {
	// Looking first spares most of the locked writes.
	if !n.has(number) {
		n[number>>6].Or(1 << (number & 63))
	}
}

// inParallel shares out the numbers of one side to move, in ranges.
func (s *solver) inParallel(mover game.Seat, work func(w *worker, start, end int)) {
	const share = 1 << 16
	var next atomic.Int64
	var done sync.WaitGroup
	first := int(mover) * s.PerMover
	for _, w := range s.workers {
		done.Go(func() {
			for start := int(next.Add(share)) - share; start < s.PerMover && s.ctx.Err() == nil; start = int(next.Add(share)) - share {
				work(w, first+start, first+min(start+share, s.PerMover))
			}
		})
	}
	done.Wait()
}

// forAll puts a worker's board at each number of one side to move whose value is undecided.
func (s *solver) forAll(mover game.Seat, visit func(*worker)) {
	s.inParallel(mover, func(w *worker, start, end int) {
		for number := start; number < end; number++ {
			if s.values[number].Undecided() {
				w.goTo(number)
				visit(w)
			}
		}
	})
}

// forMembers is forAll for the members of a set, which it takes out unless keep is true. It reports whether visit was true for any.
func (s *solver) forMembers(set numberSet, keep bool, mover game.Seat, visit func(*worker) bool) bool {
	var some atomic.Bool
	s.inParallel(mover, func(w *worker, start, end int) {
		found := false
		for word := start >> 6; word<<6 < end; word++ {
			members := set[word].Load()
			if members == 0 {
				continue
			}
			members &= ^uint64(0) << max(start-word<<6, 0) & (^uint64(0) >> max(word<<6+64-end, 0))
			if !keep {
				set[word].And(^members)
			}
			for ; members != 0; members &= members - 1 {
				if number := word<<6 + bits.TrailingZeros64(members); s.values[number].Undecided() {
					w.goTo(number)
					found = visit(w) || found
				}
			}
		}
		if found {
			some.Store(true)
		}
	})
	return some.Load()
}

// markPredecessors adds to a set the undecided positions that lead to the board's without a capture.
func (w *worker) markPredecessors(set numberSet) {
	w.numbers = w.appendPredecessors(w.numbers[:0])
	// Keeping the undecided ones without a branch lets their cache misses overlap.
	values, numbers, n := w.values, w.numbers, 0
	for _, number := range numbers {
		if numbers[n] = number; values[number].Undecided() {
			n++
		}
	}
	for _, number := range numbers[:n] {
		set.add(number)
	}
}

// afterCapture returns the value of the position that the board shows during a capture, for the victim's side.
func (w *worker) afterCapture(victim xiangqi.Piece) tablefile.Value {
	smaller := w.smaller[victim.Side][victim.Kind]
	if smaller == nil {
		return tablefile.Draw
	}
	p := w.position(victim.Side)
	p.Order()
	return smaller.values[smaller.Number(&p)]
}
