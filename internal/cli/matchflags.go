package cli

import (
	"cmp"
	"math/rand/v2"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/game/xiangqi"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/external"
	"chuhe/internal/play/opening"
	"chuhe/internal/store/output"
)

const (
	defaultMatchGames = 100
	maxMatchGames     = 100_000_000
	maxOpeningPlies   = 200
)

// matchFlags are what a match and a tournament have in common.
type matchFlags struct {
	Game    string `placeholder:"G" help:"The game (default: that of a network that plays, else xiangqi)."`
	Rules   string `placeholder:"R" help:"Repetition rules: asian (default) or check-only."`
	Threads int    `placeholder:"N" help:"Threads for all the games together (default: one a core)."`
	Seed    uint64 `default:"1" placeholder:"S" help:"Decides the openings and the random player's moves (default: 1)."`
	PGN     string `name:"pgn" placeholder:"FILE" help:"Append the games to this file."`
	Resume  string `placeholder:"FILE" help:"Keep the games in this file, and go on from what it holds."`
	Log     string `placeholder:"FILE" help:"Append every line to and from engines to this file."`
	JSON    bool   `name:"json" help:"Print the report as JSON."`
	forceFlag

	Openings     string `group:"Openings:" placeholder:"FILE" help:"FENs, move lists or game records (default: generated)."`
	OpeningPlies *int   `group:"Openings:" placeholder:"N" help:"Plies to generate (default: 6, or none where pieces are dealt), or the most to take from the file."`
	Shuffle      bool   `group:"Openings:" help:"Play the file's openings in an order decided by the seed."`

	args []string
}

type adjudicationFlags struct {
	ResignMoves uint16 `group:"Adjudication:" placeholder:"N" help:"A game is won once both players see the lead for N moves."`
	ResignScore uint16 `group:"Adjudication:" default:"600" placeholder:"CP" help:"That lead, in hundredths of a pawn (default: 600)."`
	DrawMoves   uint16 `group:"Adjudication:" placeholder:"N" help:"A game is drawn once both players see it as level for N moves."`
	DrawScore   uint16 `group:"Adjudication:" default:"10" placeholder:"CP" help:"The most that counts as level (default: 10)."`
	DrawAfter   uint16 `group:"Adjudication:" default:"40" placeholder:"N" help:"No such draw before this move of the game, opening included (default: 40)."`
	MaxMoves    uint16 `group:"Adjudication:" placeholder:"N" help:"A game is drawn after N moves by each player."`
	EndInTables bool   `group:"Adjudication:" help:"A xiangqi game that enters an endgame table ends with the table's result."`
}

func (f adjudicationFlags) adjudication() arena.Adjudication {
	return arena.Adjudication{
		ResignMoves: int(f.ResignMoves), ResignScore: int(f.ResignScore),
		DrawMoves: int(f.DrawMoves), DrawScore: int(f.DrawScore), DrawAfter: int(f.DrawAfter), MaxMoves: int(f.MaxMoves),
		ByTables: f.EndInTables,
	}
}

func (f matchFlags) check(games, mostGames int) error {
	switch plies := valueOf(f.OpeningPlies); {
	case games < 1 || games > mostGames:
		return usagef("--games is %d, outside 1 to %d", games, mostGames)
	case plies < 0 || plies > maxOpeningPlies:
		return usagef("--opening-plies is %d, outside 0 to %d", plies, maxOpeningPlies)
	case f.OpeningPlies != nil && plies == 0 && f.Openings != "":
		return usagef("--opening-plies 0 would take no move from --openings: leave it out to take them all")
	case f.Force && f.PGN+f.Resume+f.Log == "":
		return usagef("--force goes with --pgn, --resume or --log")
	}
	return output.Distinct(f.PGN, f.Resume, f.Log)
}

// A lineup is some loaded players, and the conditions of their games.
type lineup struct {
	conditions arena.Match
	players    []*arena.Player
	files      arena.Files
	// closeLog also returns any failure to write the log.
	closeLog func() error
	releases []func()
}

// release lets live runs thin the players' generations away again.
func (l *lineup) release() {
	for _, release := range l.releases {
		release()
	}
}

