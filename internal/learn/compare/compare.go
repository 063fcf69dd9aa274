// Package compare trains configs on an equal budget, over several seeds, and rates them.
package compare

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"chuhe/game"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/tournament"
	"chuhe/internal/store/output"
	"chuhe/internal/store/runconfig"
	"chuhe/internal/store/rundir"
)

// Options say what to compare. Each run has one thread.
type Options struct {
	// Configs are each a preset or a file, and then any changes: "default,gate.enabled=false".
	Configs []string
	// Base is what their requests have in common.
	Base runconfig.Request
	// From, unless it is nil, is the run that every run goes on from.
	From *rundir.Dir
	// One of Time, which is processor time, and Positions is a run's budget.
	Time      time.Duration
	Positions int64
	Seeds     int
	// Dir keeps the finished runs and games, so that a comparison can be resumed or extended.
	Dir   string
	Guard output.Guard

	// Limit is the networks' settings in their games, such as "nodes=100".
	Limit string
	// Opponent is whom every run plays. If it is nil, each plays the runs of the other configs.
	Opponent *arena.Spec
	// Games is about how many each run plays.
	Games   int
	Threads int

	// Observer returns the one for a run, which is the given number of so many.
	Observer func(run, runs int) pipeline.Observer
	// Played is called after each game.
	Played func(games, of int)
}

// Run trains and plays whatever the folder lacks.
func Run(ctx context.Context, o Options) (*Report, error) {
	if _, err := o.spec(""); err != nil {
		return nil, err
	}
	trials, err := o.plan()
	if err != nil {
		return nil, err
	}
	g, err := trials[0].initial.Config.NewGame()
	if err != nil {
		return nil, err
	}
	var opponent *arena.Player
	if o.Opponent != nil {
		// A bad opponent must not come to light only after the training.
		if opponent, err = arena.Load(ctx, o.Opponent.ForRating(), g); err != nil {
			return nil, err
		}
	}
	if err := o.Guard.MakeFolder(o.Dir); err != nil {
		return nil, err
	}
	if err := o.Guard.Check(o.chartPath(), chartKind); err != nil {
		return nil, err
	}
	var clock sharedClock
	group, training := errgroup.WithContext(ctx)
	group.SetLimit(o.Threads)
	for i, t := range trials {
		group.Go(func() error { return o.train(training, t, &clock, o.Observer(i, len(trials))) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	players, err := o.load(ctx, trials, g)
	if err != nil {
		return nil, err
	}
	if opponent != nil {
		players = append(players, opponent)
	}
	pairings, games := o.pair(trials)
	contest := tournament.New(arena.Match{Game: g, Seed: 1, Threads: o.Threads}, players, pairings)
	err = contest.Play(ctx, tournament.Options{
		Games: games, Journal: filepath.Join(o.Dir, "games-"+contest.Fingerprint()+".jsonl"),
		Finished: func(_ *arena.Match, _ *arena.Played, total int) { o.Played(total, games*len(pairings)) },
	})
	if err != nil {
		return nil, err
	}
	report, err := o.report(contest, trials)
	if err != nil {
		return nil, err
	}
	return report, o.drawCurves(report)
}

// load returns each trial's champion at the first stage, then each one's at the next, and last each one's at the end.
func (o Options) load(ctx context.Context, trials []trial, g game.Game) (players []*arena.Player, err error) {
	for stage := range len(stages) + 1 {
		for _, t := range trials {
			path := t.path
			// No generation may have been judged between a stage and the end.
			if stage < len(stages) {
				if _, err := os.Stat(stagePath(t.path, stage)); err == nil {
					path = stagePath(t.path, stage)
				}
			}
			spec, err := o.spec(path)
			if err != nil {
				return nil, err
			}
			player, err := arena.Load(ctx, spec, g)
			if err != nil {
				return nil, err
			}
			players = append(players, player)
		}
	}
	return players, nil
}

func (o Options) spec(path string) (arena.Spec, error) {
	spec, err := arena.ParseSpec("network," + o.Limit)
	spec.Network, spec.Text, spec.Name = path, path, path
	return spec.ForRating(), err
}

// pair returns the pairings of load's players, and the games of each. An opponent is the player after those.
func (o Options) pair(trials []trial) (pairings []tournament.Pairing, games int) {
	firstEnd, opponent := len(stages)*len(trials), (len(stages)+1)*len(trials)
	// An earlier champion plays the next one of its run.
	for player := range firstEnd {
		pairings = append(pairings, tournament.Pairing{player, player + len(trials)})
	}
	if o.Opponent != nil {
		for i := range trials {
			pairings = append(pairings, tournament.Pairing{firstEnd + i, opponent})
		}
		return pairings, (o.Games + 1) / 2 * 2
	}
	for _, p := range tournament.RoundRobin(len(trials)) {
		if trials[p[0]].config != trials[p[1]].config {
			pairings = append(pairings, tournament.Pairing{firstEnd + p[0], firstEnd + p[1]})
		}
	}
	opponents := len(trials) - o.Seeds
	return pairings, (o.Games + 2*opponents - 1) / (2 * opponents) * 2
}
