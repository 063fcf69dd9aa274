package ladder

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// saveInterval bounds what a kill can lose, without a write for every bout.
const saveInterval = 2 * time.Second

// A contest plays the games that a field lacks.
type contest struct {
	*field
	quota    int // the pairs that each entrant needs
	threads  int
	play     func(context.Context, bout) (record, error)
	save     func(results) error
	progress func(Progress)

	mutex     sync.Mutex // guards the results and what follows
	games     int
	firstDebt int
	savedAt   time.Time
	unsaved   bool
}

// Progress is how far a ladder has come.
type Progress struct {
	Games int     // played so far in this call
	Done  float64 // the share of the work, from 0 to 1
}

// run plays rounds until none is needed or ctx ends, and saves the results
// however it stops. The bouts of a round are fixed before it starts, so the
// number of threads does not change the outcome.
func (c *contest) run(ctx context.Context) (s standings, err error) {
	defer func() { err = errors.Join(err, c.flush()) }()
	c.firstDebt = c.debt(c.quota)
	for {
		if s, err = c.fit(); err != nil || ctx.Err() != nil {
			return s, err
		}
		bouts := c.plan(s, c.quota)
		if len(bouts) == 0 {
			return s, nil
		}
		if err := c.playRound(ctx, bouts); err != nil && ctx.Err() == nil {
			return s, err
		}
	}
}

func (c *contest) playRound(ctx context.Context, bouts []bout) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.threads)
	for _, b := range bouts {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			outcome, err := c.play(ctx, b)
			if err != nil {
				return err
			}
			return c.enter(b.pairing(), outcome)
		})
	}
	return group.Wait()
}

func (c *contest) enter(p pairing, outcome record) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.results.add(p, outcome)
	c.games, c.unsaved = c.games+2*outcome.Pairs.Pairs(), true
	if c.progress != nil {
		c.progress(Progress{c.games, 1 - float64(c.debt(c.quota))/float64(max(c.firstDebt, 1))})
	}
	if time.Since(c.savedAt) < saveInterval {
		return nil
	}
	return c.flush()
}

func (c *contest) flush() error {
	if !c.unsaved {
		return nil
	}
	c.savedAt, c.unsaved = time.Now(), false
	return c.save(c.results)
}
