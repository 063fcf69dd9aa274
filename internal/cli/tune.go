package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"chuhe/internal/match/arena"
	"chuhe/internal/numeric/tunable"
)

type tuneCommand struct {
	Player    string   `arg:"" help:"A network with its limits, as in a match."`
	Pairs     int      `default:"2000" placeholder:"N" help:"Pairs of games to play (default: 2000)."`
	Constants []string `placeholder:"NAME" help:"Tune only these (default: all)."`
	Rate      float64  `default:"0.006" placeholder:"R" help:"The share of its step that a win moves a constant, at the end (default: 0.006)."`
	Threads   int      `placeholder:"N" help:"Threads for all the games together (default: one a core)."`
	Seed      uint64   `default:"1" placeholder:"S" help:"Decides the openings and the trials (default: 1)."`
	JSON      bool     `name:"json" help:"Print JSON."`
	OpenBench bool     `name:"openbench" help:"Play nothing, and print the constants as the input of OpenBench's SPSA."`
	adjudicationFlags
}

func (*tuneCommand) Help() string {
	return `It plays the search against itself with its constants moved at random, and follows the wins (SPSA). The result is a list of settings. Add it to a player to test it in a match or to go on tuning from it, or give it to the --set of engine or export. Ctrl-C prints the values so far.

Examples:

    chuhe tune builtin,movetime=5ms --pairs 5000 --resign-moves 3
    chuhe tune runs/a,nodes=800,search=mcts --constants exploration,first_play
    chuhe tune builtin --openbench`
}

// Validate refuses the flags of games where none are played.
func (c *tuneCommand) Validate(parsed *kong.Context) error {
	for _, step := range parsed.Path {
		if c.OpenBench && step.Flag != nil && !slices.Contains([]string{"openbench", "constants", "rate"}, step.Flag.Name) {
			return fmt.Errorf("--%s does not go with --openbench", step.Flag.Name)
		}
	}
	return nil
}

// A tuneReport is what tune prints as JSON.
type tuneReport struct {
	Pairs       int    `json:"pairs"`
	Settings    string `json:"settings"`
	Interrupted bool   `json:"interrupted"`
}

func (c *tuneCommand) Run(env *environment) error {
	switch {
	case c.Pairs < 1 || c.Pairs > maxMatchGames/2:
		return usagef("--pairs is %d, outside 1 to %d", c.Pairs, maxMatchGames/2)
	case !(c.Rate > 0 && c.Rate <= 1):
		return usagef("--rate is %v, and must be above 0 and at most 1", c.Rate)
	}
	l, err := matchFlags{Threads: c.Threads, Seed: c.Seed}.lineUp(env, []string{c.Player}, c.adjudication())
	defer l.release()
	if err != nil {
		return err
	}
	match := l.conditions
	match.Players = [2]*arena.Player{l.players[0], l.players[0]}
	tuning, err := match.Tuning(c.Constants)
	if err != nil {
		return usageError{err}
	}
	if c.OpenBench {
		for _, constant := range tuning.Constants {
			env.printf("%s\n", constant.OpenBench(c.Rate))
		}
		return nil
	}
	var report tuneReport
	progress := newMeter(env, c.Pairs)
	tuning.Trials, tuning.Rate = c.Pairs, c.Rate
	tuning.Progress = func(pairs int, values []float64) {
		if report.Pairs = pairs; progress.due() {
			progress.show(pairs, fmt.Sprintf("%d of %d pairs", pairs, c.Pairs), fmt.Sprintf("%d of %d pairs: %s", pairs, c.Pairs, settingsText(tuning.Constants, values)))
		}
	}
	values, err := tuning.Run(env.ctx)
	progress.clear()
	if err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	if report.Settings, report.Interrupted = settingsText(tuning.Constants, values), report.Pairs < c.Pairs; report.Interrupted {
		env.logf("Interrupted after %d pairs.", report.Pairs)
	}
	if c.JSON {
		return env.printJSON(report)
	}
	env.printf("%s\n", report.Settings)
	return nil
}

func settingsText(constants []tunable.Constant, values []float64) string {
	var settings []string
	for i, c := range constants {
		settings = append(settings, fmt.Sprintf("%s=%v", c.Name, values[i]))
	}
	return strings.Join(settings, ",")
}
