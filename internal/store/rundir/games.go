package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"chuhe/data"
)

// A Count is a number of games.
type Count struct {
	Games     int64 `json:"games"`
	Positions int64 `json:"positions"`
	Imported  int64 `json:"imported"`
}

func countOf(t data.Totals) Count { return Count{t.Games, t.Positions, t.Imported} }

func (c Count) plus(other Count) Count {
	return Count{c.Games + other.Games, c.Positions + other.Positions, c.Imported + other.Imported}
}

// beyond returns by how much each number exceeds the other's, if it does.
func (c Count) beyond(other Count) Count {
	return Count{max(c.Games-other.Games, 0), max(c.Positions-other.Positions, 0), max(c.Imported-other.Imported, 0)}
}

// Deleted counts the games that the disk budget has removed or that were lost, so that a run's totals never fall.
type Deleted struct {
	Count
	// Last names the newest shard counted here, which a kill may have left in place.
	Last string `json:"last"`
}

func (d *Dir) label() data.Label { return data.Label{Game: d.Config.Game, Rules: d.Config.Rules} }

// NewWriter returns a writer that adds games to the folder.
func (d *Dir) NewWriter() *data.Writer { return data.NewWriter(d.file(gamesFolder), d.label()) }

// An Archive is a run's games as they stood at one moment.
type Archive struct {
	// Shards holds what is readable, oldest first, and Skipped says what is wrong with the rest.
	Shards  []*data.Shard
	Skipped []error
	// Totals counts deleted and lost games too, except in Bytes.
	Totals data.Totals
	// Lost counts the games that have gone since the state was written.
	Lost Count
	// The positions that are gone count as the oldest.
	gone int64
}

// FirstPosition counts the run's positions that come before the oldest stored game.
func (a *Archive) FirstPosition() int64 { return a.gone }

func (d *Dir) shardNames() (names []string) {
	entries, _ := os.ReadDir(d.file(gamesFolder))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), data.ShardSuffix) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Archive reads the header of every shard.
func (d *Dir) Archive() (*Archive, error) {
	if _, err := os.ReadDir(d.file(gamesFolder)); beyondRepair(err) {
		return nil, err
	}
	a := new(Archive)
	for _, name := range d.shardNames() {
		if name == d.State.Deleted.Last {
			continue
		}
		shard, err := d.openShard(name)
		// It may have been deleted since the listing.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			a.Skipped = append(a.Skipped, err)
		}
		if shard != nil {
			a.Shards = append(a.Shards, shard)
			a.Totals.Add(shard.Totals)
		}
	}
	a.Lost = d.State.Stored.beyond(countOf(a.Totals).plus(d.State.Deleted.Count))
	gone := d.State.Deleted.plus(a.Lost)
	a.gone = gone.Positions
	a.Totals.Add(data.Totals{Games: gone.Games, Positions: gone.Positions, Imported: gone.Imported})
	return a, nil
}

// openShard returns both an error and what is intact, if a damaged shard has any.
func (d *Dir) openShard(name string) (*data.Shard, error) {
	path := d.file(gamesFolder, name)
	shard, err := data.OpenShard(path)
	switch {
	case err == nil && shard.Game != d.Config.Game:
		return nil, fmt.Errorf("shard %s holds games of %s, not %s", path, shard.Game, d.Config.Game)
	case err != nil && !beyondRepair(err):
		shard, _ = data.SalvageShard(path, d.label())
	}
	return shard, err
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

// After yields, oldest first, the games that follow the run's first positions.
// It yields an error for a damaged part of a shard, and goes on.
func (a *Archive) After(positions int64) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		end := a.gone
		for _, shard := range a.Shards {
			start := end
			if end += shard.Positions; end <= positions {
				continue
			}
			for stored, err := range gamesOf(shard, start) {
				if (err != nil || stored.start() >= positions) && !yield(stored, err) {
					return
				}
			}
		}
	}
}

// Before is After for all the other games, and yields them newest first.
func (a *Archive) Before(positions int64) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		start := a.Totals.Positions
		for _, shard := range slices.Backward(a.Shards) {
			if start -= shard.Positions; start >= positions {
				continue
			}
			var games []Stored
			for stored, err := range gamesOf(shard, start) {
				if err == nil && stored.start() < positions {
					games = append(games, stored)
				} else if err != nil && !yield(stored, err) {
					return
				}
			}
			for _, stored := range slices.Backward(games) {
				if !yield(stored, nil) {
					return
				}
			}
		}
	}
}

func (s Stored) start() int64 { return s.End - int64(s.Positions()) }

// gamesOf yields the games of a shard that follows so many positions. It yields nothing if the disk budget has since taken the shard.
func gamesOf(shard *data.Shard, start int64) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		stored := Stored{Shard: shard, End: start}
		for g, err := range shard.All() {
			if stored.Game = g; err == nil {
				stored.Number++
				stored.End += int64(g.Positions())
			}
			if errors.Is(err, fs.ErrNotExist) || !yield(stored, err) {
				return
			}
		}
	}
}
