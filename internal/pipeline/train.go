package pipeline

import (
	"context"
	"fmt"

	"chuhe/internal/rundir"
	"chuhe/internal/train"
)

// stepsPerRound is how many steps pass between two feedings of the window.
const stepsPerRound = 50

// Train makes the folder's candidate by training for some steps on the games of
// source, which may be another run. Every game that is new to the learner takes
// part: where they overflow the window, it slides over them as the steps pass.
// If ctx ends early, what was trained is kept.
func Train(ctx context.Context, owner *rundir.Owner, source *rundir.Dir, steps int, options Options) error {
	clock := startClock(owner.Dir)
	archive, err := options.openArchive(source)
	if err != nil {
		return err
	}
	total := archive.Totals.Positions
	if len(archive.Shards) == 0 || total == 0 {
		return fmt.Errorf("%s has no games to train on: add some with selfplay or import", source.Path)
	}
	learner, err := newLearner(owner, options)
	if err != nil {
		return err
	}
	start := learner.Progress()
	learned, first := start.Positions, int64(0)
	if source == owner.Dir {
		first = max(min(learned, total-int64(train.WindowSize(owner.Config.Train, total))), 0)
		learned = total
	}
	backlog := newBacklog(options, archive, first)
	defer backlog.stop()
	span := min(total-first, int64(owner.Config.Train.WindowMax))

	status := func() Status {
		p := learner.Progress()
		return Status{Steps: p.Steps - start.Steps, ValueLoss: p.ValueLoss, PolicyLoss: p.PolicyLoss}
	}
	for done := 0; done < steps && ctx.Err() == nil; done += stepsPerRound {
		round := min(stepsPerRound, steps-done)
		slid := float64(total-first-span) * float64(done+round) / float64(steps)
		backlog.feedUpTo(ctx, first+span+int64(slid), learner.Recall)
		learner.Demand(learned, round, int(span))
		if err := options.work(ctx, status, learner.Finish); err != nil {
			return err
		}
	}
	if status().Steps == 0 {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // Ctrl-C is no failure.
		}
		return fmt.Errorf("%s has no readable games to train on", source.Path)
	}
	if source == owner.Dir {
		learned = max(backlog.fed, min(start.Positions, total))
	}
	learner.Demand(learned, 0, 0)
	return saveCandidate(owner, learner, clock)
}

// newLearner returns a learner that splits its steps across every thread.
func newLearner(owner *rundir.Owner, options Options) (*train.Learner, error) {
	rules, err := owner.Config.NewGame()
	if err != nil {
		return nil, err
	}
	champion, err := owner.Champion()
	if err != nil {
		return nil, err
	}
	checkpoint, err := train.Load(owner.CheckpointPath(), champion)
	if err != nil {
		return nil, err
	}
	return train.NewLearner(owner.Config, rules, checkpoint, options.Threads)
}

func saveCandidate(owner *rundir.Owner, learner *train.Learner, clock clock) error {
	candidate, err := learner.Candidate(owner.State.Generation + 1)
	if err != nil {
		return err
	}
	checkpoint, err := learner.Checkpoint()
	if err != nil {
		return err
	}
	if err := checkpoint.Save(owner.CheckpointPath()); err != nil {
		return err
	}
	if err := candidate.Save(owner.CandidatePath()); err != nil {
		return err
	}
	if err := owner.Update(func(s *rundir.State) { s.CPUSeconds, s.WallSeconds = clock.read() }); err != nil {
		return err
	}
	return owner.EnforceBudget(checkpoint.Positions)
}
