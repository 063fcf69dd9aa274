package pipeline

import (
	"context"
	"errors"
	"testing"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/rundir"
	"chuhe/internal/selfplay"
)

type poolFunc func(context.Context, Hub) error

func (f poolFunc) Serve(ctx context.Context, hub Hub) error { return f(ctx, hub) }

// floodingPool sends one game as fast as there is room, and claims that every candidate loses every pair.
func floodingPool(t *testing.T, owner *rundir.Owner, sawGate *bool) Pool {
	rules, err := owner.Config.NewGame()
	check(t, err)
	table, remoteGate := selfplay.NewTable(owner.Config, rules), owner.Config.Cluster.RemoteGate
	return poolFunc(func(ctx context.Context, hub Hub) error {
		g, err := table.Play(ctx, hub.Orders().SelfPlay, nil)
		lost := [2]*data.Game{{Result: game.SecondWins}, {Result: game.FirstWins}}
		for ; err == nil && ctx.Err() == nil; hub.AwaitRoom(ctx) {
			invited := hub.Orders().Gate != nil
			*sawGate = *sawGate || invited
			haul := Haul{Games: []*data.Game{g, g, g, g}, Promise: func(data.Mark) error { return nil }}
			for i := 0; i < 1000 && (invited || !remoteGate); i++ {
				haul.Pairs = append(haul.Pairs, Pair{1 + i%2, lost})
			}
			err = hub.Take(haul)
		}
		return err
	})
}

func TestPoolPlaysTheGateAndKeepsToTheReuseRatio(t *testing.T) {
	owner := newRun(t, "selfplay.simulations=2", "selfplay.max_plies=40", "gate.min_pairs=500", "gate.max_pairs=500", "gate.margin=1")
	heard, sawGate := new(listener), false
	check(t, RunPooled(t.Context(), owner, Budget{Generations: 2}, Options{1, heard}, floodingPool(t, owner, &sawGate)))
	for _, m := range heard.judged {
		if m.Promoted || m.GateLosses <= 2*m.GateWins {
			t.Errorf("got %+v", m)
		}
	}
	archive, progress := stored(t, owner)
	mostOwed := float64(2 * reserveSteps * owner.Config.Train.Batch)
	if !sawGate || len(heard.judged) != 2 || progress.Positions != archive.Totals.Positions || progress.Owed > mostOwed {
		t.Errorf("%d positions stored, %d generations judged, and progress %+v", archive.Totals.Positions, len(heard.judged), progress)
	}
}

func TestGateStaysAtHomeUnderAFlood(t *testing.T) {
	owner := newRun(t, "cluster.remote_gate=false", "selfplay.simulations=2", "selfplay.max_plies=40",
		"gate.generation_base=500", "gate.min_pairs=4", "gate.max_pairs=4", "gate.margin=1")
	heard, sawGate := new(listener), false
	check(t, RunPooled(t.Context(), owner, Budget{Generations: 2}, Options{1, heard}, floodingPool(t, owner, &sawGate)))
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
		t.Errorf("%d gate games counted and %d played here, among %d positions", judgedBy, playedHere, archive.Totals.Positions)
	}
}

func TestPoolsErrorEndsTheRun(t *testing.T) {
	failure := errors.New("no server")
	err := RunPooled(t.Context(), newRun(t), Budget{}, Options{1, new(listener)}, poolFunc(func(context.Context, Hub) error { return failure }))
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
