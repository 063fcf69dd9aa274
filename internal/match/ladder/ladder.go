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
	"chuhe/internal/match/arena"
	"chuhe/internal/play/opening"
	"chuhe/internal/play/search"
	"chuhe/internal/store/filelock"
	"chuhe/internal/store/output"
	"chuhe/internal/store/rundir"
)

// folderName is the ladder's place in a run folder.
const folderName = "ladder"

// The defaults cost about 2,100 games, or 27 million simulations, for a run of any length.
const (
	DefaultNodes       = 100
	DefaultGames       = 120
	DefaultGenerations = 32
)

// Options say what to rate. The three counts must be positive.
type Options struct {
	Dirs []string // run folders, at least one
	// Anchors are any other players. A network that has no limit gets Nodes.
	Anchors []arena.Spec
	// Zero names the player that ratings are measured from, or a run for its champion. "" is random.
	Zero string
	// Repetition names the rules that the games follow. "" is the first run's.
	Repetition string
	// Out takes the results and the charts. It defaults to a folder in the first run.
	Out string
	// Force lets the CSV and the charts replace files of another kind.
	Force bool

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
	runs, g, err := openRuns(o.Dirs, o.Repetition, o.Logf)
	if err != nil {
		return nil, err
	}
	entrants, err := o.loadEntrants(ctx, g, runs)
	if err != nil {
		return nil, err
	}
	entrants, zero, err := o.findZero(ctx, g, entrants)
	if err != nil {
		return nil, err
	}
	for _, e := range entrants {
		if e.run != nil {
			// A live run spares the generation until the ladder ends.
			defer filelock.Share(e.run.NetworkPath(e.generation))()
		}
	}
	out, err := claimFolder(ctx, o.guard(), cmp.Or(o.Out, filepath.Join(runs[0].Path, folderName)), o.Logf)
	if err != nil {
		return nil, err
	}
	defer out.release()

	shared := conditions{
		Game: g.Name(), Rules: g.Rules(), Nodes: o.Nodes, Seed: o.Seed,
		Search: search.Defaults().Identity(g), OpeningPlies: opening.DefaultPlies,
	}
	stored, err := out.gatherResults(shared, runs)
	if err != nil {
		return nil, err
	}
	for _, e := range entrants {
		stored.adopt(e)
	}
	if len(stored) == 0 {
		if games := gamesOfOtherSearches(out.path, shared); games > 0 {
			o.Logf("%s holds %d games of another version of the search. They stay there, and the ratings start afresh.", out.path, games)
		}
	}
	c := &contest{
		field: &field{entrants, stored}, quota: (o.Games + 1) / 2,
		progress: o.Progress,
		play:     (&stable{game: g, conditions: shared, threads: cmp.Or(o.Threads, runtime.GOMAXPROCS(0))}).play,
		save:     func(r results) error { return out.saveResults(shared, r) },
	}
	final, err := c.run(ctx)
	if err != nil {
		return nil, err
	}
	if zero.gone {
		return nil, fmt.Errorf("%s was deleted by its run, so nothing can be measured from it", zero.name)
	}
	report := &Report{Players: c.players(final, zero), Zero: zero.name, Differences: c.differences(final), Nodes: o.Nodes, NewGames: c.games, Complete: len(c.plan(final, c.quota)) == 0}
	report.Folder = out.path
	report.Files, err = out.publish(report, runs)
	return report, err
}

func (o Options) guard() output.Guard {
	zero, _ := arena.ParseSpec(o.Zero)
	return output.Guard{Inputs: slices.Concat(o.Dirs, arena.Inputs(o.Anchors...), arena.Inputs(zero)), Force: o.Force}
}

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
			switch e, err := enterGeneration(r, generation); {
			case err == nil:
				entrants = append(entrants, e)
			case !errors.Is(err, fs.ErrNotExist): // a live run has just deleted it
				return nil, err
			}
		}
	}
	for _, spec := range o.Anchors {
		if entrants, _, err = o.addAnchor(ctx, g, entrants, spec); err != nil {
			return nil, err
		}
	}
	return entrants, nil
}

// addAnchor also returns the entrant, which may have been there already.
func (o Options) addAnchor(ctx context.Context, g game.Game, entrants []*entrant, spec arena.Spec) ([]*entrant, *entrant, error) {
	e, err := loadAnchor(ctx, g, spec, o.Nodes)
	if err != nil {
		return nil, nil, err
	}
	if i := slices.IndexFunc(entrants, func(other *entrant) bool { return other.key == e.key }); i >= 0 {
		return entrants, entrants[i], nil
	}
	for _, warning := range e.player.Warnings {
		o.Logf("Warning: %s: %s.", e.name, warning)
	}
	return append(entrants, e), e, nil
}

// findZero adds the player as an anchor if it is none of the entrants.
func (o Options) findZero(ctx context.Context, g game.Game, entrants []*entrant) ([]*entrant, *entrant, error) {
	name := cmp.Or(o.Zero, randomKey)
	for _, e := range slices.Backward(entrants) {
		if e.name == name || e.run != nil && rundir.SamePath(e.run.Path, name) {
			return entrants, e, nil
		}
	}
	spec, err := arena.ParseSpec(name)
	if err != nil {
		return nil, nil, err
	}
	return o.addAnchor(ctx, g, entrants, spec)
}
