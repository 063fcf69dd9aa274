// Package ladder rates the generations of training runs against each other and
// against anchors. It plays the most informative games, keeps their results,
// and draws the outcome. docs/ladder.md is its manual.
package ladder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"

	"chuhe/game"
	"chuhe/internal/arena"
	"chuhe/mcts"
)

// folderName is the ladder's place in a run folder.
const folderName = "ladder"

// Options say what to rate. The three counts must be positive.
type Options struct {
	Dirs    []string // run folders, at least one
	Engines []arena.Spec
	// Out takes the results and the charts. It defaults to a folder in the first run.
	Out string

	Nodes       int // a network's simulations a move
	Games       int // that each player needs, stored ones included
	Generations int // the most to rate of each run
	Seed        uint64
	Threads     int // 0 for one a core

	// Logf takes remarks for the user. Progress may be nil, and is never called twice at a time.
	Logf     func(format string, args ...any)
	Progress func(Progress)
}

// Run plays the games that are lacking, and writes the CSV and the charts. If
// ctx ends during play, the report is of the games so far.
func Run(ctx context.Context, o Options) (*Report, error) {
	runs, g, err := openRuns(o.Dirs, o.Logf)
	if err != nil {
		return nil, err
	}
	entrants, err := o.loadEntrants(ctx, g, runs)
	if err != nil {
		return nil, err
	}
	out, err := claimFolder(ctx, cmp.Or(o.Out, filepath.Join(runs[0].Path, folderName)), o.Logf)
	if err != nil {
		return nil, err
	}
	defer out.release()

	terms := conditions{
		Game: g.Name(), Rules: g.Rules(), Nodes: o.Nodes, Seed: o.Seed,
		Search: fmt.Sprintf("%+v", mcts.PlayParams()), OpeningPlies: arena.DefaultOpeningPlies,
	}
	stored, err := out.gatherResults(terms, runs)
	if err != nil {
		return nil, err
	}
	c := &contest{
		field: &field{entrants, stored}, quota: (o.Games + 1) / 2,
		threads: cmp.Or(o.Threads, runtime.GOMAXPROCS(0)), progress: o.Progress,
		play: func(ctx context.Context, b bout) (record, error) { return playBout(ctx, g, terms, b) },
		save: func(r results) error { return out.saveResults(terms, r) },
	}
	final, err := c.run(ctx)
	if err != nil {
		return nil, err
	}
	report := &Report{Players: c.players(final), Nodes: o.Nodes, NewGames: c.games, Complete: len(c.plan(final, c.quota)) == 0}
	report.Files, err = out.publish(report, runs)
	return report, err
}

// loadEntrants reads every network at the start, so a live run may delete them afterwards.
func (o Options) loadEntrants(ctx context.Context, g game.Game, runs []*run) ([]*entrant, error) {
	random, err := loadRandom(ctx, g)
	if err != nil {
		return nil, err
	}
	entrants := []*entrant{random}
	for _, r := range runs {
		generations := r.Generations()
		if len(generations) == 0 {
			return nil, fmt.Errorf("%s keeps no generation to rate in %s", r.Path, filepath.Dir(r.NetworkPath(0)))
		}
		for _, generation := range spread(generations, o.Generations) {
			switch e, err := loadGeneration(ctx, g, r, generation, o.Nodes); {
			case err == nil:
				entrants = append(entrants, e)
			case !errors.Is(err, fs.ErrNotExist): // a live run has just thinned it away
				return nil, err
			}
		}
	}
	for _, spec := range o.Engines {
		e, err := loadEngine(ctx, g, spec)
		if err != nil {
			return nil, err
		}
		for _, warning := range e.player.Warnings {
			o.Logf("Warning: %s: %s.", e.name, warning)
		}
		if !slices.ContainsFunc(entrants, func(other *entrant) bool { return other.key == e.key }) {
			entrants = append(entrants, e)
		}
	}
	return entrants, nil
}
