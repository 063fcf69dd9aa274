package cli

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"chuhe/internal/learn/compare"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/trend"
	"chuhe/internal/match/arena"
	"chuhe/internal/store/runconfig"
	"chuhe/internal/store/rundir"
)

type compareCommand struct {
	Configs   []string       `arg:"" sep:"none" name:"config" help:"A preset or a file, then any changes: default,train.reuse=8."`
	Time      *time.Duration `xor:"budget" placeholder:"3m" help:"Processor time for each run (default: 1m)."`
	Positions *int64         `xor:"budget" placeholder:"N" help:"Positions for each run. Use this unless the change alters what a position costs."`
	Seeds     int            `default:"3" placeholder:"N" help:"Runs of each config (default: 3)."`
	Game      string         `placeholder:"G" help:"xiangqi (default), banqi, banqi-simple or jieqi."`
	Rules     string         `placeholder:"R" help:"Repetition rules: asian (default) or check-only."`
	Init      string         `xor:"start" placeholder:"NET" help:"Begin every run from this network."`
	From      string         `xor:"start" placeholder:"RUN" help:"Go on from a copy of this run, with its games. The config stored stands for its own settings."`
	Games     int            `default:"200" placeholder:"N" help:"Games that rate each run (default: 200). More are played to draw its learning curve."`
	Limit     string         `default:"nodes=100" placeholder:"SETTINGS" help:"The networks' settings in them, as in arena (default: nodes=100)."`
	Opponent  string         `placeholder:"PLAYER" help:"Whom each run plays (default: the runs of the other configs)."`
	Threads   int            `placeholder:"N" help:"Runs or games at a time (default: one a core)."`
	Dir       string         `default:"runs/compare" placeholder:"FOLDER" help:"Where the runs and games are kept (default: runs/compare)."`
	JSON      bool           `name:"json" help:"Print JSON."`
	forceFlag
}

func (*compareCommand) Help() string {
	return `Each run has one thread. The margins allow for the luck of training as well as that of the games. Finished runs are kept, so the same command can be resumed, or given more seeds or configs.

Examples:

    chuhe compare default default,train.reuse=8 --time 3m
    chuhe compare stored train.reuse=8 --from runs/xiangqi --time 15m --seeds 2
    chuhe compare default mine.toml --positions 1000000 --seeds 5 --opponent engine=fairy-stockfish,nodes=1000 --rules check-only`
}

func (c *compareCommand) options() (o compare.Options, err error) {
	o = compare.Options{
		Configs: c.Configs, Base: runconfig.Request{Game: c.Game, Repetition: c.Rules, Init: c.Init},
		Time: valueOf(c.Time), Positions: valueOf(c.Positions), Seeds: c.Seeds, Dir: c.Dir, Limit: c.Limit, Games: c.Games,
	}
	if c.Time == nil && c.Positions == nil {
		o.Time = time.Minute
	}
	switch {
	case len(c.Configs) < 2:
		return o, usagef("a comparison needs two or more configs")
	case o.Time <= 0 && o.Positions <= 0:
		return o, usagef("--time or --positions must be above zero")
	case c.Seeds < 1 || c.Seeds > maxTournamentPlayers/len(c.Configs):
		return o, usagef("--seeds is %d, outside 1 to %d", c.Seeds, maxTournamentPlayers/len(c.Configs))
	case c.Games < 1 || c.Games > maxTournamentGames/maxTournamentPlayers:
		return o, usagef("--games is %d, outside 1 to %d", c.Games, maxTournamentGames/maxTournamentPlayers)
	}
	o.Guard = c.guard(append([]string{c.Init, c.From}, c.Configs...)...)
	if c.From != "" {
		if o.From, err = rundir.Open(c.From); err != nil {
			return o, err
		}
	}
	if c.Opponent != "" {
		spec, err := arena.ParseSpec(c.Opponent)
		if o.Opponent = &spec; err != nil {
			return o, usageError{err}
		}
	}
	o.Threads, err = threadCount(c.Threads)
	return o, err
}

func (c *compareCommand) Run(env *environment) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	progress := &compareProgress{meter: newMeter(env, -1)}
	options.Observer = func(run, runs int) pipeline.Observer { return comparedRun{progress, run, runs} }
	options.Played = func(games, of int) { progress.update(fmt.Sprintf("%d of %d games", games, of)) }
	report, err := compare.Run(env.ctx, options)
	progress.clear()
	switch {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted; the same command goes on from the runs and games that were finished")
	case err != nil:
		return err
	case c.JSON:
		return env.printJSON(report)
	}
	env.printf("%v", report)
	return nil
}

// A compareProgress is a meter that several runs share.
type compareProgress struct {
	mu sync.Mutex
	*meter
}

func (p *compareProgress) update(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.due() {
		p.show(0, text, text)
	}
}

// A comparedRun is the pipeline.Observer of one of the runs.
type comparedRun struct {
	*compareProgress
	run, runs int
}

func (r comparedRun) Progress(s pipeline.Status) {
	r.update(fmt.Sprintf("run %d of %d: %d positions", r.run+1, r.runs, s.Positions))
}

func (comparedRun) Judged(rundir.Metric)  {}
func (comparedRun) Measured(trend.Report) {}

func (r comparedRun) Warn(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clear()
	r.env.logf("Warning: run %d: %v", r.run+1, err)
}
