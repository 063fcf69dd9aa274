package cli

import (
	"cmp"
	"fmt"

	"chuhe/configs"
	"chuhe/internal/architecture/graph"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/train"
	"chuhe/internal/store/rundir"
)

type trainCommand struct {
	folderArgument
	folderFlags
	Steps     int    `required:"" placeholder:"N" help:"Steps to train. Each takes train.batch positions for every thread."`
	GamesFrom string `placeholder:"D2" help:"Train on another run's games. The folder is then created if need be."`
	Threads   int    `placeholder:"N" help:"Threads (default: one a core)."`
	Seed      int64  `placeholder:"S" help:"A new folder's seed (default: a random one)."`
}

func (*trainCommand) Help() string {
	return `Training goes on from the folder's checkpoint, and leaves a candidate for "arena --dir" to judge. With --games-from, a new folder trains from random weights, and its champion is the other run's.

Examples:

    chuhe train --dir runs/a --steps 2000
    chuhe train --dir runs/wide --games-from runs/a --set network.hidden=512 --steps 50000`
}

func (c *trainCommand) Run(env *environment) (err error) {
	if err := c.into(&c.Dir); err != nil {
		return err
	}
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
	request := c.request()
	request.Seed, request.Fallback = c.Seed, &source.Config
	if source.State.Champion > 0 || source.State.Inherited > 0 {
		request.Rival = c.GamesFrom
	}
	request.Admit = func(config configs.Config) error {
		if source.Config.Game != config.Game {
			return fmt.Errorf("%s is a run of %s, and this one of %s", source.Path, source.Config.Game, config.Game)
		}
		return train.CheckMemory(config, threads)
	}
	owner, release, err := c.own(env, request)
	if err != nil {
		return err
	}
	defer func() { release(err) }()
	if rundir.SamePath(source.Path, owner.Path) {
		source = owner.Dir
	} else if err := owner.NoteTeacher("games of the run " + source.Path); err != nil {
		return err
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
		if s.HeldOut != (graph.Losses{}) {
			env.printf("On held-out games the candidate's are %.4f and %.4f.\n", s.HeldOut.Value, s.HeldOut.Policy)
		}
		env.printf("The candidate is %s. Judge it with: arena --dir %s\n", owner.CandidatePath(), shellWord(owner.Path))
	}
	return nil
}
