package cli

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/arena"
	"chuhe/internal/rating"
)

func init() {
	commands = append(commands, entry{"arena", "Play a match between two players, or gate a run's candidate.", func() command { return new(arenaCommand) }})
}

const (
	defaultMatchGames = 100
	defaultSPRTGames  = 100_000
	maxMatchGames     = 100_000_000
	maxMatchThreads   = maxThreads
	maxOpeningPlies   = 200
)

type arenaCommand struct {
	Players []string `arg:"" optional:"" sep:"none" name:"player" help:"The two players."`
	Dir     string   `placeholder:"D" help:"In place of a match, gate this run folder's candidate against its champion."`
	Games   *int     `placeholder:"N" help:"Games to play, not pairs (default: 100, or 100000 with --sprt)."`
	Game    string   `placeholder:"G" help:"The game (default: that of a network that plays, else xiangqi)."`
	Rules   string   `placeholder:"R" help:"Repetition rules: asian (default) or check-only."`
	Threads int      `placeholder:"N" help:"Threads for all the games together (default: one a core)."`
	Seed    uint64   `default:"1" placeholder:"S" help:"Decides the openings and the random player's moves (default: 1)."`
	PGN     string   `name:"pgn" placeholder:"FILE" help:"Append the games to this file."`
	Resume  string   `placeholder:"FILE" help:"Keep the match in this file, and go on from what it holds."`
	JSON    bool     `name:"json" help:"Print the report as JSON."`

	Openings     string `group:"Openings:" placeholder:"FILE" help:"FENs, move lists or game records (default: generated)."`
	OpeningPlies int    `group:"Openings:" placeholder:"N" help:"Plies to generate (default: 6, or none where pieces are dealt), or the most to take from the file."`
	Shuffle      bool   `group:"Openings:" help:"Play the file's openings in an order decided by the seed."`

	SPRT       []float64 `group:"Stopping early:" name:"sprt" placeholder:"ELO0,ELO1" help:"Stop once the first player's lead is shown to be one of these. Write --sprt=-5,0 for a negative one."`
	Alpha      float64   `group:"Stopping early:" default:"0.05" placeholder:"P" help:"The chance of wrongly accepting ELO1 (default: 0.05)."`
	Beta       float64   `group:"Stopping early:" default:"0.05" placeholder:"P" help:"The chance of wrongly accepting ELO0 (default: 0.05)."`
	Normalised bool      `group:"Stopping early:" help:"The bounds are normalised Elo."`

	ResignMoves uint16 `group:"Adjudication:" placeholder:"N" help:"A game is won once both players see the lead for N moves."`
	ResignScore uint16 `group:"Adjudication:" default:"600" placeholder:"CP" help:"That lead, in hundredths of a pawn (default: 600)."`
	DrawMoves   uint16 `group:"Adjudication:" placeholder:"N" help:"A game is drawn once both players see it as level for N moves."`
	DrawScore   uint16 `group:"Adjudication:" default:"10" placeholder:"CP" help:"The most that counts as level (default: 10)."`
	DrawAfter   uint16 `group:"Adjudication:" default:"40" placeholder:"N" help:"No such draw before this move (default: 40)."`
	MaxMoves    uint16 `group:"Adjudication:" placeholder:"N" help:"A game is drawn after N moves by each player."`
}

func (*arenaCommand) Help() string {
	return `Each opening is played with both colours. Results are the first player's.

A player is random, builtin, baseline (a search on material, for banqi and jieqi), a network file, a run folder (its champion) or engine=COMMAND, followed by comma-separated settings:

    nodes=800  movetime=100ms  clock=10s+100ms   limits (default: nodes=800)
    name=NAME  threads=N  hash=MB  margin=200ms  any player
    gen=12  exploration=1.2                      networks: a generation, a setting of the search
    option.NAME=VALUE  depth=N  timeout=10s      engines
    protocol=uci|uci10|ucci|mgtp                 engines, which are otherwise asked

Examples:

    chuhe arena --dir runs/xiangqi
    chuhe arena runs/xiangqi random --games 100
    chuhe arena runs/banqi,movetime=20ms baseline,movetime=20ms
    chuhe arena runs/a,nodes=800 engine=fairy-stockfish,nodes=1000 --pgn games.pgn
    chuhe arena runs/a,movetime=20ms runs/a,gen=12,movetime=20ms --sprt 0,20 --resume match.jsonl`
}

