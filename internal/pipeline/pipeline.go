// Package pipeline runs the stages over a run folder: each alone, or all three
// at once in [Run], where every thread plays, trains or gates as need arises.
package pipeline

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/rundir"
)

// Options say how a stage works and whom it tells.
type Options struct {
	Threads  int
	Observer Observer
}

// An Observer hears how a stage is going. Any thread may call it.
type Observer interface {
	// Progress is called several times a second.
	Progress(Status)
	// Judged is called with each generation, once it is stored.
	Judged(rundir.Metric)
	Warn(error)
}

// A Status is the work of one call so far.
type Status struct {
	Games, Positions, Steps int64
	ValueLoss, PolicyLoss   float64
	// Generations counts the candidates judged.
	Generations int
}

const progressInterval = 200 * time.Millisecond

// work runs one worker on each thread, and reports their status until all have
// ended. The first error ends the others' context.
func (o Options) work(ctx context.Context, status func() Status, worker func(context.Context) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	for range o.Threads {
		workers.Go(func() error { return worker(ctx) })
	}
	ended := make(chan error)
	go func() { ended <- workers.Wait() }()
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-ended:
			o.Observer.Progress(status())
			return err
		case <-ticker.C:
			o.Observer.Progress(status())
		}
	}
}

// trainingShares is how many threads a training step is split across. One
// training thread keeps up with about three that play.
func (o Options) trainingShares() int { return (o.Threads + 3) / 4 }

// A tally counts finished games. It is safe for concurrent use.
type tally struct {
	mu sync.Mutex
	counts
	// marked is the counts at the last metric.
	marked counts
}

type counts struct{ games, positions, plies, draws int64 }

func (t *tally) add(g *data.Game) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.games++
	t.positions += int64(g.Positions())
	t.plies += int64(len(g.Plies))
	if g.Result == game.Draw {
		t.draws++
	}
}

func (t *tally) status() Status {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Status{Games: t.games, Positions: t.positions}
}

// fill sets a metric's totals, given those that came before the tally, and its means since the last.
func (t *tally) fill(m *rundir.Metric, before data.Totals) {
	t.mu.Lock()
	defer t.mu.Unlock()
	m.Games, m.Positions = before.Games+t.games, before.Positions+t.positions
	games := float64(max(t.games-t.marked.games, 1))
	m.GameLength, m.DrawRate = float64(t.plies-t.marked.plies)/games, float64(t.draws-t.marked.draws)/games
	t.marked = t.counts
}

// openArchive reads the folder's shard headers, and warns of the unreadable.
func (o Options) openArchive(dir *rundir.Dir) (*rundir.Archive, error) {
	archive, err := dir.Archive()
	if err != nil {
		return nil, err
	}
	for _, fault := range archive.Skipped {
		o.warnSkipped(fault)
	}
	return archive, nil
}

func (o Options) warnSkipped(fault error) { o.Observer.Warn(fmt.Errorf("%w; skipped", fault)) }
