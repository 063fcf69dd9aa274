package pipeline

import (
	"fmt"
	"time"

	"chuhe/internal/cputime"
	"chuhe/internal/rundir"
	"chuhe/internal/train"
	"chuhe/nn"
)

// Checkpoints come often while a run is young. A kill costs the training since
// the last, which the next start does again from the stored games.
const (
	shortestCheckpointInterval = time.Second
	longestCheckpointInterval  = 20 * time.Second
)

// worryingStreak is a number of rejections in a row that chance seldom explains.
const worryingStreak = 20

// A clock is the time that a run has taken, over all its calls.
type clock struct {
	before    rundir.State
	stopwatch cputime.Stopwatch
}

func startClock(dir *rundir.Dir) clock { return clock{dir.State, cputime.Start()} }

func (c clock) read() (cpuSeconds, wallSeconds float64) {
	return c.before.CPUSeconds + c.stopwatch.CPU().Seconds(), c.before.WallSeconds + c.stopwatch.Wall().Seconds()
}

// A judgement is a verdict on its way to the disk.
type judgement struct {
	candidate   *nn.Network
	metric      rundir.Metric
	candidateAt int64
}

// A keeper writes a run's generations and checkpoints, in order and off the workers' threads.
type keeper struct {
	owner      *rundir.Owner
	learner    *train.Learner
	recorder   *recorder
	clock      clock
	observer   Observer
	judgements chan judgement
}

// keep runs until judgements is closed. At an error it calls fail and writes nothing more.
func (k *keeper) keep(fail func()) (err error) {
	interval := shortestCheckpointInterval
	timer := time.NewTimer(interval)
	defer timer.Stop()
	for err == nil {
		select {
		case j, open := <-k.judgements:
			if !open {
				return k.checkpoint()
			}
			err = k.commit(j)
		case <-timer.C:
			err = k.checkpoint()
			interval = min(interval*3/2, longestCheckpointInterval)
			timer.Reset(interval)
		}
	}
	fail()
	for range k.judgements { //nolint:revive // Draining frees the workers that are sending.
	}
	return err
}

func (k *keeper) commit(j judgement) error {
	if err := k.recorder.flush(); err != nil {
		return err
	}
	if err := k.owner.Commit(j.candidate, &j.metric, j.candidateAt); err != nil {
		return err
	}
	k.observer.Judged(j.metric)
	if streak := k.owner.State.Streak(); streak > 0 && streak%worryingStreak == 0 {
		k.observer.Warn(fmt.Errorf("the gate has rejected %d candidates in a row; training goes on, but train.rate may be too high", streak))
	}
	return nil
}

func (k *keeper) checkpoint() error {
	checkpoint, err := k.learner.Checkpoint()
	if err != nil {
		return err
	}
	// The games go first, so that the checkpoint counts none that the disk lacks.
	if err := k.recorder.flush(); err != nil {
		return err
	}
	if err := checkpoint.Save(k.owner.CheckpointPath()); err != nil {
		return err
	}
	if err := k.owner.Update(func(s *rundir.State) { s.CPUSeconds, s.WallSeconds = k.clock.read() }); err != nil {
		return err
	}
	return k.owner.EnforceBudget(checkpoint.Positions)
}
