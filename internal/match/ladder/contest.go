package ladder

import (
	"context"
	"errors"
	"slices"
	"time"
)

// saveInterval bounds what a kill can lose, without a write for every mini-match.
const saveInterval = 2 * time.Second

// A contest plays the games that a field lacks.
type contest struct {
	*field
	quota int // the pairs that each entrant needs
	// play calls enter with each mini-match that it finishes, never twice at a time.
	play     func(ctx context.Context, round []miniMatch, enter func(pairing, record) error) error
	save     func(results) error
	progress func(Progress)

	games         int
	neededAtStart int
	savedAt       time.Time
	unsaved       bool
}

// Progress is how far a ladder has come.
type Progress struct {
	Games int     // played so far in this call
	Done  float64 // the share of the work, from 0 to 1
}

// run plays rounds until none is needed or ctx ends, and saves the results
// however it stops. The mini-matches of a round are fixed before it starts, so the
// number of threads does not change the outcome.
func (c *contest) run(ctx context.Context) (s standings, err error) {
	defer func() { err = errors.Join(err, c.flush()) }()
	c.neededAtStart = c.totalNeeded(c.quota)
	for {
		if s, err = c.fit(); err != nil || ctx.Err() != nil {
			return s, err
		}
		miniMatches := c.plan(s, c.quota)
		if len(miniMatches) == 0 {
			return s, nil
		}
		if err := c.play(ctx, miniMatches, c.enter); err != nil && ctx.Err() == nil {
			return s, err
		}
		c.entrants = slices.DeleteFunc(c.entrants, func(e *entrant) bool { return e.gone })
	}
}

func (c *contest) enter(p pairing, outcome record) error {
	c.results.add(p, outcome)
	c.games, c.unsaved = c.games+2*outcome.Pairs.Pairs(), true
	if c.progress != nil {
		c.progress(Progress{c.games, 1 - float64(c.totalNeeded(c.quota))/float64(max(c.neededAtStart, 1))})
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
