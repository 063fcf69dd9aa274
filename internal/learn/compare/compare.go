// Package compare trains configs on an equal budget, over several seeds, and rates them.
package compare

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"chuhe/internal/learn/pipeline"
	"chuhe/internal/learn/train"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/tournament"
	"chuhe/internal/store/runconfig"
	"chuhe/internal/store/rundir"
)

// Options say what to compare. Each run has one thread.
type Options struct {
	// Configs are each a preset or a file, and then any changes: "default,gate.enabled=false".
	Configs []string
	// Base is what their requests have in common.
	Base runconfig.Request
	// One of Time and Positions is a run's budget.
	Time      time.Duration
	Positions int64
	Seeds     int
	// Dir keeps the finished runs and games, so that a comparison can be resumed or extended.
	Dir string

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

// A trial is one run of one config.
type trial struct {
	config  int
	initial rundir.Initial
	path    string
}

// Run trains and plays whatever the folder lacks.
func Run(ctx context.Context, o Options) (*Report, error) {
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
		if opponent, err = arena.Load(ctx, *o.Opponent, g); err != nil {
			return nil, err
		}
	}
	group, training := errgroup.WithContext(ctx)
	group.SetLimit(o.Threads)
	for i, t := range trials {
		group.Go(func() error { return o.train(training, t, o.Observer(i, len(trials))) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var players []*arena.Player
	for _, t := range trials {
		spec, err := o.spec(t.path)
		if err != nil {
			return nil, err
		}
		player, err := arena.Load(ctx, spec, g)
		if err != nil {
			return nil, err
		}
		players = append(players, player)
	}
	pairings, games := o.pair(trials)
	if opponent != nil {
		players = append(players, opponent)
	}
	contest := tournament.New(arena.Match{Game: g, Seed: 1, Threads: o.Threads}, players, pairings)
	err = contest.Play(ctx, tournament.Options{
		Games: games, Journal: filepath.Join(o.Dir, "games-"+contest.Fingerprint()+".jsonl"),
		Finished: func(_ *arena.Match, _ *arena.Played, total int) { o.Played(total, games*len(pairings)) },
	})
	if err != nil {
		return nil, err
	}
	return o.report(contest, trials)
}

func (o Options) spec(path string) (arena.Spec, error) {
	spec, err := arena.ParseSpec("network," + o.Limit)
	spec.Network, spec.Text, spec.Name = path, path, path
	return spec, err
}

// plan takes the configs in turn for each seed, so that a machine whose speed drifts treats them alike.
func (o Options) plan() (trials []trial, err error) {
	if _, err := o.spec(""); err != nil {
		return nil, err
	}
	for seed := 1; seed <= o.Seeds; seed++ {
		for i, text := range o.Configs {
			words, request := strings.Split(text, ","), o.Base
			if request.Set = slices.Concat(request.Set, words); !strings.Contains(words[0], "=") {
				request.Config, request.Set = words[0], slices.Concat(o.Base.Set, words[1:])
			}
			request.Seed = int64(seed)
			t := trial{config: i}
			if t.initial, err = request.Initial(); err == nil {
				err = train.CheckMemory(t.initial.Config, 1)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", text, err)
			}
			// The name follows the settings, so that a changed file or default is trained afresh.
			sum := sha256.Sum256(fmt.Append(t.initial.Config.Encode(), o.Time, o.Positions, request.Init))
			t.path = filepath.Join(o.Dir, fmt.Sprintf("%x-seed%d", sum[:5], seed))
			for _, other := range trials {
				if other.path == t.path {
					return nil, fmt.Errorf("%s and %s are the same settings", o.Configs[other.config], text)
				} else if other.initial.Config.Game != t.initial.Config.Game {
					return nil, fmt.Errorf("%s and %s are for different games", o.Configs[other.config], text)
				}
			}
			trials = append(trials, t)
		}
	}
	return trials, nil
}

func (o Options) train(ctx context.Context, t trial, observer pipeline.Observer) error {
	if _, err := rundir.Open(t.path); !errors.Is(err, rundir.ErrNoRun) || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	// A budget counts from the start of a call, so a run that was cut short starts again.
	unfinished := t.path + ".unfinished"
	if stale, err := rundir.Own(unfinished); err == nil {
		stale.Close()
	} else if !errors.Is(err, rundir.ErrNoRun) && !errors.As(err, new(rundir.DamageError)) {
		return err
	}
	if err := os.RemoveAll(unfinished); err != nil {
		return err
	}
	if _, _, err := rundir.OpenOrCreate(unfinished, func() (rundir.Initial, error) { return t.initial, nil }); err != nil {
		return err
	}
	owner, err := rundir.Own(unfinished)
	if err != nil {
		return err
	}
	timed, cancel := context.WithTimeout(ctx, cmp.Or(o.Time, math.MaxInt64))
	defer cancel()
	err = pipeline.Run(timed, owner, pipeline.Budget{Positions: o.Positions}, pipeline.Options{Threads: 1, Observer: observer, Crowded: true}, nil)
	if owner.Close(); err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	return os.Rename(unfinished, t.path)
}

// pair returns the pairings and the games of each. An opponent is the player after the trials.
func (o Options) pair(trials []trial) (pairings []tournament.Pairing, games int) {
	if o.Opponent != nil {
		for i := range trials {
			pairings = append(pairings, tournament.Pairing{i, len(trials)})
		}
		return pairings, (o.Games + 1) / 2 * 2
	}
	pairings = slices.DeleteFunc(tournament.RoundRobin(len(trials)), func(p tournament.Pairing) bool { return trials[p[0]].config == trials[p[1]].config })
	opponents := len(trials) - o.Seeds
	return pairings, (o.Games + 2*opponents - 1) / (2 * opponents) * 2
}
