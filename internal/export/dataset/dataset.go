// Package dataset writes a run's positions as tensors that any trainer can use. docs/library.md describes them.
package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"chuhe/data"
	"chuhe/internal/export"
	"chuhe/internal/store/atomicfile"
)

// partPositions keeps a part, and so a thread's memory, near 30 MB in xiangqi.
const partPositions = 1 << 15

// Write fills a new or empty folder, and counts the positions and the parts. The folder appears whole or not at all.
func Write(ctx context.Context, folder string, run *export.Run, threads int, progress export.Progress) (positions int64, parts int, err error) {
	if entries, err := os.ReadDir(folder); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, 0, fmt.Errorf("%s is not a new or empty folder", folder)
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return 0, 0, err
	}
	// Its name is fixed, so that what a killed export left is cleared by the next.
	unfinished := filepath.Join(filepath.Dir(folder), "."+filepath.Base(folder)+".unfinished")
	if err := cmp.Or(os.RemoveAll(unfinished), os.MkdirAll(unfinished, 0o777)); err != nil {
		return 0, 0, err
	}
	defer func() { _ = os.RemoveAll(unfinished) }()
	if positions, parts, err = writeParts(ctx, unfinished, run, threads, progress); err != nil {
		return 0, 0, err
	}
	if err := atomicfile.Remove(folder); err != nil {
		return 0, 0, err
	}
	return positions, parts, atomicfile.Rename(unfinished, folder)
}

type job struct {
	number int
	games  []*data.Game
}

func writeParts(ctx context.Context, folder string, run *export.Run, threads int, progress export.Progress) (int64, int, error) {
	workers, ctx := errgroup.WithContext(ctx)
	jobs := make(chan job)
	var written atomic.Int64
	for range threads {
		workers.Go(func() error {
			p, err := newPart(run)
			for j := range jobs {
				if err != nil {
					return err
				}
				p.fill(j)
				written.Add(int64(p.len()))
				if err := p.save(filepath.Join(folder, fmt.Sprintf("part-%05d.safetensors", j.number))); err != nil {
					return err
				}
			}
			return err
		})
	}
	next, waiting := job{}, 0
	send := func() {
		select {
		case jobs <- next:
		case <-ctx.Done():
		}
		next, waiting = job{number: next.number + 1}, 0
	}
	run.Visit(ctx, run.Positions, func(g *data.Game, fraction float64) error {
		next.games = append(next.games, g)
		if waiting += g.Positions(); waiting >= partPositions {
			send()
			progress(fmt.Sprintf("%d positions", written.Load()), fraction)
		}
		return nil
	})
	if waiting > 0 {
		send()
	}
	close(jobs)
	stopped := context.Cause(ctx)
	err := cmp.Or(workers.Wait(), stopped)
	return written.Load(), next.number, err
}
