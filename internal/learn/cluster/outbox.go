package cluster

import (
	"context"
	"slices"
	"sync"
	"time"

	"chuhe/data"
	"chuhe/game"
)

// A thread's allowance is how many plies may be queued before it pauses. It doubles
// with each prompt receipt and halves with each late one, because games that wait
// for a busy learner come from an outdated champion by the time it trains on them.
const (
	leastAllowance = 1 << 8
	firstAllowance = 1 << 11
	mostAllowance  = 1 << 13
	promptReceipt  = time.Second
)

// A batch's weight starts small, and then follows the time that one takes to send, so that
// on a slow link no ping waits long behind it.
const (
	leastBatchWeight = 1 << 10
	briefSending     = time.Second
)

// queuedGames are one game, or a gate's pair, which must travel together.
type queuedGames struct {
	*assignment
	games []*data.Game
}

// A numberedBatch is a batch that has its number. It never changes, however often it is sent.
type numberedBatch struct {
	*batch
	number   uint64
	gameType game.Game
	content  []byte
	madeAt   time.Time
}

// An outbox holds a worker's finished games until the learner has them. Any
// number of players may use it, and one sender.
type outbox struct {
	name    string
	threads int
	// current is the batch that has no receipt yet, and batches counts them all. Only the sender uses these.
	current *numberedBatch
	batches uint64
	// batchWeight bounds the next.
	batchWeight int

	mu      sync.Mutex
	changed sync.Cond
	waiting []queuedGames
	weight  int
	// allowance is for one thread.
	allowance int
	closed    bool
	tally     Tally
}

// A Tally counts a worker's games.
type Tally struct {
	// Played includes the games that are Stored or Refused, and those that are yet to be.
	Played, Stored, Refused int64
	// Positions counts those of the stored games.
	Positions int64
	// Held is set while the threads wait for the learner to take games.
	Held bool
}

// Unsettled counts the games that have no receipt.
func (t Tally) Unsettled() int64 { return t.Played - t.Stored - t.Refused }

func newOutbox(name string, threads int) *outbox {
	o := &outbox{name: name, threads: threads, allowance: firstAllowance, batchWeight: leastBatchWeight}
	o.changed.L = &o.mu
	return o
}

func (o *outbox) update(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
	o.changed.Broadcast()
}

// await reports whether a condition, which is called with the lock held, came true before ctx ended.
func (o *outbox) await(ctx context.Context, condition func() bool) bool {
	defer context.AfterFunc(ctx, func() { o.update(func() {}) })()
	o.mu.Lock()
	defer o.mu.Unlock()
	for !condition() && ctx.Err() == nil {
		o.changed.Wait()
	}
	return ctx.Err() == nil
}

// These are conditions for await, and need the lock.

func (o *outbox) hasRoom() bool   { return o.weight < o.threads*o.allowance }
func (o *outbox) hasGames() bool  { return len(o.waiting) > 0 }
func (o *outbox) isSettled() bool { return o.tally.Unsettled() == 0 }
func (o *outbox) isUrgent() bool {
	return o.closed || o.weight >= min(o.threads*o.allowance/2, o.batchWeight)
}

func (o *outbox) add(p queuedGames) {
	o.update(func() {
		o.waiting, o.weight = append(o.waiting, p), o.weight+data.Weight(p.games)
		o.tally.Played += int64(len(p.games))
	})
}

// close says that no more games are coming.
func (o *outbox) close() { o.update(func() { o.closed = true }) }

func (o *outbox) count() Tally {
	o.mu.Lock()
	defer o.mu.Unlock()
	t := o.tally
	t.Held = !o.hasRoom()
	return t
}

// next returns the batch to send, once there is one.
func (o *outbox) next(ctx context.Context) (*numberedBatch, error) {
	if o.current != nil {
		return o.current, nil
	}
	if !o.await(ctx, o.hasGames) {
		return nil, ctx.Err()
	}
	o.batches++
	s := &numberedBatch{batch: &batch{Name: o.name, Threads: o.threads}, number: o.batches, madeAt: time.Now()}
	o.update(func() { o.fill(s) })
	var err error
	if s.content, err = s.encode(); err != nil {
		return nil, fatalError{err}
	}
	o.current = s
	return s, nil
}

// fill moves the oldest games to a batch, as far as they fit and have one origin.
func (o *outbox) fill(s *numberedBatch) {
	s.origin, s.gameType = o.waiting[0].origin, o.waiting[0].gameType
	taken, weight := 0, 0
	for _, p := range o.waiting {
		if taken > 0 && (p.origin != s.origin || weight+data.Weight(p.games) > o.batchWeight) {
			break
		}
		taken, weight, s.games = taken+1, weight+data.Weight(p.games), append(s.games, p.games...)
		if len(p.games) == 2 {
			s.Trials = append(s.Trials, p.trial)
		}
	}
	o.waiting, o.weight = slices.Delete(o.waiting, 0, taken), o.weight-weight
}

// pace sets the weight of later batches by how long the current one took to reach the server.
func (o *outbox) pace(sending time.Duration) {
	weight := float64(data.Weight(o.current.games))
	fits := weight * min(briefSending.Seconds()/sending.Seconds(), 2)
	if sending < briefSending {
		fits = max(fits, float64(o.batchWeight))
	}
	o.batchWeight = int(min(max(fits, leastBatchWeight), maxBatchWeight))
}

// settle records the receipt of the current batch.
func (o *outbox) settle(stored bool) {
	games, prompt := o.current.games, time.Since(o.current.madeAt) < promptReceipt
	o.current = nil
	o.update(func() {
		if prompt {
			o.allowance = min(2*o.allowance, mostAllowance)
		} else {
			o.allowance = max(o.allowance/2, leastAllowance)
		}
		if stored {
			o.tally.Stored, o.tally.Positions = o.tally.Stored+int64(len(games)), o.tally.Positions+positionsOf(games)
		} else {
			o.tally.Refused += int64(len(games))
		}
	})
}
