package rundir

import (
	"context"
	"errors"
	"io/fs"

	"chuhe/data"
	"chuhe/game/all"
	"chuhe/nn"
)

// Verify reads everything in a folder, which may be live, and returns what is wrong beyond
// the archive's skipped shards. If there is nothing, an owner can take the folder over.
func (d *Dir) Verify(ctx context.Context, archive *Archive) []error {
	s, err := openSurvey(d.Path)
	if err != nil {
		return []error{err}
	}
	problems := s.disagreements()
	// The owner may thin networks and delete shards meanwhile.
	noteUnlessGone := func(err error) {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err)
		}
	}
	noteUnlessGone(s.networkFault(s.CandidatePath()))
	for _, generation := range s.generations {
		noteUnlessGone(s.networkFault(s.NetworkPath(generation)))
	}
	for _, shard := range archive.Shards {
		noteUnlessGone(checkShard(ctx, shard, func(*data.Game) {}))
	}
	return problems
}

func (d *Dir) networkFault(path string) error {
	n, err := nn.Load(path)
	if err != nil {
		return err
	}
	return d.checkGame(path, n.Game)
}

// checkShard passes on each game that replays as it should, and returns the first fault.
func checkShard(ctx context.Context, shard *data.Shard, sound func(*data.Game)) (first error) {
	gameType, err := all.Find(shard.Game, shard.Rules)
	if err != nil {
		return Stored{Shard: shard}.Fault(err)
	}
	for stored, err := range gamesOf(shard, 0) {
		if ctx.Err() != nil {
			break
		}
		if err == nil {
			if err = stored.Verify(gameType); err == nil {
				sound(stored.Game)
				continue
			}
			err = stored.Fault(err)
		}
		if first == nil {
			first = err
		}
	}
	return first
}