func (c *arenaCommand) Run(env *environment) error {
	if c.Dir != "" {
		if c.describesMatch() {
			return usagef("--dir gates by the run's own settings: it takes no players, and no flags but --threads and --json")
		}
		return gateFolder(env, c.Dir, c.Threads, c.JSON)
	}
	games, err := c.checkFlags()
	if err != nil {
		return err
	}
	match, err := c.newMatch(env)
	if errors.Is(err, context.Canceled) {
		env.logf("Interrupted before the first game.")
		return nil
	}
	if err != nil {
		return err
	}
	tally := new(arena.Tally)
	err = c.play(env, match, games, tally)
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

func (c *arenaCommand) describesMatch() bool {
	return len(c.Players) > 0 || c.Games != nil || c.SPRT != nil ||
		cmp.Or(c.Game, c.Rules, c.PGN, c.Resume, c.Openings) != "" ||
		c.OpeningPlies != 0 || cmp.Or(c.ResignMoves, c.DrawMoves, c.MaxMoves) != 0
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
	case games < 1 || games > maxMatchGames:
		return 0, usagef("--games is %d, outside 1 to %d", games, maxMatchGames)
	case c.OpeningPlies < 0 || c.OpeningPlies > maxOpeningPlies:
		return 0, usagef("--opening-plies is %d, outside 1 to %d", c.OpeningPlies, maxOpeningPlies)
	case c.SPRT != nil && len(c.SPRT) != 2:
		return 0, usagef("--sprt takes two bounds, like 0,20")
	case c.PGN != "" && c.PGN == c.Resume:
		return 0, usagef("--pgn and --resume need a file each")
	}
	return games, nil
}

func (c *arenaCommand) newMatch(env *environment) (m *arena.Match, err error) {
	m = &arena.Match{Seed: c.Seed, OpeningPlies: c.OpeningPlies, Adjudication: arena.Adjudication{
		ResignMoves: int(c.ResignMoves), ResignScore: int(c.ResignScore),
		DrawMoves: int(c.DrawMoves), DrawScore: int(c.DrawScore), DrawAfter: int(c.DrawAfter), MaxMoves: int(c.MaxMoves),
	}}
	if m.Threads, err = threadCount(c.Threads); err != nil {
		return nil, err
	}
	if c.SPRT != nil {
		m.SPRT = &rating.SPRT{Elo0: c.SPRT[0], Elo1: c.SPRT[1], Alpha: c.Alpha, Beta: c.Beta, Normalised: c.Normalised}
		if err := m.SPRT.Validate(); err != nil {
			return nil, usageError{err}
		}
	}
	var specs [2]arena.Spec
	for i, text := range c.Players {
		if specs[i], err = arena.ParseSpec(text); err != nil {
			return nil, usageError{err}
		}
	}
	if m.Game, err = c.findGame(specs); err != nil {
		return nil, err
	}
	if m.Book, err = c.readBook(m.Game); err != nil {
		return nil, err
	}
	for i, spec := range specs {
		if m.Players[i], err = arena.Load(env.ctx, spec, m.Game); err != nil {
			return nil, err
		}
		env.logf("%s: %s", spec.Name, m.Players[i].About)
		for _, warning := range m.Players[i].Warnings {
			env.logf("Warning: %s: %s.", spec.Name, warning)
		}
	}
	return m, nil
}

func (c *arenaCommand) findGame(specs [2]arena.Spec) (g game.Game, err error) {
	name := c.Game
	if name == "" {
		if name, err = arena.GameOf(specs[:]...); err != nil {
			return nil, err
		}
	}
	if g, err = all.Find(cmp.Or(name, all.Default), game.Rules{Repetition: c.Rules}); err != nil {
		return nil, usageError{err}
	}
	return g, nil
}

func (c *arenaCommand) readBook(g game.Game) ([]arena.Opening, error) {
	if c.Openings == "" {
		return nil, nil
	}
	book, err := arena.ReadBook(c.Openings, g, c.OpeningPlies)
	if c.Shuffle {
		rand.New(rand.NewPCG(c.Seed, 0)).Shuffle(len(book), func(i, j int) { book[i], book[j] = book[j], book[i] })
	}
	return book, err
}

// play fills tally, first from the journal and then by playing.
func (c *arenaCommand) play(env *environment, m *arena.Match, games int, tally *arena.Tally) error {
	archive, err := m.OpenArchive(c.Resume, c.PGN, tally)
	if err != nil {
		return err
	}
	if earlier := tally.Games.Games(); earlier > 0 {
		env.logf("Resuming after %d games.", earlier)
	}
	if len(m.Book) > 0 && 2*len(m.Book) < games {
		env.logf("Warning: the openings in %s will repeat after %d games.", c.Openings, 2*len(m.Book))
	}
	progress := newMatchProgress(env, m, games, tally)
	err = m.Play(env.ctx, games, tally, func(p *arena.Played) error {
		progress.show(p)
		return archive.Add(p)
	})
	progress.clear()
	return cmp.Or(archive.Close(), err)
}

func (c *arenaCommand) advise(env *environment, r arena.Report) {
	if r.DistinctGames < r.Games-r.Games/10 {
		env.logf("Warning: only %d of the %d games are distinct, so the result is less sure than it looks.", r.DistinctGames, r.Games)
	}
	switch {
	case r.Interrupted && c.Resume != "":
		env.logf("Interrupted. The same command goes on from here.")
	case r.Interrupted:
		env.logf("Interrupted. Start a match with --resume FILE to be able to go on with it.")
	}
}
