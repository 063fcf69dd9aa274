package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"chuhe/game/xiangqi"
	"chuhe/internal/endgame"
	"chuhe/internal/endgame/index"
	"chuhe/internal/endgame/retrograde"
	"chuhe/internal/endgame/tablefile"
	"chuhe/internal/machine"
	"chuhe/internal/store/output"
)

type tablesCommand struct {
	Materials []string `arg:"" optional:"" name:"material" help:"Endings such as KRvKAABB (default: the usual set)."`
	Dir       string   `placeholder:"FOLDER" help:"Where to keep the tables (default: the cache folder in which every command looks for them)."`
	Threads   int      `placeholder:"N" help:"Threads (default: one a core)."`
	MemoryMB  int64    `name:"memory-mb" placeholder:"N" help:"The most memory that one table may take to make, in MiB (default: half of the machine's)."`
	Verify    int      `placeholder:"N" help:"Then check one position in every N against the positions that its moves lead to."`
	forceFlag
}

var tableKind = output.Matching("an endgame table", "^"+tablefile.Magic)

func (*tablesCommand) Help() string {
	return `A table has the exact result of every position of one ending. The textbook endings are built in, and this makes larger ones, with the smaller ones that captures lead to. After Ctrl-C, the same command goes on with the tables that are missing.

In a material, K is a king, R a rook, C a cannon, N a horse, P a pawn, A an advisor and B an elephant.

Examples:

    chuhe tables
    chuhe tables KRPvKR KPPPvKAABB --dir tables`
}

func (c *tablesCommand) Run(env *environment) error {
	threads, err := threadCount(c.Threads)
	if err != nil {
		return err
	}
	wanted, err := c.wanted()
	if err != nil {
		return err
	}
	folder := cmp.Or(c.Dir, endgame.DefaultFolder())
	switch {
	case c.MemoryMB < 0 || c.MemoryMB > 1<<30 || c.Verify < 0:
		return usagef("--memory-mb or --verify is out of range")
	case folder == "":
		return usagef("this user has no cache folder, so name one with --dir")
	}
	needed := index.WithDependencies(wanted)
	for _, m := range needed {
		if err := c.guard().Clear(filepath.Join(folder, tablefile.Name(m)), tableKind); err != nil {
			return err
		}
	}
	const steps = 1000
	began, progress := time.Now(), newMeter(env, steps)
	made, err := retrograde.Job{
		Folder: folder, Threads: threads, Memory: cmp.Or(c.MemoryMB<<20, machine.Memory()/2), Warn: env.warn,
		Progress: func(m index.Material, done, total int64) {
			if progress.due() {
				progress.show(int(steps*done/total), m.String(), fmt.Sprintf("%d%% done, making %v", 100*done/total, m))
			}
		},
	}.Make(env.ctx, wanted)
	if progress.clear(); env.ctx.Err() != nil {
		return fmt.Errorf("interrupted after %d tables, which are kept; the same command goes on from here", made)
	} else if err != nil {
		return err
	}
	env.printf("%s has all %d tables. %d of them were made now, in %v.\n", folder, len(needed), made, time.Since(began).Round(time.Second))
	if c.Verify == 0 {
		return nil
	}
	return c.verify(env, folder, needed, threads)
}

func (c *tablesCommand) wanted() (materials []index.Material, err error) {
	if len(c.Materials) == 0 {
		return endgame.DefaultSet(), nil
	}
	for _, name := range c.Materials {
		m, err := index.ParseMaterial(name)
		if err != nil {
			return nil, usageError{err}
		}
		materials = append(materials, m)
	}
	return materials, nil
}

func (c *tablesCommand) verify(env *environment, folder string, materials []index.Material, threads int) error {
	g, err := xiangqi.New(tablefile.Rules)
	if err != nil {
		return err
	}
	tables, err := endgame.Open(g, folder)
	if err != nil {
		return err
	}
	var shown sync.Mutex
	checked, done, progress := 0, 0, newMeter(env, len(materials))
	checks, ctx := errgroup.WithContext(env.ctx)
	checks.SetLimit(threads)
	for _, m := range materials {
		checks.Go(func() error {
			n, err := tables.Verify(ctx, m, c.Verify)
			shown.Lock()
			defer shown.Unlock()
			if checked, done = checked+n, done+1; progress.due() {
				progress.show(done, m.String(), fmt.Sprintf("checked %v", m))
			}
			return err
		})
	}
	err = checks.Wait()
	if progress.clear(); err != nil {
		return err
	}
	env.printf("All %d positions that were checked agree with their moves.\n", checked)
	return nil
}
