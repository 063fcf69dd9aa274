package pipeline

import (
	"context"
	"errors"
	"slices"
	"testing"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/store/rundir"
)

type poolFunc func(context.Context, Hub) error

func (f poolFunc) Serve(ctx context.Context, hub Hub) error { return f(ctx, hub) }

// floodingPool sends one game as fast as there is room, and claims that every candidate loses every pair.
func floodingPool(t *testing.T, owner *rundir.Owner, sawGate *bool) Pool {
	gameType, err := owner.Config.NewGame()
	check(t, err)
	player, remoteGate := selfplay.NewPlayer(owner.Config, gameType), owner.Config.Cluster.RemoteGate
	return poolFunc(func(ctx context.Context, hub Hub) error {
		g, err := player.Play(ctx, hub.Orders().SelfPlay, nil)
		lost := [2]*data.Game{{Result: game.SecondWins}, {Result: game.FirstWins}}
		for ; err == nil && ctx.Err() == nil; hub.AwaitRoom(ctx) {
			invited := hub.Orders().Gate != nil
			*sawGate = *sawGate || invited
			results := Results{Games: []*data.Game{g, g, g, g}, Promise: func(data.Mark) error { return nil }}
			for i := 0; i < 1000 && (invited || !remoteGate); i++ {
				results.Pairs = append(results.Pairs, Pair{1 + i%2, lost})
			}
			err = hub.Take(results)
		}
		return err
	})
}

func TestPoolPlaysTheGateAndKeepsToTheReuseRatio(t *testing.T) {
	owner := newRun(t, "selfplay.simulations=2", "selfplay.max_plies=40", "gate.min_pairs=500", "gate.max_pairs=500", "gate.margin=1")
	heard, sawGate := new(listener), false
	check(t, Run(t.Context(), owner, Budget{Generations: 2}, Options{Threads: 1, Observer: heard}, floodingPool(t, owner, &sawGate)))
	for _, m := range heard.judged {
		if m.Promoted || m.GateLosses <= 2*m.GateWins {
			t.Errorf("got %+v, want a rejection by the pool's lost games", m)
		}
	}
	archive, progress := stored(t, owner)
	mostOwed := float64(2 * reserveSteps * owner.Config.Train.Batch)
	if !sawGate || len(heard.judged) != 2 || progress.Positions != archive.Totals.Positions || progress.Owed > mostOwed {
		t.Errorf("%d positions stored, %d generations judged, and progress %+v, want gate orders, 2 generations, every position learned and at most %v owed", archive.Totals.Positions, len(heard.judged), progress, mostOwed)
	}
}

func TestAPoolsGamesMayGoWithoutSomeOfTheirReuse(t *testing.T) {
	samplesDue := func(forgone float64) float64 {
		owner := newRun(t, "selfplay.simulations=2", "selfplay.max_plies=40", "selfplay.opening_min=0", "selfplay.opening_max=0", "gate.generation_base=1000000", "train.window_share=0")
		gameType, _ := owner.Config.NewGame()
		check(t, Run(t.Context(), owner, Budget{Positions: 20_000}, Options{Threads: 1, Observer: new(listener)}, poolFunc(func(ctx context.Context, hub Hub) error {
			g, err := selfplay.NewPlayer(owner.Config, gameType).Play(ctx, hub.Orders().SelfPlay, nil)
			if err != nil {
				return err
			}
			err = hub.Take(Results{Games: slices.Repeat([]*data.Game{g}, 1+20_000/g.Positions()), ForgoneReuse: forgone, Promise: func(data.Mark) error { return nil }})
			<-ctx.Done()
			return err
		})))
		_, progress := stored(t, owner)
		return (float64(progress.Samples) + progress.Owed) / float64(progress.Positions) / owner.Config.Train.Reuse
	}
	if whole, quarter := samplesDue(0), samplesDue(0.75); whole < 0.99 || quarter < 0.24 || quarter > 0.5 {
		t.Errorf("positions got %.2f and %.2f of the reuse, want all of it and about a quarter", whole, quarter)
	}
}

func TestGateStaysAtHomeUnderAFlood(t *testing.T) {
	owner := newRun(t, "cluster.remote_gate=false", "selfplay.simulations=2", "selfplay.max_plies=40",
		"gate.generation_base=500", "gate.min_pairs=4", "gate.max_pairs=4", "gate.margin=1")
	heard, sawGate := new(listener), false
	check(t, Run(t.Context(), owner, Budget{Generations: 2}, Options{Threads: 1, Observer: heard}, floodingPool(t, owner, &sawGate)))
	archive, _ := stored(t, owner)
	judgedBy := 0
	for _, m := range heard.judged {
		judgedBy += m.GateWins + m.GateDraws + m.GateLosses
	}
	playedHere := 0
	for _, g := range gamesOf(t, archive) {
		if g.Source == data.Gate {
			playedHere++
		}
	}
	if sawGate || judgedBy == 0 || judgedBy != playedHere || archive.Totals.Positions > 3*longestTrial*600 {
		t.Errorf("%d gate games counted and %d played here, among %d positions, want only local gate games, and no overlong trial", judgedBy, playedHere, archive.Totals.Positions)
	}
}

func TestPoolsErrorEndsTheRun(t *testing.T) {
	failure := errors.New("no server")
	err := Run(t.Context(), newRun(t), Budget{}, Options{Threads: 1, Observer: new(listener)}, poolFunc(func(context.Context, Hub) error { return failure }))
	if !errors.Is(err, failure) {
		t.Errorf("got %v, want %v", err, failure)
	}
}
