package pipeline

import (
	"context"
	"iter"
	"math"
	"sync"
	"sync/atomic"

	"chuhe/data"
	"chuhe/internal/learn/train"
	"chuhe/internal/store/rundir"
)

// A backlog is stored games on their way to a learner. It is safe for concurrent use.
type backlog struct {
	options Options
	mu      sync.Mutex
	pull    func() (rundir.Stored, error, bool)
	stop    func()
	// fed is the run's count of positions at the end of the last game given out.
	fed int64
}

func newBacklog(options Options, games iter.Seq2[rundir.Stored, error]) *backlog {
	b := &backlog{options: options}
	b.pull, b.stop = iter.Pull2(games)
	return b
}

// feed gives the next game to take, and reports false if there is none. Damage is reported and passed over.
func (b *backlog) feed(take func(*data.Game) error) bool {
	b.mu.Lock()
	stored, err, ok := b.pull()
	b.fed = max(b.fed, stored.End)
	b.mu.Unlock()
	if ok && err == nil {
		if err = take(stored.Game); err != nil {
			err = stored.Fault(err)
		}
	}
	if err != nil {
		b.options.warnSkipped(err)
	}
	return ok
}

// feedUpTo feeds games until the run's count of positions reaches a mark. No other thread may be feeding.
func (b *backlog) feedUpTo(ctx context.Context, mark int64, take func(*data.Game) error) {
	for more := true; more && b.fed < mark && ctx.Err() == nil; {
		more = b.feed(take)
	}
}

const (
	// firstRefill positions are put back in the window before a run goes on, and then refillPace for each new one.
	// So a run with tens of millions resumes in seconds.
	firstRefill = 1_000_000
	refillPace  = 64
)

// A refill puts the games that were learned before back in the window, newest first. It is safe for concurrent use.
type refill struct {
	*backlog
	learner *train.Learner
	owed    atomic.Int64
}

func (r *refill) advance(ctx context.Context, positions int64) {
	take := func(g *data.Game) error {
		room, err := r.learner.RefillOldest(g)
		if r.owed.Add(-int64(g.Positions())); !room {
			r.end()
		}
		return err
	}
	for r.owed.Add(positions); r.owed.Load() > 0 && ctx.Err() == nil; {
		if !r.feed(take) {
			r.end()
		}
	}
}

// end leaves nothing owed ever again, and frees the games that were read ahead.
func (r *refill) end() {
	r.owed.Store(math.MinInt64 / 2)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop()
}
