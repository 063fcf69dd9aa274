package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"chuhe/data"
)

// Deleted counts the games that the disk budget has removed, so that a run's totals never fall.
type Deleted struct {
	Games     int64 `json:"games"`
	Positions int64 `json:"positions"`
	Imported  int64 `json:"imported"`
	// Last names the newest shard counted here, which a kill may have left in place.
	Last string `json:"last"`
}

// NewWriter returns a writer that adds games to the folder.
func (d *Dir) NewWriter() *data.Writer {
	return data.NewWriter(d.file(gamesFolder), data.Label{Game: d.Config.Game, Rules: d.Config.Rules})
}

// An Archive is a run's games as they stood at one moment.
type Archive struct {
	// Shards holds the readable shards, oldest first, and Skipped says what is wrong with each other one.
	Shards  []*data.Shard
	Skipped []error
	// Totals includes the games that were deleted, but for Bytes.
	Totals  data.Totals
	deleted int64 // positions
}

// Archive reads the header of every shard.
func (d *Dir) Archive() (*Archive, error) {
	entries, err := os.ReadDir(d.file(gamesFolder))
	if err != nil {
		return nil, err
	}
	gone := d.State.Deleted
	a := &Archive{Totals: data.Totals{Games: gone.Games, Positions: gone.Positions, Imported: gone.Imported}, deleted: gone.Positions}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), data.ShardSuffix) || entry.Name() == gone.Last {
			continue
		}
		shard, err := data.OpenShard(d.file(gamesFolder, entry.Name()))
		switch {
		case errors.Is(err, fs.ErrNotExist): // deleted since the listing
		case err != nil:
			a.Skipped = append(a.Skipped, err)
		case shard.Game != d.Config.Game:
			a.Skipped = append(a.Skipped, fmt.Errorf("shard %s holds games of %s, not %s", shard.Path, shard.Game, d.Config.Game))
		default:
			a.Shards = append(a.Shards, shard)
			a.Totals.Add(shard.Totals)
		}
	}
	return a, nil
}

// A Stored is a game with its place in the archive.
type Stored struct {
	*data.Game
	Shard *data.Shard
	// Number counts the shard's games from 1.
	Number int
	// End counts the run's positions up to and including this game's.
	End int64
}

// Fault returns an error that names the game's place.
func (s Stored) Fault(cause error) error {
	return fmt.Errorf("shard %s, game %d: %w", s.Shard.Path, s.Number, cause)
}

// After yields, oldest first, the games that end after the run's first positions.
// It yields an error for a damaged shard, and goes on with the next.
func (a *Archive) After(positions int64) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		end := a.deleted
		for _, shard := range a.Shards {
			stored := Stored{Shard: shard, End: end}
			if end += shard.Positions; end <= positions {
				continue
			}
			for g, err := range shard.All() {
				if stored.Game = g; err == nil {
					stored.Number++
					stored.End += int64(g.Positions())
				}
				if (err != nil || stored.End > positions) && !yield(stored, err) {
					return
				}
			}
		}
	}
}

// EnforceBudget deletes the oldest shards while games/ is over its budget. It
// spares the newest shard, and any with positions beyond the first learned.
func (o *Owner) EnforceBudget(learned int64) error {
	budget := o.Config.Storage.MaxGamesMB * 1e6
	if budget == 0 {
		return nil
	}
	if last := o.State.Deleted.Last; last != "" {
		// Until that shard is gone, it must stay the last one counted.
		if _ = os.Remove(o.file(gamesFolder, filepath.Base(last))); exists(o.file(gamesFolder, last)) {
			return nil
		}
	}
	a, err := o.Archive()
	if err != nil {
		return err
	}
	for _, shard := range a.Shards[:max(len(a.Shards)-1, 0)] {
		gone := o.State.Deleted
		gone = Deleted{gone.Games + shard.Games, gone.Positions + shard.Positions, gone.Imported + shard.Imported, filepath.Base(shard.Path)}
		if a.Totals.Bytes <= budget || gone.Positions > learned {
			break
		}
		if err := o.Update(func(s *State) { s.Deleted = gone }); err != nil {
			return err
		}
		if _ = os.Remove(shard.Path); exists(shard.Path) {
			break
		}
		a.Totals.Bytes -= shard.Bytes
	}
	return nil
}
