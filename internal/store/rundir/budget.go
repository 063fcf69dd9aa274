package rundir

import (
	"os"
	"path/filepath"
	"slices"

	"chuhe/data"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/shardlock"
)

// NewWriter returns a writer for games that the owner learns from as they are stored.
func (o *Owner) NewWriter() *data.Writer {
	w := o.Dir.NewWriter()
	o.writers = append(o.writers, w)
	return w
}

// TakeStock stores the totals of the games along with a change to the state, and then deletes the games that are over the budget.
func (o *Owner) TakeStock(learned int64, change func(*State)) error {
	a, err := o.Archive()
	if err != nil {
		return err
	}
	s := o.State
	s.Deleted.Count, s.Stored = s.Deleted.plus(a.Lost), countOf(a.Totals)
	change(&s)
	if err := o.writeState(s); err != nil {
		return err
	}
	return o.enforceBudget(a, o.Config.Storage.MaxGamesMB, learned)
}

// enforceBudget deletes the oldest shards while games/ is over a budget. It spares the
// newest shard, any that is being written, and any that holds positions not yet learned from.
func (o *Owner) enforceBudget(a *Archive, megabytes, learned int64) error {
	if megabytes == 0 {
		return nil
	}
	// Until that shard is gone, it must stay the last one counted.
	if last := o.State.Deleted.Last; last != "" && atomicfile.Remove(o.file(gamesFolder, filepath.Base(last))) != nil {
		return nil //nolint:nilerr // A reader has it open, and the next call tries again.
	}
	bytes, end := a.Totals.Bytes, a.gone
	for _, shard := range a.Shards[:max(len(a.Shards)-1, 0)] {
		if end += shard.Positions; bytes <= megabytes*1e6 || end > learned {
			break
		}
		if o.spares(shard) {
			continue
		}
		s := o.State
		s.Deleted = Deleted{s.Deleted.plus(countOf(shard.Totals)), filepath.Base(shard.Path)}
		err := o.writeState(s)
		removed := atomicfile.Remove(shard.Path) == nil
		if err != nil && removed {
			// The disk was full, and may now have room.
			err = o.writeState(s)
		}
		if err != nil || !removed {
			return err
		}
		bytes -= shard.Bytes
	}
	return nil
}

// spares reports whether a shard is open, or has games that another process added while the owner was not looking.
func (o *Owner) spares(shard *data.Shard) bool {
	info, err := os.Stat(shard.Path)
	if err != nil || shardlock.Held(shard.Path) {
		return true
	}
	own := slices.ContainsFunc(o.writers, func(w *data.Writer) bool { return w.Wrote(shard) })
	return !own && info.ModTime().After(o.since)
}
