package cli

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"chuhe/configs"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/store/rundir"
	"chuhe/internal/store/starts"
	"chuhe/nn"
)

type selfplayCommand struct {
	folderArgument
	folderFlags
	Games   int64  `placeholder:"N" help:"Games to play. With --join, the default is no end."`
	Net     string `placeholder:"NET" help:"The network that plays (default: the folder's champion, followed as it changes)."`
	Threads int    `placeholder:"N" help:"Threads (default: one a core)."`
	Seed    int64  `placeholder:"S" help:"Decides these games, and a new folder's first weights (default: a random one)."`
	startsFlag
	joinFlags
}

func (*selfplayCommand) Help() string {
	return `The folder is created if need be. Any number of these may run at once, beside one train or arena. In a folder that exists, --set and --starts hold for these games alone.

With --join, the games are for a run --listen, which sends the settings and networks. CHUHE_TOKEN must hold its secret.

Examples:

    chuhe selfplay --dir runs/a --games 1000
    chuhe selfplay --dir runs/b --net runs/a --games 5000 --set selfplay.simulations=128
    chuhe selfplay --join 127.0.0.1:4222`
}

func (c *selfplayCommand) Run(env *environment) (err error) {
	if err := c.into(&c.Dir); err != nil {
		return err
	}
	if c.Games < 0 || c.Games == 0 && c.Join == "" {
		return usagef("--games must be given, and above zero")
	}
	threads, err := threadCount(c.Threads)
	if err != nil {
		return err
	}
	if c.joinFlags != (joinFlags{}) {
		return c.join(env, threads)
	}
	request := c.request()
	request.NewSeed = c.Seed
	var network *nn.Network
	if c.Net != "" {
		if network, err = rundir.LoadNetwork(c.Net); err != nil {
			return err
		}
		request.Fallback = &configs.Config{Game: network.Game, Rules: configs.Default().Rules}
	}
	var list *starts.List
	request.Admit = func(config configs.Config) (err error) {
		if network != nil && network.Game != config.Game {
			return fmt.Errorf("%s plays %s, and the run is of %s", c.Net, network.Game, config.Game)
		}
		list, err = c.read(env, config)
		return err
	}
	dir, config, err := c.open(env, request)
	if err != nil {
		return err
	}
	dir.Config = config
	if folder, _ := rundir.SplitName(c.Net); network != nil && !rundir.SamePath(folder, dir.Path) && !rundir.SamePath(c.Net, dir.ChampionPath()) {
		if err := dir.NoteTeacher("games of the network " + c.Net); err != nil {
			return err
		}
	}
	if list != nil {
		if err := dir.NoteTeacher(c.teacher(list)); err != nil {
			return err
		}
	}
	progress := newStageProgress(env, func(p *stageProgress) (string, float64) {
		return fmt.Sprintf("%d of %d games, %.0f games/s", p.status.Games, c.Games, p.perSecond(p.status.Games)), shareOf(p.status.Games, c.Games)
	})
	games := pipeline.Request{Games: c.Games, Seed: cmp.Or(uint64(c.Seed), rand.Uint64()), Network: network, Starts: list}
	err = progress.run(threads, func(o pipeline.Options) error { return pipeline.SelfPlay(env.ctx, dir, games, o) })
	if err == nil {
		env.printf("Added %d games (%d positions) to %s.\n", progress.status.Games, progress.status.Positions, dir.Path)
	}
	return err
}
