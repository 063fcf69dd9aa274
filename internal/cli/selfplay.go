package cli

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"

	"chuhe/configs"
	"chuhe/internal/pipeline"
	"chuhe/internal/rundir"
	"chuhe/nn"
)

func init() {
	commands = append(commands, entry{"selfplay", "Add self-play games to a run, here or on another machine.", func() command { return new(selfplayCommand) }})
}

type selfplayCommand struct {
	folderFlags
	Games   int64  `placeholder:"N" help:"Games to play. With --join, the default is no end."`
	Net     string `placeholder:"NET" help:"The network that plays (default: the folder's champion, followed as it changes)."`
	Threads int    `placeholder:"N" help:"Threads (default: one a core)."`
	Seed    int64  `placeholder:"S" help:"Decides these games, and a new folder's first weights (default: a random one)."`
	joinFlags
}

func (*selfplayCommand) Help() string {
	return `The folder is created if need be. Any number of these may run at once, beside one train or arena. In a folder that exists, --set holds for these games alone.

With --join, the games are for a run --listen, which sends the settings and networks. CHUHE_TOKEN must hold its secret.

Examples:

    chuhe selfplay --dir runs/a --games 1000
    chuhe selfplay --dir runs/b --net runs/a --games 5000 --set selfplay.simulations=128
    chuhe selfplay --join 127.0.0.1:4222`
}

func (c *selfplayCommand) Run(env *environment) (err error) {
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
	var network *nn.Network
	if c.Net != "" {
		if network, err = rundir.LoadNetwork(c.Net); err != nil {
			return err
		}
		c.fallback = &configs.Config{Game: network.Game, Rules: configs.Default().Rules}
	}
	c.firstSeed = c.Seed
	dir, config, err := c.open(env)
	if err != nil {
		return err
	}
	dir.Config = config
	if network != nil && !samePath(c.Net, dir.Path) && !samePath(c.Net, dir.ChampionPath()) {
		if network.Game != config.Game {
			return fmt.Errorf("%s plays %s, and %s is a run of %s", c.Net, network.Game, dir.Path, config.Game)
		}
		if err := dir.NoteTeacher("games of the network " + c.Net); err != nil {
			return err
		}
	}
	progress := newStageProgress(env, func(p *stageProgress) (string, float64) {
		return fmt.Sprintf("%d of %d games, %.0f games/s", p.status.Games, c.Games, p.perSecond(p.status.Games)), shareOf(p.status.Games, c.Games)
	})
	seed := cmp.Or(uint64(c.Seed), rand.Uint64())
	err = progress.run(threads, func(o pipeline.Options) error { return pipeline.SelfPlay(env.ctx, dir, network, c.Games, seed, o) })
	if err == nil {
		env.printf("Added %d games (%d positions) to %s.\n", progress.status.Games, progress.status.Positions, dir.Path)
	}
	return err
}

func samePath(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
