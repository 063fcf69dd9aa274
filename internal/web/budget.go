package web

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// memoryBudget is for everything that the server holds: open games, their networks, uploads and searches.
	memoryBudget = 256 << 20
	// maxJobs limits the searches and readings at once, which each take a core or more.
	maxJobs = 4
	// budgetWait gives a search that was just abandoned time to return its share.
	budgetWait = 500 * time.Millisecond
)

// A budget shares out the server's memory and cores.
type budget struct {
	memory, jobs *semaphore.Weighted
	// evict closes the longest unused game, and is false if none is open. The browser has a copy of each.
	evict func() bool
}

func newBudget(bytes int64, evict func() bool) budget {
	return budget{semaphore.NewWeighted(bytes), semaphore.NewWeighted(maxJobs), evict}
}

var errBusy = refuse(http.StatusTooManyRequests, "busy", "the server is busy with other searches: try again in a moment")

// reserve takes memory, and closes games to make room for it.
func (b budget) reserve(ctx context.Context, bytes int64) error {
	for !b.memory.TryAcquire(bytes) {
		if !b.evict() {
			return acquire(ctx, b.memory, bytes)
		}
	}
	return nil
}

// startJob admits a search or a reading that needs so much memory.
func (b budget) startJob(ctx context.Context, bytes int64) (finish func(), err error) {
	if err := acquire(ctx, b.jobs, 1); err != nil {
		return nil, err
	}
	if err := b.reserve(ctx, bytes); err != nil {
		b.jobs.Release(1)
		return nil, err
	}
	return func() {
		b.memory.Release(bytes)
		b.jobs.Release(1)
	}, nil
}

func acquire(ctx context.Context, from *semaphore.Weighted, n int64) error {
	ctx, cancel := context.WithTimeout(ctx, budgetWait)
	defer cancel()
	if from.Acquire(ctx, n) != nil {
		return errBusy
	}
	return nil
}
