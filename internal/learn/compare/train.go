package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"chuhe/internal/learn/cputime"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/store/rundir"
)

// train makes a trial's folder, unless that is there already, and checks that it holds a trained network.
func (o Options) train(ctx context.Context, t trial, clock *sharedClock, observer pipeline.Observer) error {
	dir, err := rundir.Open(t.path)
	if errors.Is(err, rundir.ErrNoRun) && ctx.Err() == nil {
		if err = o.trainAfresh(ctx, t, clock, observer); err == nil {
			dir, err = rundir.Open(t.path)
		}
	}
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	var before rundir.State
	if o.From != nil {
		before = o.From.State
	}
	if dir.State.Generation == before.Generation {
		return fmt.Errorf("nothing was trained for %s: the budget ended before its first generation, so give each run a larger one", o.Configs[t.config])
	}
	if dir.State.Champion == before.Champion {
		observer.Warn(fmt.Errorf("no candidate of %s passed the gate, so the run is rated by the network that it began with", o.Configs[t.config]))
	}
	return nil
}

func (o Options) trainAfresh(ctx context.Context, t trial, clock *sharedClock, observer pipeline.Observer) error {
	// A budget counts from the start of a call, so a run that was cut short starts again.
	unfinished := t.path + ".unfinished"
	if (&rundir.Dir{Path: unfinished}).InUse() {
		return fmt.Errorf("%s is in use by another comparison", unfinished)
	}
	err := os.RemoveAll(unfinished)
	if err == nil && o.From != nil {
		err = o.From.Fork(unfinished, t.initial.Config)
	} else if err == nil {
		_, _, err = rundir.OpenOrCreate(unfinished, func() (rundir.Initial, error) { return t.initial, nil })
	}
	if err != nil {
		return err
	}
	owner, err := rundir.Own(unfinished)
	if err != nil {
		return err
	}
	running, finish := context.WithCancel(ctx)
	defer finish()
	used, leave := clock.join()
	watch := &watcher{Observer: observer, options: o, dir: unfinished, used: used, finish: finish}
	if archive, err := owner.Archive(); err == nil {
		watch.positionsBefore = archive.Totals.Positions
	}
	err = pipeline.Run(running, owner, pipeline.Budget{Positions: o.Positions}, pipeline.Options{Threads: 1, Observer: watch, Crowded: true}, nil)
	leave()
	if owner.Close(); cmp.Or(err, watch.err, ctx.Err()) != nil {
		return cmp.Or(err, watch.err, ctx.Err())
	}
	return os.Rename(unfinished, t.path)
}

// A watcher ends a run when its time is spent, and keeps its champions for the learning curve.
type watcher struct {
	pipeline.Observer
	options         Options
	dir             string
	used            func() time.Duration
	finish          func()
	positionsBefore int64
	// kept counts the champions kept so far, and err is the first failure to keep one.
	kept int
	err  error
}

func (w *watcher) Progress(s pipeline.Status) {
	if w.Observer.Progress(s); w.options.Time > 0 && w.used() >= w.options.Time {
		w.finish()
	}
}

func (w *watcher) Judged(m rundir.Metric) {
	w.Observer.Judged(m)
	spent := float64(m.Positions-w.positionsBefore) / float64(w.options.Positions)
	if w.options.Time > 0 {
		spent = w.used().Seconds() / w.options.Time.Seconds()
	}
	for ; w.kept < len(stages) && spent >= stages[w.kept] && w.err == nil; w.kept++ {
		champion, err := rundir.LoadNetwork(w.dir)
		if w.err = err; err == nil {
			w.err = champion.Save(stagePath(w.dir, w.kept))
		}
	}
}

// stages are the shares of the budget at which a learning curve has a point before its end.
var stages = []float64{0.25, 0.5}

func stagePath(run string, stage int) string {
	return filepath.Join(run, fmt.Sprintf("after-%.0f-percent.safetensors", 100*stages[stage]))
}

// A sharedClock divides the process's processor time among the runs under way, which have one thread each.
// So each gets the same work done in its budget, whatever else the machine is doing.
type sharedClock struct {
	mu sync.Mutex
	// each is what a run that had always been under way would have been charged, when the process had used last.
	each, last time.Duration
	running    int
}

// read also changes the number of runs under way.
func (c *sharedClock) read(joining int) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := cputime.Used()
	c.each += (now - c.last) / time.Duration(max(c.running, 1))
	c.last, c.running = now, c.running+joining
	return c.each
}

func (c *sharedClock) join() (used func() time.Duration, leave func()) {
	start := c.read(1)
	return func() time.Duration { return c.read(0) - start }, func() { c.read(-1) }
}
