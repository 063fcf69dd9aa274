// Package dataset writes a run's positions as tensors that any trainer can use. docs/library.md describes them.
package dataset

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"chuhe/data"
	"chuhe/internal/export"
	"chuhe/internal/store/output"
)

// partPositions keeps a part, and so a thread's memory, near 30 MB in xiangqi.
const partPositions = 1 << 15

var kind = output.Matching("a part of a dataset", `(?s)^.{1,8}\{.*"`+format.Name+`"`)

// Write fills a new or empty folder, and counts the positions and the parts. The folder appears whole or not at all.
func Write(ctx context.Context, guard output.Guard, folder string, run *export.Run, threads int, progress export.Progress) (positions int64, parts int, err error) {
	err = guard.FillFolder(folder, kind, func(unfinished string) (err error) {
		positions, parts, err = writeParts(ctx, unfinished, run, threads, progress)
		return err
	})
	return positions, parts, err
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