func (f matchFlags) lineUp(env *environment, players []string, adjudication arena.Adjudication) (l lineup, err error) {
	l.closeLog = func() error { return nil }
	m := &l.conditions
	if m.Seed, m.OpeningPlies, m.Adjudication = f.Seed, valueOf(f.OpeningPlies), adjudication; f.OpeningPlies != nil && m.OpeningPlies == 0 {
		m.OpeningPlies = arena.NoOpening
	}
	if m.Threads, err = threadCount(f.Threads); err != nil {
		return l, err
	}
	specs := make([]arena.Spec, len(players))
	for i, text := range players {
		if specs[i], err = arena.ParseSpec(text); err != nil {
			return l, usageError{err}
		}
	}
	if l.files, err = f.checkOutputs(specs); err != nil {
		return l, err
	}
	if m.Game, err = f.findGame(specs); err != nil {
		return l, err
	}
	if adjudication.ByTables && m.Game.Name() != xiangqi.Name {
		return l, usagef("--end-in-tables is for xiangqi, and %s has no tables", m.Game.Name())
	}
	if m.Book, err = f.readBook(env, m.Game); err != nil {
		return l, err
	}
	var log *external.Log
	if f.Log != "" {
		file, err := l.files.Guard.Append(f.Log, external.LogKind)
		if err != nil {
			return l, err
		}
		log = external.NewLog(file)
		l.closeLog = func() error { return cmp.Or(log.Err(), file.Close()) }
	}
	for _, spec := range specs {
		spec.Log = log
		player, err := arena.Load(env.ctx, spec, m.Game)
		if err != nil {
			return l, cmp.Or(err, l.closeLog())
		}
		env.logf("%s: %s", spec.Name, player.About)
		for _, warning := range player.Warnings {
			env.logf("Warning: %s: %s.", spec.Name, warning)
		}
		l.players, l.releases = append(l.players, player), append(l.releases, player.Hold())
	}
	return l, nil
}

func (f matchFlags) checkOutputs(specs []arena.Spec) (arena.Files, error) {
	files := arena.Files{Journal: f.Resume, PGN: f.PGN, Guard: f.guard(append(arena.Inputs(specs...), f.Openings)...)}
	err := files.Check()
	if err == nil && f.Log != "" {
		err = files.Guard.Check(f.Log, external.LogKind)
	}
	return files, err
}

func (f matchFlags) findGame(specs []arena.Spec) (g game.Game, err error) {
	name := f.Game
	if name == "" {
		if name, err = arena.GameOf(specs...); err != nil {
			return nil, err
		}
	}
	if g, err = all.Find(cmp.Or(name, all.Default), game.Rules{Repetition: f.Rules}); err != nil {
		return nil, usageError{err}
	}
	return g, nil
}

func (f matchFlags) readBook(env *environment, g game.Game) ([]opening.Opening, error) {
	if f.Openings == "" {
		return nil, nil
	}
	book, err := opening.ReadBook(f.Openings, g, valueOf(f.OpeningPlies), env.warn)
	if f.Shuffle {
		rand.New(rand.NewPCG(f.Seed, 0)).Shuffle(len(book), func(i, j int) { book[i], book[j] = book[j], book[i] })
	}
	return book, err
}

func (f matchFlags) warnOfRepeats(env *environment, book []opening.Opening, games int) {
	if len(book) > 0 && 2*len(book) < games {
		env.logf("The openings in %s will repeat after %d games.", f.Openings, 2*len(book))
	}
}

func (f matchFlags) adviseOnInterruption(env *environment) {
	if f.Resume != "" {
		env.logf("Interrupted. The same command goes on from here.")
	} else {
		env.logf("Interrupted. Start with --resume FILE to be able to go on.")
	}
}

// noteForfeit gives a forfeit a line of its own.
func (m *meter) noteForfeit(match *arena.Match, played *arena.Played) {
	if played.Fault != "" {
		m.clear()
		m.env.logf("Game %d: %s loses by %s", played.Index+1, match.Players[played.Loser()].Spec.Name, played.Ending())
	}
}

func warnOfChases(env *environment, player string, losses int) {
	if warning := arena.ChaseWarning(player, losses); warning != nil {
		env.warn(warning)
	}
}
