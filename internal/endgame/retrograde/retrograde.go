// Package retrograde makes endgame tables from the rules alone, by working back from the positions that are mate.
package retrograde

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/index"
	"chuhe/internal/endgame/tablefile"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/filelock"
)

// LockFile keeps two jobs from making the same tables at once.
const LockFile = "tables.lock"

// A Job fills a folder with tables. Each is stored whole or not at all, so a stop loses only the one under way.
type Job struct {
	Folder  string
	Threads int
	// Memory is the most bytes that one table may need.
	Memory int64
	// Small spends more time on making the files small.
	Small bool
	// Progress is told of each table as it begins, with the positions made so far and in all.
	Progress func(m index.Material, done, total int64)
	// Warn is told of each damaged table, which is then made again.
	Warn func(error)
}

// Make makes the tables that the folder lacks among the wanted and those that they depend on. It returns how many that were.
func (j Job) Make(ctx context.Context, wanted []index.Material) (made int, err error) {
	for _, m := range wanted {
		if index.New(m) == nil {
			return 0, fmt.Errorf("%v has more than %d billion positions, which is the most that a table can hold", m, index.MaxSize/1_000_000_000)
		}
	}
	missing, total, err := j.plan(ctx, wanted)
	if err != nil || len(missing) == 0 {
		return 0, err
	}
	if err := os.MkdirAll(j.Folder, 0o777); err != nil {
		return 0, err
	}
	lock := filelock.New(filepath.Join(j.Folder, LockFile))
	if locked, err := lock.TryLock(); !locked {
		return 0, errors.Join(fmt.Errorf("cannot make tables in %s, where another process may be making them", j.Folder), err)
	}
	defer lock.Close()
	var done int64
	for _, x := range missing {
		j.Progress(x.Material, done, total)
		if err := j.makeTable(ctx, x); err != nil {
			return made, err
		}
		made, done = made+1, done+int64(x.Size())
		// The next table must not find this one's memory still taken.
		debug.FreeOSMemory()
	}
	return made, nil
}

// plan refuses, before any work, a table that would not fit the memory or would replace a file of another kind.
func (j Job) plan(ctx context.Context, wanted []index.Material) (missing []*index.Index, positions int64, err error) {
	for _, m := range index.WithDependencies(wanted) {
		err := j.withFile(m, (*tablefile.File).Verify)
		switch {
		case ctx.Err() != nil:
			return nil, 0, ctx.Err()
		case err == nil:
			continue
		case errors.Is(err, tablefile.ErrDamaged):
			j.Warn(fmt.Errorf("%w; it will be made again", err))
		case !errors.Is(err, os.ErrNotExist):
			return nil, 0, fmt.Errorf("%w; move it away, and a new one will be made", err)
		}
		x := index.New(m)
		if need := memoryFor(x); need > j.Memory {
			return nil, 0, fmt.Errorf("making %v takes %d MiB of memory, and the budget is %d MiB", m, need>>20+1, j.Memory>>20)
		}
		missing, positions = append(missing, x), positions+int64(x.Size())
	}
	return missing, positions, nil
}

// memoryFor counts a byte and four bits for each position, and a byte for each of those that a capture leads to.
func memoryFor(x *index.Index) int64 {
	bytes := int64(x.Size()) * 3 / 2
	for _, m := range x.AfterCaptures() {
		bytes += int64(index.New(m).Size())
	}
	return bytes
}

func (j Job) withFile(m index.Material, use func(*tablefile.File) error) error {
	f, err := tablefile.Open(os.DirFS(j.Folder), m)
	if err == nil {
		err = use(f)
	}
	if err != nil {
		return fmt.Errorf("table %s is %w", filepath.Join(j.Folder, tablefile.Name(m)), err)
	}
	return nil
}

func (j Job) makeTable(ctx context.Context, x *index.Index) error {
	s := &solver{table: table{x, make([]tablefile.Value, x.Size())}, ctx: ctx}
	longest, err := j.loadSmaller(s)
	if err != nil {
		return err
	}
	var steps []groupSteps
	for _, g := range x.Groups {
		steps = append(steps, stepsOf(g))
	}
	for range j.Threads {
		s.workers = append(s.workers, &worker{solver: s, board: newBoard(x, steps), referee: new(xiangqi.Position)})
	}
	longest = max(longest, s.findWins())
	for side := range game.Seat(2) {
		s.findDoubts(side)
	}
	blocks := make([][]byte, (x.Size()+tablefile.BlockValues-1)/tablefile.BlockValues)
	if err := j.forBlocks(ctx, s.values, func(block int, values []tablefile.Value) error {
		blocks[block] = tablefile.Pack(values, j.Small)
		return nil
	}); err != nil {
		return err
	}
	return atomicfile.WriteFunc(filepath.Join(j.Folder, tablefile.Name(x.Material)), func(w io.Writer) error { return tablefile.Write(w, x, longest, blocks) })
}

// loadSmaller reads the tables that captures lead to, and returns their longest distance.
func (j Job) loadSmaller(s *solver) (longest int, err error) {
	loaded := map[index.Material]*table{}
	for _, m := range s.AfterCaptures() {
		x := index.New(m)
		loaded[m] = &table{x, make([]tablefile.Value, x.Size())}
		if err := j.withFile(m, func(f *tablefile.File) error {
			longest = max(longest, f.Longest)
			return j.forBlocks(s.ctx, loaded[m].values, f.ReadBlock)
		}); err != nil {
			return 0, err
		}
	}
	for side := range s.smaller {
		for kind := range xiangqi.King {
			less := s.Material
			less[side][kind]--
			less, _ = less.Ordered()
			s.smaller[side][kind] = loaded[less]
		}
	}
	return longest, nil
}

// forBlocks works on each block of a table's values, on every thread.
func (j Job) forBlocks(ctx context.Context, values []tablefile.Value, work func(block int, values []tablefile.Value) error) error {
	var group errgroup.Group
	group.SetLimit(j.Threads)
	for start := 0; start < len(values) && ctx.Err() == nil; start += tablefile.BlockValues {
		group.Go(func() error {
			return work(start/tablefile.BlockValues, values[start:min(start+tablefile.BlockValues, len(values))])
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
