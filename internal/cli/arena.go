package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/alecthomas/kong"

	"chuhe/internal/match/arena"
	"chuhe/internal/match/rating"
)

const defaultSPRTGames = 100_000

type arenaCommand struct {
	Players []string `arg:"" optional:"" sep:"none" name:"player" help:"The two players."`
	Dir     string   `placeholder:"D" help:"In place of a match, gate this run folder's candidate against its champion."`
	Games   *int     `placeholder:"N" help:"Games to play, not pairs (default: 100, or 100000 with --sprt)."`
	matchFlags

	SPRT       []float64 `group:"Stopping early:" name:"sprt" placeholder:"ELO0,ELO1" help:"Stop once the first player's lead is shown to be one of these. Write --sprt=-5,0 for a negative one."`
	Alpha      float64   `group:"Stopping early:" default:"0.05" placeholder:"P" help:"The chance of wrongly accepting ELO1 (default: 0.05)."`
	Beta       float64   `group:"Stopping early:" default:"0.05" placeholder:"P" help:"The chance of wrongly accepting ELO0 (default: 0.05)."`
	Normalised bool      `group:"Stopping early:" help:"The bounds are normalised Elo."`

	adjudicationFlags
}

func (*arenaCommand) Help() string {
	return `Each opening is played with both colours. Results are the first player's.

A player is random, builtin, baseline (a search on material), a network file, a run folder (its champion) or engine=COMMAND, followed by comma-separated settings:

    nodes=800  movetime=100ms                    limits (default: nodes=800)
    clock=10s+100ms  clock=40/1:30               clocks; bare numbers are seconds
    name=NAME  threads=N  hash=MB  margin=200ms  any player
    depth=N                                      networks, engines and the baseline
    search=auto|mcts|alphabeta                   networks
    level=5  elo=2000                            networks: play more weakly
    gen=12  exploration=1.2                      networks: a generation, a constant of the search
    option.NAME=VALUE  timeout=10s  dir=FOLDER   engines
    protocol=uci|uci10|ucci|cecp|mgtp            engines, which are otherwise asked

Examples:

    chuhe arena --dir runs/xiangqi
    chuhe arena runs/xiangqi random --games 100
    chuhe arena runs/banqi,movetime=20ms baseline,movetime=20ms
    chuhe arena runs/a,nodes=800 engine=fairy-stockfish,nodes=1000 --pgn games.pgn
    chuhe arena runs/a,movetime=20ms runs/a,gen=12,movetime=20ms --sprt 0,20 --resume match.jsonl`
}

func (c *arenaCommand) Run(env *environment) error {
	if c.Dir != "" {
		return gateFolder(env, c.Dir, c.Threads, c.JSON)
	}
	games, err := c.checkFlags()
	if err != nil {
		return err
	}
	test, err := c.sprt()
	if err != nil {
		return err
	}
	l, err := c.lineUp(env, c.Players, c.adjudication())
	defer l.release()
	if err != nil {
		return c.cannotStart(env, err, games, false)
	}
	match, tally := &l.conditions, new(arena.Tally)
	match.Players, match.SPRT = [2]*arena.Player(l.players), test
	err = c.play(env, match, l.files, games, tally)
	err = cmp.Or(l.closeLog(), err)
	if errors.As(err, new(arena.StaleError)) {
		return c.cannotStart(env, err, games, false)
	}
	report := match.Report(tally)
	if report.Interrupted = errors.Is(err, context.Canceled); err != nil && !report.Interrupted {
		return err
	}
	c.advise(env, report)
	if c.JSON {
		return env.printJSON(report)
	}
	env.printf("%v", report)
	return nil
}

// Validate is called by the parser, which alone knows whether a flag with a default was given.
func (c *arenaCommand) Validate(parsed *kong.Context) error {
	for _, step := range parsed.Path {
		if c.Dir != "" && (step.Positional != nil || step.Flag != nil && !slices.Contains([]string{"dir", "threads", "json"}, step.Flag.Name)) {
			return errors.New("--dir gates by the run's own settings: it takes no players, and no flags but --threads and --json")
		}
	}
	return nil
}

// checkFlags returns the number of games to play.
func (c *arenaCommand) checkFlags() (games int, err error) {
	switch games = defaultMatchGames; {
	case c.Games != nil:
		games = *c.Games
	case c.SPRT != nil:
		games = defaultSPRTGames
	}
	switch {
	case len(c.Players) != 2:
		return 0, usagef("a match needs two players, not %d; to gate a run's candidate, give --dir", len(c.Players))
	case c.SPRT != nil && len(c.SPRT) != 2:
		return 0, usagef("--sprt takes two bounds, like 0,20")
	}
	return games, c.check(games, maxMatchGames)
}

func (c *arenaCommand) sprt() (*rating.SPRT, error) {
	if c.SPRT == nil {
		return nil, nil
	}
	test := &rating.SPRT{Elo0: c.SPRT[0], Elo1: c.SPRT[1], Alpha: c.Alpha, Beta: c.Beta, Normalised: c.Normalised}
	if err := test.Validate(); err != nil {
		return nil, usageError{err}
	}
	return test, nil
}

// play fills tally, first from the journal and then by playing.
func (c *arenaCommand) play(env *environment, m *arena.Match, files arena.Files, games int, tally *arena.Tally) error {
	archive, err := m.OpenArchive(files, tally)
	if err != nil {
		return err
	}
	if earlier := tally.Games.Games(); earlier > 0 {
		env.logf("Resuming after %d games.", earlier)
	}
	c.warnOfRepeats(env, m.Book, games)
	progress := newMatchProgress(env, m, games, tally)
	err = m.Play(env.ctx, games, tally, func(p *arena.Played) error {
		progress.add(p)
		return archive.Add(p)
	})
	progress.clear()
	return cmp.Or(archive.Close(), err)
}

func (c *arenaCommand) advise(env *environment, r arena.Report) {
	for _, warning := range r.Warnings() {
		env.warn(warning)
	}
	if r.Interrupted {
		c.adviseOnInterruption(env)
	}
}

// A matchProgress shows a match's standing.
type matchProgress struct {
	*meter
	match *arena.Match
	games int
	tally *arena.Tally
}

func newMatchProgress(env *environment, m *arena.Match, games int, tally *arena.Tally) *matchProgress {
	p := &matchProgress{match: m, games: games, tally: tally}
	p.meter = newMeter(env, games)
	p.predicts = m.SPRT == nil
	return p
}

func (p *matchProgress) add(played *arena.Played) {
	p.noteForfeit(p.match, played)
	if !p.due() {
		return
	}
	results := p.tally.Games
	standing := fmt.Sprintf("+%d =%d -%d, Elo %v", results[2], results[1], results[0], p.tally.Estimate().AsLead())
	if test := p.match.SPRT; test != nil {
		standing += fmt.Sprintf(", LLR %.2f", test.LLR(p.tally.DistinctPairs))
	}
	line := fmt.Sprintf("%d of %d games: %s", results.Games(), p.games, standing)
	p.show(results.Games(), line, line)
}
