package search

import (
	"context"
	"sync/atomic"
	"time"
)

// A budget is the time for one move, or zero for no limit.
type budget struct {
	// usual is what a move of ordinary difficulty gets, and most is never passed.
	usual, most time.Duration
}

func newBudget(r *Request) budget {
	if !r.Own.Running() {
		return budget{r.MoveTime, r.MoveTime}
	}
	usual := r.Own.Allot(r.Overhead)
	most := max(usual, min(usual*5/2, (r.Own.Left-r.Overhead)/4))
	if r.Ponders {
		usual = min(usual*5/4, most)
	}
	if r.MoveTime > 0 {
		usual, most = min(usual, r.MoveTime), min(most, r.MoveTime)
	}
	return budget{usual, most}
}

// A clock is the time manager of one search.
type clock struct {
	budget
	began time.Time
	// since is when the player's own time started to run. It is nil while pondering.
	since atomic.Pointer[time.Time]
	// saves says that time left over goes to later moves, and forced that there is only one move.
	saves, forced bool
}

// startClock calls stop when a search that began by pondering has run out of time.
// Any other search watches the deadline itself, since a timer is late when every processor is busy.
func startClock(ctx context.Context, r *Request, stop func()) *clock {
	c := &clock{budget: newBudget(r), began: r.Began, saves: r.Own.Running()}
	if hit := r.Hit; hit == nil {
		c.since.Store(&c.began)
	} else if c.most > 0 {
		go func() {
			select {
			case <-hit:
				c.since.Store(new(time.Now()))
				time.AfterFunc(c.most, stop)
			case <-ctx.Done():
			}
		}()
	}
	return c
}

// left returns the time to the deadline, or 0 if there is none yet. It is timeUp from the deadline on.
func (c *clock) left() time.Duration {
	since := c.since.Load()
	if since == nil || c.most == 0 {
		return 0
	}
	return max(c.most-time.Since(*since), timeUp)
}

// timeUp is the least time that is not taken for "no limit".
const timeUp = time.Nanosecond

// enough reports whether the rest of the time is better saved for later moves.
// Unless the move is forced, it asks decided, which is given the time spent.
func (c *clock) enough(decided func(thought time.Duration) bool) bool {
	since := c.since.Load()
	return since != nil && c.saves && (c.forced || decided(time.Since(*since)))
}
