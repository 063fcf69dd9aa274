package cluster

import (
	"context"
	"slices"
	"sync"
	"time"

	"chuhe/data"
	"chuhe/game"
)

// Threads pause when their allowance of plies is waiting. It doubles with each
// prompt receipt and halves with each late one, since whatever waits for a busy
// learner is the play of an old champion by the time that it is learned.
const (
	leastAllowance = 1 << 8
	firstAllowance = 1 << 11
	mostAllowance  = 1 << 13
	promptReceipt  = time.Second
)

// A parcel is a game, or a gate's pair, which must travel together.
type parcel struct {
	*assignment
	games []*data.Game
}

// A shipment is a batch that has its number. It never changes, however often it is sent.
type shipment struct {
	*batch
	number  uint64
	rules   game.Game
	content []byte
	madeAt  time.Time
}

// An outbox holds a worker's finished games until the learner has them. Any
// number of players may use it, and one courier.
type outbox struct {
	name    string
	threads int
	// current is the shipment that has no receipt yet, and shipped counts them all. Only the courier uses these.
	current *shipment
	shipped uint64

	mu      sync.Mutex
	changed sync.Cond
	waiting []parcel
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
	o := &outbox{name: name, threads: threads, allowance: firstAllowance}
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

// These are conditions.

func (o *outbox) hasRoom() bool   { return o.weight < o.threads*o.allowance }
func (o *outbox) hasGames() bool  { return len(o.waiting) > 0 }
func (o *outbox) isSettled() bool { return o.tally.Unsettled() == 0 }
func (o *outbox) isUrgent() bool {
	return o.closed || o.weight >= min(o.threads*o.allowance/2, maxBatchWeight)
}

func (o *outbox) add(p parcel) {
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

// next returns the shipment to send, once there is one.
func (o *outbox) next(ctx context.Context) (*shipment, error) {
	if o.current != nil {
		return o.current, nil
	}
	if !o.await(ctx, o.hasGames) {
		return nil, ctx.Err()
	}
	o.shipped++
	s := &shipment{batch: &batch{Name: o.name, Threads: o.threads}, number: o.shipped, madeAt: time.Now()}
	o.update(func() { o.fill(s) })
	var err error
	if s.content, err = s.encode(); err != nil {
		return nil, fatalError{err}
	}
	o.current = s
	return s, nil
}

// fill moves the oldest parcels to a shipment, as far as they fit and have one origin.
func (o *outbox) fill(s *shipment) {
	s.origin, s.rules = o.waiting[0].origin, o.waiting[0].rules
	taken, weight := 0, 0
	for _, p := range o.waiting {
		if taken > 0 && (p.origin != s.origin || weight+data.Weight(p.games) > maxBatchWeight) {
			break
		}
		taken, weight, s.games = taken+1, weight+data.Weight(p.games), append(s.games, p.games...)
		if len(p.games) == 2 {
			s.Trials = append(s.Trials, p.trial)
		}
	}
	o.waiting, o.weight = slices.Delete(o.waiting, 0, taken), o.weight-weight
}

// settle lets go of the current shipment.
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
