package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"text/tabwriter"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/ladder"
	"chuhe/internal/match/rating"
)

const (
	maxLadderNodes       = 100_000_000
	maxLadderGames       = 1_000_000
	maxLadderGenerations = 256
)

type ladderCommand struct {
	Runs        []string `arg:"" optional:"" sep:"none" name:"run" help:"Run folders, in place of --dir."`
	Dir         []string `sep:"none" placeholder:"D" help:"The run folder (default: runs/xiangqi). Repeat it to rate several runs together."`
	Anchor      []string `sep:"none" placeholder:"PLAYER" help:"Any other player to rate, as in arena, such as builtin. May be repeated."`
	Zero        string   `placeholder:"PLAYER" help:"The player that ratings are measured from, or a run for its champion (default: random)."`
	Engine      []string `sep:"none" placeholder:"COMMAND" help:"An outside engine as an anchor, with settings as in arena. May be repeated."`
	EngineNodes []int    `default:"100,300,1000" placeholder:"N" help:"The node counts at which an engine plays (default: 100,300,1000)."`
	Rules       string   `placeholder:"R" help:"Repetition rules: asian or check-only (default: the first run's)."`
	Nodes       int      `default:"100" placeholder:"N" help:"A network's simulations a move (default: 100)."`
	Games       int      `default:"120" placeholder:"N" help:"The games that each player needs, stored ones included (default: 120)."`
	Generations int      `default:"32" placeholder:"N" help:"The most generations to rate of each run (default: 32)."`
	Threads     int      `placeholder:"N" help:"Games to play at a time (default: one a core)."`
	Seed        uint64   `default:"1" placeholder:"S" help:"Decides the openings and the random player's moves (default: 1)."`
	Out         string   `placeholder:"FOLDER" help:"Where the results, the CSV and the charts go (default: ladder in the first run)."`
	JSON        bool     `name:"json" help:"Print the ratings as JSON."`
	forceFlag
}

func (*ladderCommand) Help() string {
	return `Ratings are Elo above the random player or --zero, with 95% margins. Results are kept, so a later call plays only what is new. It works while the run is training.

Examples:

    chuhe ladder --dir runs/xiangqi
    chuhe ladder runs/a runs/b --zero builtin --out comparison
    chuhe ladder --engine fairy-stockfish --rules check-only --games 400`
}

func (c *ladderCommand) Run(env *environment) error {
	options, err := c.options()
	if err != nil {
		return usageError{err}
	}
	if options.Threads, err = threadCount(c.Threads); err != nil {
		return err
	}
	progress := newMeter(env, 100)
	options.Logf = env.logf
	options.Progress = func(now ladder.Progress) {
		if progress.due() {
			percent, games := int(100*now.Done), fmt.Sprintf("%d games", now.Games)
			progress.show(percent, games, fmt.Sprintf("%s, %d%% done", games, percent))
		}
	}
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
	o := ladder.Options{Dirs: slices.Concat(c.Runs, c.Dir), Zero: c.Zero, Repetition: c.Rules, Out: c.Out, Force: c.Force, Nodes: c.Nodes, Games: c.Games, Generations: c.Generations, Seed: c.Seed}
	if len(o.Dirs) == 0 {
		o.Dirs = []string{defaultDir("")}
	}
	if _, err := all.Find(all.Default, game.Rules{Repetition: c.Rules}); err != nil {
		return o, err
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
		o.Anchors = append(o.Anchors, specs...)
	}
	for _, text := range c.Anchor {
		spec, err := arena.ParseSpec(text)
		if err != nil {
			return o, err
		}
		o.Anchors = append(o.Anchors, spec)
	}
	return o, nil
}

func adviseOnLadder(env *environment, report *ladder.Report) {
	if len(report.Files) > 0 {
		env.logf("Played %d new games. The CSV and the charts are in %s.", report.NewGames, report.Folder)
	} else {
		env.logf("Played %d new games, which are kept in %s. The CSV and the charts there are still those of the last ladder.", report.NewGames, report.Folder)
	}
	for _, p := range report.Players {
		warnOfChases(env, p.Name, p.ChaseLosses)
		if p.Generation == nil && p.Forfeits > 0 {
			env.logf("Warning: %d of the %d games of %s were forfeited. A match in chuhe arena shows why.", p.Forfeits, p.Games, p.Name)
		}
	}
	if !report.Complete {
		env.logf("Interrupted. The same command goes on from here.")
	} else if slices.ContainsFunc(report.Players, func(p ladder.Player) bool { return p.Bound != "" }) {
		env.logf("Some ratings are only bounds, as one side won every game on their way to %s. More --games may close them.", report.Zero)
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
	err := table.Flush()
	env.printf("Elo is above %s. It compares these players only, and is no human rating.\n", report.Zero)
	for _, d := range report.Differences {
		lead := rating.Interval{Elo: d.Elo, Low: d.Elo - d.EloError, High: d.Elo + d.EloError, Bound: d.Bound}
		env.printf("%s leads %s by %s.\n", d.First, d.Second, lead.AsLead().Rounded())
	}
	return err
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
