package pipeline

import (
	"context"
	"fmt"
	"time"

	"chuhe/data"
	"chuhe/internal/learn/train"
	"chuhe/internal/store/checkpoint"
	"chuhe/internal/store/rundir"
)

// stepsPerRound is how many steps pass between two feedings of the window.
const stepsPerRound = 50

// Train makes the folder's candidate by training for some steps on the games of
// source, which may be another run. Every game that is new to the learner takes
// part, but for a few that are held out: where they overflow the window, it slides
// over them as the steps pass. If ctx ends early, what was trained is kept.
func Train(ctx context.Context, owner *rundir.Owner, source *rundir.Dir, steps int, options Options) error {
	archive, err := options.openArchive(source)
	if err != nil {
		return err
	}
	total := archive.Totals.Positions
	if len(archive.Shards) == 0 || total == 0 {
		return fmt.Errorf("%s has no games to train on: add some with selfplay or import", source.Path)
	}
	t, err := newTraining(owner, source, archive, options)
	if err != nil {
		return err
	}
	start, first := t.learner.Progress(), archive.FirstPosition()
	learned := start.Positions
	if source == owner.Dir {
		first, learned = max(min(learned, total-int64(t.learner.WindowSize(total))), first), total
	}
	backlog := newBacklog(options, archive.After(first))
	defer backlog.stop()
	span := min(total-first, int64(t.learner.WindowLimit()))
	save := func() error {
		// Games count as learned only once they have been in the window.
		if source == owner.Dir {
			return t.save(max(backlog.fed, min(start.Positions, total)))
		}
		return t.save(learned)
	}
	status := func() Status {
		p := t.learner.Progress()
		return Status{Steps: p.Steps - start.Steps, ValueLoss: p.ValueLoss, PolicyLoss: p.PolicyLoss, HeldOut: t.holdout.latest}
	}
	interval, saved := shortestCheckpointInterval, time.Now()
	for done := 0; done < steps && ctx.Err() == nil; done += stepsPerRound {
		round := min(stepsPerRound, steps-done)
		slid := float64(total-first-span) * float64(done+round) / float64(steps)
		t.learner.Demand(learned, round, int(span))
		backlog.feedUpTo(ctx, first+span+int64(slid), t.take)
		if err := options.work(ctx, status, t.learner.Finish); err != nil {
			return err
		}
		if status().Steps == 0 {
			break
		}
		if err := t.holdout.measureIfDue(t.learner, done+round); err != nil {
			return err
		}
		if time.Since(saved) >= interval {
			if err := save(); err != nil {
				return err
			}
			interval, saved = nextInterval(interval), time.Now()
		}
	}
	trained := int(status().Steps)
	if trained == 0 {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // Ctrl-C is no failure.
		}
		return fmt.Errorf("%s has no readable games to train on", source.Path)
	}
	if err := save(); err != nil {
		return err
	}
	if err := t.holdout.measure(t.learner, trained); err != nil {
		return err
	}
	if warning := t.holdout.overfitting(float64(trained*t.learner.BatchSize()) / float64(total-first)); warning != nil {
		options.Observer.Warn(warning)
	}
	options.Observer.Progress(status())
	return nil
}

// A training is a learner that splits its steps across every thread.
type training struct {
	owner   *rundir.Owner
	clock   clock
	learner *train.Learner
	holdout *holdout
}

func newTraining(owner *rundir.Owner, source *rundir.Dir, archive *rundir.Archive, options Options) (*training, error) {
	t := &training{owner: owner, clock: options.startClock(owner.Dir)}
	g, err := owner.Config.NewGame()
	if err != nil {
		return nil, err
	}
	var from *checkpoint.Checkpoint
	if source == owner.Dir || owner.HasLearned() {
		_, from, err = loadTraining(owner.Dir)
	} else {
		from, err = startAfresh(owner)
	}
	if err != nil {
		return nil, err
	}
	t.holdout = newHoldout(owner.Config.Train, g, archive.Totals.Games)
	t.learner, err = train.NewLearner(owner.Config, g, from, owner.State.Inherited, options.Threads)
	return t, err
}

// startAfresh returns random weights of the folder's own shape. Its champion, which is the other run's, is only there to be beaten.
func startAfresh(owner *rundir.Owner) (*checkpoint.Checkpoint, error) {
	n, err := owner.Config.RandomNetwork()
	if err != nil {
		return nil, err
	}
	return checkpoint.Start(n), nil
}

func (t *training) take(g *data.Game) error {
	if t.holdout.wants(g) {
		return t.holdout.window.Add(g)
	}
	return t.learner.Refill(g)
}

// save stores the checkpoint and the candidate, with so many positions counted as learned.
func (t *training) save(learned int64) error {
	candidate, err := t.learner.Candidate(t.owner.State.Generation + 1)
	if err != nil {
		return err
	}
	state, err := t.learner.Checkpoint()
	if err != nil {
		return err
	}
	state.Positions, state.Owed = learned, 0
	if err := saveCheckpoint(t.owner, state, t.clock); err != nil {
		return err
	}
	return candidate.Save(t.owner.CandidatePath())
}
