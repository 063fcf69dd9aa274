// Package pipeline runs the stages over a run folder: each alone, or all three
// at once in [Run], where every thread plays, trains or gates as need arises.
package pipeline

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"chuhe/internal/architecture/graph"
	"chuhe/internal/learn/trend"
	"chuhe/internal/store/rundir"
)

// Options say how a stage works and whom it tells.
type Options struct {
	Threads  int
	Observer Observer
	// Crowded means that other runs share the process. A run then takes its threads' time for its processor time, and does not measure its gain.
	Crowded bool
}

// An Observer hears how a stage is going. Any thread may call it.
type Observer interface {
	// Progress is called several times a second.
	Progress(Status)
	// Judged is called with each generation, once it is stored.
	Judged(rundir.Metric)
	// Measured is called with each measurement of a run's gain.
	Measured(trend.Report)
	Warn(error)
}

// A Status is the work of one call so far.
type Status struct {
	Games, Positions, Steps int64
	ValueLoss, PolicyLoss   float64
	// HeldOut is the losses on games that training has not seen, or zero if there are none.
	HeldOut graph.Losses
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

// RunShards returns how many threads the batch of a training step is split across. One
// training thread keeps up with about two that play. With a pool, others do the playing, so every thread may train.
func RunShards(threads int, pooled bool) int {
	if pooled {
		return threads
	}
	return (threads + 2) / 3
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

func (o Options) warnSkipped(fault error) {
	o.Observer.Warn(fmt.Errorf("%w; what is not intact is skipped, and chuhe repair tidies it away", fault))
}
