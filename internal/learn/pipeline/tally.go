package pipeline

import (
	"sync"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/store/rundir"
)

// A tally counts finished games. It is safe for concurrent use.
type tally struct {
	config   configs.SelfPlay
	gameType game.Game

	mu sync.Mutex
	counts
	// marked is the counts at the last metric.
	marked counts
}

type counts struct{ games, positions, plies, draws, playedOut, falseResignations int64 }

func (t *tally) add(g *data.Game) {
	playedOut, wrong := selfplay.PlayedOut(t.config, t.gameType, g)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.games++
	t.positions += int64(g.Positions())
	t.plies += int64(len(g.Plies))
	if g.Result == game.Draw {
		t.draws++
	}
	if playedOut {
		t.playedOut++
	}
	if wrong {
		t.falseResignations++
	}
}

func (t *tally) status() Status {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Status{Games: t.games, Positions: t.positions}
}

// fill sets a metric's totals, given those that came before the tally, and its means since the last.
func (t *tally) fill(m *rundir.Metric, before data.Totals) {
	t.mu.Lock()
	defer t.mu.Unlock()
	m.Games, m.Positions = before.Games+t.games, before.Positions+t.positions
	games := float64(max(t.games-t.marked.games, 1))
	m.GameLength, m.DrawRate = float64(t.plies-t.marked.plies)/games, float64(t.draws-t.marked.draws)/games
	m.PlayedOut = int(t.playedOut - t.marked.playedOut)
	m.FalseResignationRate = float64(t.falseResignations-t.marked.falseResignations) / float64(max(m.PlayedOut, 1))
	t.marked = t.counts
}
