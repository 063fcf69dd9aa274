package cli

import (
	"cmp"
	"fmt"

	"chuhe/data/record"
	"chuhe/game/xiangqi"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/store/gamefiles"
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
	request.Seed = c.Seed
	dir, config, err := c.open(env, request)
	if err != nil {
		return err
	}
	if config.Game != xiangqi.Name {
		return fmt.Errorf("%s is a run of %s, and only a run of %s takes records", dir.Path, config.Game, xiangqi.Name)
	}
	if changes := dir.Config.Changes(config); len(changes) > 0 {
		return usagef("import cannot change %s in %s: use run --set", changes[0].Key, dir.Path)
	}
	var importer *pipeline.Importer
	progress := newStageProgress(env, func(p *stageProgress) (string, float64) { return fmt.Sprintf("%d games read", p.status.Games), -1 })
	walk := gamefiles.Walk{Stdin: env.stdin, Logf: env.logf}
	err = progress.run(1, func(o pipeline.Options) (err error) {
		if importer, err = pipeline.NewImporter(dir, o); err != nil {
			return err
		}
		walk.OnGame = func(g record.Game) error {
			if g.Name() != config.Game {
				return fmt.Errorf("record %d is a game of %s, and %s is a run of %s", walk.Games, g.Name(), dir.Path, config.Game)
			}
			if walk.Games%1000 == 0 {
				progress.Progress(pipeline.Status{Games: int64(walk.Games)})
			}
			return importer.Add(g)
		}
		return cmp.Or(walk.Run(env.ctx, c.Files), importer.Close())
	})
	if err != nil {
		return err
	}
	env.printf("Added %d games to %s, %d of them with no result. Skipped %d duplicates and %d with no moves.\n",
		importer.Added, dir.Path, importer.NoResult, importer.Duplicates, importer.Empty)
	return walk.Failure()
}
