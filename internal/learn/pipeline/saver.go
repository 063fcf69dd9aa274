package pipeline

import (
	"fmt"
	"time"

	"chuhe/internal/learn/cputime"
	"chuhe/internal/learn/train"
	"chuhe/internal/store/checkpoint"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

// Checkpoints come often while a run is young. A kill costs only the training since the last, which the
// next start does again from the stored games. A grown network's are tens of megabytes, so they come seldom.
const (
	shortestCheckpointInterval = time.Second
	longestCheckpointInterval  = 2 * time.Minute
)

// stockInterval bounds the time that a kill can leave uncounted.
const stockInterval = 20 * time.Second

func nextInterval(last time.Duration) time.Duration { return min(last*3/2, longestCheckpointInterval) }

// worryingStreak is a number of rejections in a row that chance seldom explains.
const worryingStreak = 20

// A clock is the time that a run has taken, over all its calls.
type clock struct {
	before rundir.State
	start  time.Time
	// used returns the processor time of this call.
	used func() time.Duration
}

func (o Options) startClock(dir *rundir.Dir) clock {
	start, startCPU := time.Now(), cputime.Used()
	if o.Crowded {
		return clock{dir.State, start, func() time.Duration { return time.Since(start) * time.Duration(o.Threads) }}
	}
	return clock{dir.State, start, func() time.Duration { return cputime.Used() - startCPU }}
}

func (c clock) read() (cpuSeconds, wallSeconds float64) {
	return c.before.CPUSeconds + c.used().Seconds(), c.before.WallSeconds + time.Since(c.start).Seconds()
}

// A judgement is a verdict on its way to the disk.
type judgement struct {
	candidate   *nn.Network
	metric      rundir.Metric
	candidateAt int64
}

// A saver writes a run's generations and checkpoints, in order and off the workers' threads.
type saver struct {
	owner      *rundir.Owner
	learner    *train.Learner
	recorder   *recorder
	clock      clock
	observer   Observer
	judgements chan judgement
	// learned counts the positions in the last checkpoint that this call has stored.
	learned int64
}

// save runs until judgements is closed. At an error it calls fail and writes nothing more.
func (s *saver) save(fail func()) (err error) {
	interval := shortestCheckpointInterval
	timer, stock := time.NewTimer(interval), time.NewTicker(stockInterval)
	defer timer.Stop()
	defer stock.Stop()
	for err == nil {
		select {
		case j, open := <-s.judgements:
			if !open {
				return s.checkpoint()
			}
			err = s.commit(j)
		case <-timer.C:
			err = s.checkpoint()
			interval = nextInterval(interval)
			timer.Reset(interval)
		case <-stock.C:
			err = takeStock(s.owner, s.learned, s.clock)
		}
	}
	fail()
	for range s.judgements { //nolint:revive // Draining frees the workers that are sending.
	}
	return err
}

func (s *saver) commit(j judgement) error {
	if err := s.recorder.flush(); err != nil {
		return err
	}
	if err := s.owner.Commit(j.candidate, &j.metric, j.candidateAt); err != nil {
		return err
	}
	s.observer.Judged(j.metric)
	if streak := s.owner.State.Streak(); streak > 0 && streak%worryingStreak == 0 {
		s.observer.Warn(fmt.Errorf("the gate has rejected %d candidates in a row; training goes on, but train.rate may be too high", streak))
	}
	return nil
}

func (s *saver) checkpoint() error {
	state, err := s.learner.Checkpoint()
	if err != nil {
		return err
	}
	// The games go first, so that the checkpoint counts none that the disk lacks.
	if err := s.recorder.flush(); err != nil {
		return err
	}
	s.learned = state.Positions
	return saveCheckpoint(s.owner, state, s.clock)
}

func saveCheckpoint(owner *rundir.Owner, state *checkpoint.Checkpoint, c clock) error {
	if err := state.Save(owner.CheckpointPath()); err != nil {
		return err
	}
	return takeStock(owner, state.Positions, c)
}

// takeStock stores the time spent, and deletes the games that are over the budget, if they have been learned.
func takeStock(owner *rundir.Owner, learned int64, c clock) error {
	return owner.TakeStock(learned, func(s *rundir.State) { s.CPUSeconds, s.WallSeconds = c.read() })
}

// loadTraining returns a folder's champion and its checkpoint.
func loadTraining(dir *rundir.Dir) (*nn.Network, *checkpoint.Checkpoint, error) {
	champion, err := dir.Champion()
	if err != nil {
		return nil, nil, err
	}
	state, err := dir.Checkpoint(champion)
	return champion, state, err
}
