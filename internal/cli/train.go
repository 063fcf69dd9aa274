package cli

import (
	"cmp"
	"fmt"

	"chuhe/internal/pipeline"
	"chuhe/internal/rundir"
)

func init() {
	commands = append(commands, entry{"train", "Train a candidate from a run folder's games.", func() command { return new(trainCommand) }})
}

type trainCommand struct {
	folderFlags
	Steps     int    `required:"" placeholder:"N" help:"Steps to train. Each takes train.batch positions for every thread."`
	GamesFrom string `placeholder:"D2" help:"Train on another run's games. The folder is then created if need be."`
	Threads   int    `placeholder:"N" help:"Threads (default: one a core)."`
	Seed      int64  `placeholder:"S" help:"A new folder's seed (default: a random one)."`
}

func (*trainCommand) Help() string {
	return `Training goes on from the folder's checkpoint, and leaves a candidate for "arena --dir" to judge.

Examples:

    chuhe train --dir runs/a --steps 2000
    chuhe train --dir runs/wide --games-from runs/a --set network.hidden=512 --steps 50000`
}

func (c *trainCommand) Run(env *environment) error {
	if c.Steps <= 0 {
		return usagef("--steps must be above zero")
	}
	threads, err := threadCount(c.Threads)
	if err != nil {
		return err
	}
	source, err := rundir.Open(cmp.Or(c.GamesFrom, c.Dir, defaultDir(c.Game)))
	if err != nil {
		return err
	}
	c.seed, c.fallback = c.Seed, &source.Config
	owner, err := c.own(env)
	if err != nil {
		return err
	}
	defer owner.Close()
	switch {
	case samePath(source.Path, owner.Path):
		source = owner.Dir
	case source.Config.Game != owner.Config.Game:
		return fmt.Errorf("%s is a run of %s, and %s of %s", source.Path, source.Config.Game, owner.Path, owner.Config.Game)
	default:
		if err := owner.NoteTeacher("games of the run " + source.Path); err != nil {
			return err
		}
	}
	progress := newStageProgress(env, func(p *stageProgress) (string, float64) {
		s := p.status
		return fmt.Sprintf("step %d of %d, loss v%.3f p%.3f", s.Steps, c.Steps, s.ValueLoss, s.PolicyLoss), shareOf(s.Steps, int64(c.Steps))
	})
	if err := progress.run(threads, func(o pipeline.Options) error { return pipeline.Train(env.ctx, owner, source, c.Steps, o) }); err != nil {
		return err
	}
	if s := progress.status; s.Steps > 0 {
		env.printf("Trained %d steps, to a value loss of %.4f and a policy loss of %.4f.\n", s.Steps, s.ValueLoss, s.PolicyLoss)
		env.printf("The candidate is %s. Judge it with: arena --dir %s\n", owner.CandidatePath(), shellWord(owner.Path))
	}
	return nil
}
