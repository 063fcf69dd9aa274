package pipeline

import (
	"context"
	"iter"
	"sync"

	"chuhe/data"
	"chuhe/internal/rundir"
)

// A backlog is stored games on their way to a learner: those that a kill left
// unlearned, and those that other commands added. It is safe for concurrent use.
type backlog struct {
	options Options
	mu      sync.Mutex
	pull    func() (rundir.Stored, error, bool)
	stop    func()
	// fed is the run's count of positions at the end of the last game given out.
	fed int64
}

func newBacklog(options Options, archive *rundir.Archive, after int64) *backlog {
	b := &backlog{options: options, fed: after}
	b.pull, b.stop = iter.Pull2(archive.After(after))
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
	for b.fed < mark && ctx.Err() == nil && b.feed(take) { //nolint:revive // The condition does the work.
	}
}
