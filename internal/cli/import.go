package cli

import (
	"cmp"
	"errors"
	"fmt"

	"chuhe/configs"
	"chuhe/data/record"
	"chuhe/game/xiangqi"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/store/gamefiles"
	"chuhe/internal/store/runconfig"
	"chuhe/internal/store/rundir"
)

type importCommand struct {
	folderFlags
	Seed  int64    `placeholder:"S" help:"A new folder's seed (default: a random one)."`
	Files []string `arg:"" name:"file" help:"Files or folders of PGN, XQF, DhtmlXQ or CCBridge; - is standard input."`
}

func (*importCommand) Help() string {
	return `The folder is created if need be; --config and --set shape only a new one. The next run or train learns from the games. A game that the folder has already is skipped, and one with no result teaches the policy only. A flawed game is reported and left out; the rest are still added, and the exit status is 1.

Examples:

    chuhe import --dir runs/warm masters/ more.pgn
    chuhe run --dir runs/warm --time 10m`
}

func (c *importCommand) Run(env *environment) error {
	request := c.request()
	request.Seed, request.Admit = c.Seed, func(config configs.Config) error {
		if config.Game != xiangqi.Name {
			return fmt.Errorf("it is a run of %s, and only a run of %s takes records", config.Game, xiangqi.Name)
		}
		return nil
	}
	path, err := c.path(request)
	if err != nil {
		return err
	}
	progress := newStageProgress(env, func(p *stageProgress) (string, float64) { return fmt.Sprintf("%d games read", p.status.Games), -1 })
	defer progress.clear()
	// A new folder is made only when there is a game to put in it, so that a failure leaves none behind.
	var importer *pipeline.Importer
	open := func() (err error) {
		if importer == nil {
			importer, err = c.newImporter(env, request, progress)
		}
		return err
	}
	if _, err = rundir.Open(path); errors.Is(err, rundir.ErrNoRun) {
		_, err = request.Initial()
	} else {
		err = open()
	}
	if err != nil {
		return err
	}
	emptyAtFirst := 0
	walk := gamefiles.Walk{Stdin: env.stdin, Logf: progress.sayf}
	walk.OnGame = func(g record.Game) error {
		if g.Name() != xiangqi.Name {
			return fmt.Errorf("record %d is a game of %s, and %s is a run of %s", walk.Games, g.Name(), path, xiangqi.Name)
		}
		if walk.Games%1000 == 0 {
			progress.Progress(pipeline.Status{Games: int64(walk.Games)})
		}
		if importer == nil && len(g.Moves) == 0 {
			emptyAtFirst++
			return nil
		}
		if err := open(); err != nil {
			return err
		}
		return importer.Add(g)
	}
	err = walk.Run(env.ctx, c.Files)
	if progress.clear(); importer == nil {
		return cmp.Or(err, walk.Failure(), fmt.Errorf("no game with moves was read, so %s was not made", path))
	}
	if err := importer.Close(); err != nil {
		return err
	}
	env.printf("Added %d games to %s, %d of them with no result. Skipped %d duplicates and %d with no moves.\n",
		importer.Added, path, importer.NoResult, importer.Duplicates, importer.Empty+emptyAtFirst)
	return cmp.Or(err, walk.Failure())
}

func (c *importCommand) newImporter(env *environment, request runconfig.Request, progress *stageProgress) (*pipeline.Importer, error) {
	dir, config, err := c.open(env, request)
	if err != nil {
		return nil, err
	}
	if changes := dir.Config.Changes(config); len(changes) > 0 {
		return nil, usagef("import cannot change %s in %s: use run --set", changes[0].Key, dir.Path)
	}
	return pipeline.NewImporter(dir, pipeline.Options{Threads: 1, Observer: progress})
}
