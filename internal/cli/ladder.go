package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"text/tabwriter"

	"chuhe/game/all"
	"chuhe/internal/ladder"
	"chuhe/internal/rating"
)

func init() {
	commands = append(commands, entry{"ladder", "Rate the generations of a run, and chart them.", func() command { return new(ladderCommand) }})
}

const (
	maxLadderNodes       = 100_000_000
	maxLadderGames       = 1_000_000
	maxLadderGenerations = 256
)

// The defaults cost about 2,100 games, or 27 million simulations, for a run of any length.
type ladderCommand struct {
	Dir         []string `sep:"none" placeholder:"D" help:"The run folder (default: runs/xiangqi). Repeat it to rate several runs together."`
	Engine      []string `sep:"none" placeholder:"COMMAND" help:"An outside engine as an anchor, with settings as in arena. May be repeated."`
	EngineNodes []int    `default:"100,300,1000" placeholder:"N" help:"The node counts at which an engine plays (default: 100,300,1000)."`
	Nodes       int      `default:"100" placeholder:"N" help:"A network's simulations a move (default: 100)."`
	Games       int      `default:"120" placeholder:"N" help:"The games that each player needs, stored ones included (default: 120)."`
	Generations int      `default:"32" placeholder:"N" help:"The most generations to rate of each run (default: 32)."`
	Threads     int      `placeholder:"N" help:"Games to play at a time (default: one a core)."`
	Seed        uint64   `default:"1" placeholder:"S" help:"Decides the openings and the random player's moves (default: 1)."`
	Out         string   `placeholder:"FOLDER" help:"Where the results, the CSV and the charts go (default: ladder in the first run)."`
	JSON        bool     `name:"json" help:"Print the ratings as JSON."`
}

func (*ladderCommand) Help() string {
	return `Ratings are Elo above the random player, with 95% margins. Results are kept, so a later call plays only what is new. It works while the run is training.

Examples:

    chuhe ladder --dir runs/xiangqi
    chuhe ladder --dir runs/a --dir runs/b --out comparison
    chuhe ladder --engine fairy-stockfish --games 400`
}

func (c *ladderCommand) Run(env *environment) error {
	options, err := c.options()
	if err != nil {
		return usageError{err}
	}
	if options.Threads, err = threadCount(c.Threads); err != nil {
		return err
	}
	progress := newLadderProgress(env)
	options.Logf, options.Progress = env.logf, progress.show
	report, err := ladder.Run(env.ctx, options)
	progress.clear()
	if errors.Is(err, context.Canceled) {
		env.logf("Interrupted before the first game.")
		return nil
	}
	if err != nil {
		return err
	}
	adviseOnLadder(env, report)
	if c.JSON {
		return env.printJSON(report)
	}
	return printLadder(env, report)
}

func (c *ladderCommand) options() (ladder.Options, error) {
	o := ladder.Options{Dirs: c.Dir, Out: c.Out, Nodes: c.Nodes, Games: c.Games, Generations: c.Generations, Seed: c.Seed}
	if len(o.Dirs) == 0 {
		o.Dirs = []string{filepath.Join("runs", all.Default)}
	}
	type count struct {
		flag               string
		value, least, most int
	}
	counts := []count{
		{"nodes", c.Nodes, 1, maxLadderNodes}, {"games", c.Games, 1, maxLadderGames},
		{"generations", c.Generations, 2, maxLadderGenerations},
	}
	for _, nodes := range c.EngineNodes {
		counts = append(counts, count{"engine-nodes", nodes, 1, maxLadderNodes})
	}
	for _, n := range counts {
		if n.value < n.least || n.value > n.most {
			return o, fmt.Errorf("--%s is %d, outside %d to %d", n.flag, n.value, n.least, n.most)
		}
	}
	if len(c.EngineNodes) == 0 {
		return o, errors.New("--engine-nodes needs a list, like 100,1000")
	}
	for _, text := range c.Engine {
		specs, err := ladder.ParseEngine(text, slices.Sorted(slices.Values(c.EngineNodes)))
		if err != nil {
			return o, err
		}
		o.Engines = append(o.Engines, specs...)
	}
	return o, nil
}

func adviseOnLadder(env *environment, report *ladder.Report) {
	env.logf("Played %d new games. The CSV and the charts are in %s.", report.NewGames, filepath.Dir(report.Files[0]))
	for _, p := range report.Players {
		if p.Generation == nil && p.Forfeits > 0 {
			env.logf("Warning: %d of the %d games of %s were forfeited. A match in chuhe arena shows why.", p.Forfeits, p.Games, p.Name)
		}
	}
	if !report.Complete {
		env.logf("Interrupted. The same command goes on from here.")
	} else if slices.ContainsFunc(report.Players, func(p ladder.Player) bool { return p.Bound != "" }) {
		env.logf("Some ratings are only bounds, as one side won every game on their way to random. More --games may close them.")
	}
}

// printLadder puts the name last, where wide characters cannot upset the columns.
func printLadder(env *environment, report *ladder.Report) error {
	table := tabwriter.NewWriter(env.stdout, 0, 0, 3, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintln(table, "Elo\tgain\tgames\ttrained on\tCPU-s\t   player")
	for _, p := range report.Players {
		var gain, trainedOn, seconds string
		if p.Gain != nil {
			gain = fmt.Sprintf("%+.0f ± %3.0f", *p.Gain, *p.GainError)
		}
		if p.TrainingGames != nil {
			trainedOn, seconds = strconv.Itoa(*p.TrainingGames), fmt.Sprintf("%.0f", *p.CPUSeconds)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\t   %s\n", ladderElo(p), gain, p.Games, trainedOn, seconds, p.Name)
	}
	return table.Flush()
}

func ladderElo(p ladder.Player) string {
	switch p.Bound {
	case rating.AtLeast:
		return fmt.Sprintf("at least %.0f", p.Elo-p.EloError)
	case rating.AtMost:
		return fmt.Sprintf("at most %.0f", p.Elo+p.EloError)
	case rating.Unknown:
		return "unknown"
	}
	return fmt.Sprintf("%.0f ± %3.0f", p.Elo, p.EloError)
}
