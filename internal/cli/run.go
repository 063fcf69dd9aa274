package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"chuhe/configs"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/tensorboard"
	"chuhe/internal/learn/train"
	"chuhe/internal/learn/trend"
	"chuhe/internal/store/output"
	"chuhe/internal/store/rundir"
	"chuhe/internal/store/starts"
)

type runCommand struct {
	folderArgument
	folderFlags
	Time        *time.Duration `placeholder:"10m" help:"Stop after this long."`
	Generations *int           `placeholder:"N" help:"Stop after judging this many candidates."`
	Positions   *int64         `placeholder:"N" help:"Stop after playing this many positions."`
	Threads     int            `placeholder:"N" help:"Threads (default: one a core)."`
	Seed        int64          `placeholder:"S" help:"A new run's seed (default: a random one)."`
	Init        string         `placeholder:"NET" help:"Begin a new run from this network, not from random weights."`
	Profile     string         `placeholder:"FILE" help:"Write a CPU profile, for go tool pprof."`
	Listen      string         `placeholder:"HOST:PORT" help:"Let other machines play for this run. A nats:// or tls:// URL names a NATS server of your own."`
	Serve       bool           `help:"Show the run on a web page while it trains."`
	JSON        bool           `name:"json" help:"Print one line of JSON for each event."`
	TensorBoard string         `name:"tensorboard" placeholder:"FOLDER" help:"Write losses, speeds and measured Elo here, for TensorBoard."`
	startsFlag
	fingerprintFlag
	pageFlags
	forceFlag
}

func (*runCommand) Help() string {
	return `Where the folder holds a run, this resumes it with its stored settings. The budgets are for this call; with none, it runs until Ctrl-C. Stopping at any moment is safe.

Examples:

    chuhe run --time 3m
    chuhe run --serve
    chuhe run --json --tensorboard logs/xiangqi
    chuhe run --dir runs/night --time 8h
    chuhe run --dir runs/a --set train.rate=0.001 --generations 50 --threads 1 --seed 7
    chuhe run --dir runs/endings --init builtin --starts endgames.fen --time 10m
    chuhe run --listen 0.0.0.0:4222`
}

func (c *runCommand) budget() (budget pipeline.Budget, limit time.Duration, err error) {
	if c.Time != nil && *c.Time <= 0 || c.Generations != nil && *c.Generations <= 0 || c.Positions != nil && *c.Positions <= 0 {
		return budget, 0, usagef("--time, --generations and --positions must be above zero")
	}
	return pipeline.Budget{Generations: valueOf(c.Generations), Positions: valueOf(c.Positions)}, valueOf(c.Time), nil
}

func valueOf[T any](flag *T) (value T) {
	if flag != nil {
		value = *flag
	}
	return value
}

func (c *runCommand) Run(env *environment) (err error) {
	if err := c.into(&c.Dir); err != nil {
		return err
	}
	budget, limit, err := c.budget()
	if err != nil {
		return err
	}
	threads, err := threadCount(c.Threads)
	if err != nil {
		return err
	}
	address, err := c.address("--listen", c.Listen)
	if err != nil {
		return err
	}
	if c.Addr != "" && !c.Serve {
		return usagef("--addr goes with --serve")
	}
	if c.Force && c.Profile+c.TensorBoard == "" {
		return usagef("--force goes with --profile or --tensorboard")
	}
	if err := output.Distinct(c.Profile, c.TensorBoard); err != nil {
		return err
	}
	profile := profileFile{c.Profile, c.guard(c.Config, c.Starts, c.Init)}
	// The profile's folder may be the run's, which is yet to be made, so any other error can wait.
	if err := profile.check(); errors.As(err, new(output.RefusedError)) {
		return err
	}
	ctx := env.ctx
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	request := c.request()
	request.Seed, request.Init = c.Seed, c.Init
	var list *starts.List
	request.Admit = func(config configs.Config) (err error) {
		list, err = c.read(env, config)
		return cmp.Or(err, train.CheckMemory(config, pipeline.RunShards(threads, address != nil)))
	}
	owner, release, err := c.own(env, request)
	if err != nil {
		return err
	}
	defer func() { release(err) }()
	if list != nil {
		if err := cmp.Or(owner.NoteTeacher(c.teacher(list)), owner.SetStarts(list)); err != nil {
			return err
		}
	}
	if c.Serve {
		page, err := c.servePage(env, owner.Path)
		if err != nil {
			return err
		}
		defer page.Close()
	}
	stopProfile, err := profile.start()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stopProfile()) }()

	events := &runEvents{json: c.JSON}
	if c.TensorBoard != "" {
		if events.board, err = tensorboard.Open(profile.guard, c.TensorBoard, owner.Dir); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, events.board.Close()) }()
	}

	first := owner.State.Generation
	env.logf("Training %s in %s from generation %d (threads: %d). Ctrl-C stops it safely.", owner.Config.Game, owner.Path, first, threads)
	progress := newStageProgress(env, func(p *stageProgress) (string, float64) {
		s := p.status
		text := fmt.Sprintf("gen %d, %.0f games/s, loss v%.3f p%.3f", first+s.Generations, p.perSecond(s.Games), s.ValueLoss, s.PolicyLoss)
		if p.verdict != nil {
			text += ", " + verdictText(p.verdict)
		}
		return text, max(shareOf(p.elapsed(), limit), shareOf(s.Generations, budget.Generations), shareOf(s.Positions, budget.Positions))
	})
	pool, closePool, err := listen(owner, address, progress)
	if err != nil {
		return err
	}
	defer closePool()
	events.stageProgress = progress
	events.start(owner.Dir, threads)
	err = pipeline.Run(ctx, owner, budget, pipeline.Options{Threads: threads, Observer: events}, pool)
	if progress.clear(); err != nil {
		return err
	}
	if events.end(owner.Dir); !c.JSON {
		printRunSummary(env, owner.Dir, progress)
	}
	return nil
}

// shareOf returns how much of a limit is done, or −1 where there is no limit.
func shareOf[T ~int | ~int64](done, limit T) float64 {
	if limit == 0 {
		return -1
	}
	return float64(done) / float64(limit)
}

func printRunSummary(env *environment, dir *rundir.Dir, p *stageProgress) {
	s := p.status
	env.printf("Played %d games (%d positions) in %v, and judged %d candidates.\n", s.Games, s.Positions, p.elapsed().Round(time.Second/10), s.Generations)
	env.printf("The champion is generation %d: %s\n", dir.State.Champion, dir.ChampionPath())
	if gain := trend.Now(dir); gain.Gain != nil {
		env.printf("Measured: %v.\n", gain)
	}
	env.printf("\n")
	chuhe, path := programName(), shellWord(dir.Path)
	env.printf("Train on:        %s run --dir %s --time 10m\n", chuhe, path)
	env.printf("Play it:         %s serve --dir %s\n", chuhe, path)
	env.printf("Play a match:    %s arena %s random\n", chuhe, path)
	env.printf("Rate and chart:  %s ladder --dir %s\n", chuhe, path)
	env.printf("Use in a GUI:    %s engine --net %s\n", chuhe, path)
}

// programName returns how the user can call this program again.
func programName() string {
	if strings.Contains(filepath.ToSlash(os.Args[0]), "/go-build") {
		return "go run ./cmd/chuhe"
	}
	return shellWord(os.Args[0])
}

// shellWord quotes text that a shell would not take as it is.
func shellWord(text string) string {
	if !strings.ContainsAny(text, " \t\n'\"`$&|;<>()*?[]{}!#~") {
		return text
	}
	if filepath.Separator == '\\' {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
