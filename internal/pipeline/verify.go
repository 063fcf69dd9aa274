package pipeline

import (
	"context"
	"errors"
	"io/fs"

	"chuhe/game/all"
	"chuhe/internal/rundir"
	"chuhe/internal/train"
	"chuhe/nn"
)

// Verify reads everything in a folder, which may be live, and returns what is
// wrong: at most one problem for each file.
func Verify(ctx context.Context, dir *rundir.Dir, archive *rundir.Archive) (problems []error) {
	note := func(err error) {
		if err != nil {
			problems = append(problems, err)
		}
	}
	// The owner may thin networks and delete shards meanwhile.
	noteUnlessGone := func(err error) {
		if !errors.Is(err, fs.ErrNotExist) {
			note(err)
		}
	}
	champion, err := dir.Champion()
	if note(err); err == nil {
		note(dir.Fits(champion))
		_, err = train.Load(dir.CheckpointPath(), champion)
		note(err)
	}
	_, err = nn.Load(dir.CandidatePath())
	noteUnlessGone(err)
	for _, generation := range dir.Generations() {
		_, err = dir.Network(generation)
		noteUnlessGone(err)
	}
	_, err = dir.Metrics()
	note(err)
	for _, shard := range archive.Shards {
		noteUnlessGone(verifyShard(ctx, rundir.Stored{Shard: shard}))
	}
	return problems
}

func verifyShard(ctx context.Context, place rundir.Stored) error {
	rules, err := all.Find(place.Shard.Game, place.Shard.Rules)
	if err != nil {
		return place.Fault(err)
	}
	for g, err := range place.Shard.All() {
		if err != nil || ctx.Err() != nil {
			return err
		}
		place.Number++
		if err := g.Verify(rules); err != nil {
			return place.Fault(err)
		}
	}
	return nil
}
