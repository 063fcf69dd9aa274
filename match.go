package chuhe

import (
	"cmp"
	"context"
	"fmt"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/ladder"
)

// MatchOptions are the settings of [Match].
type MatchOptions struct {
	// Game is by default that of a network that plays, or else xiangqi.
	Game  string
	Rules game.Rules
	// Games is 100 by default, and Seed 1.
	Games   int
	Seed    int64
	Threads int
	// Warn is told of doubts about a player or the result.
	Warn func(error)
}

// A Rating is a lead in Elo, with its 95% margin.
type Rating struct {
	Elo, Margin float64
	// Bound is "" for an ordinary estimate. With "at_least", only Elo − Margin holds, and with "at_most"
	// only Elo + Margin. It is "within" if the results never varied, and "unknown" without games.
	Bound string
}

// A MatchResult is from the first player's side.
type MatchResult struct {
	Wins, Draws, Losses int
	// Forfeits counts the games that either side lost by a fault, such as a crash.
	Forfeits int
	Rating
}

// Match plays two players, written as for the command arena: "random", a NET or "engine=COMMAND", with any
// settings, as in "builtin,movetime=20ms". If ctx ends, it returns the games so far, with ctx's error.
func Match(ctx context.Context, first, second string, o MatchOptions) (result MatchResult, err error) {
	if err := checkCounts(o.Games, o.Threads); err != nil {
		return result, err
	}
	var specs [2]arena.Spec
	for i, text := range []string{first, second} {
		if specs[i], err = arena.ParseSpec(text); err != nil {
			return result, err
		}
	}
	played, err := arena.GameOf(specs[:]...)
	if err != nil {
		return result, err
	}
	m := arena.Match{Seed: uint64(cmp.Or(o.Seed, 1)), Threads: o.Threads}
	if m.Game, err = all.Find(cmp.Or(o.Game, played, all.Default), o.Rules); err != nil {
		return result, err
	}
	news := &observer{warn: o.Warn}
	for i, spec := range specs {
		if m.Players[i], err = arena.Load(ctx, spec, m.Game); err != nil {
			return result, err
		}
		for _, warning := range m.Players[i].Warnings {
			news.note(spec.Name + ": " + warning)
		}
	}
	var tally arena.Tally
	err = m.Play(ctx, cmp.Or(o.Games, 100), &tally, nil)
	r := m.Report(&tally)
	for _, warning := range r.Warnings() {
		news.Warn(warning)
	}
	return MatchResult{r.Wins, r.Draws, r.Losses, r.Forfeits, Rating{r.Elo, r.EloError, string(r.EloBound)}}, err
}

// LadderOptions are the settings of [Ladder].
type LadderOptions struct {
	// Generations is the most to rate. Each plays Games, at Nodes simulations a move. The defaults are the command's.
	Generations, Games, Nodes int
	Threads                   int
	// Warn is told of the command's remarks, such as that it waits for another ladder.
	Warn func(error)
}

// A Rung is a generation's rating over the random player.
type Rung struct {
	Generation int
	Rating
}

// Ladder rates the generations of a run, from the oldest, and writes their charts in its folder.
// If ctx ends, it returns the ratings so far, with ctx's error.
func Ladder(ctx context.Context, folder string, o LadderOptions) (rungs []Rung, err error) {
	if err := checkCounts(o.Generations, o.Games, o.Nodes, o.Threads); err != nil {
		return nil, err
	}
	news := &observer{warn: o.Warn}
	report, err := ladder.Run(ctx, ladder.Options{
		Dirs: []string{folder}, Generations: max(cmp.Or(o.Generations, ladder.DefaultGenerations), 2), Games: cmp.Or(o.Games, ladder.DefaultGames),
		Nodes: cmp.Or(o.Nodes, ladder.DefaultNodes), Seed: 1, Threads: o.Threads,
		Logf: func(format string, args ...any) { news.note(fmt.Sprintf(format, args...)) },
	})
	if err != nil {
		return nil, err
	}
	for _, p := range report.Players {
		if p.Generation != nil {
			rungs = append(rungs, Rung{*p.Generation, Rating{p.Elo, p.EloError, string(p.Bound)}})
		}
	}
	return rungs, ctx.Err()
}
