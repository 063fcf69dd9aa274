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

type counts struct {
	games, positions, plies, draws int64
	// These count the games that went on where they could have been resigned, or drawn.
	resignable, drawable playedOut
}

type playedOut struct{ games, endedOtherwise int64 }

// since returns the games after an earlier count, and the share of them for which an early end would have been wrong.
func (p playedOut) since(earlier playedOut) (games int, falseRate float64) {
	games = int(p.games - earlier.games)
	return games, float64(p.endedOtherwise-earlier.endedOtherwise) / float64(max(games, 1))
}

func (t *tally) add(g *data.Game) {
	early := selfplay.PlayedOut(t.config, t.gameType, g)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.games++
	t.positions += int64(g.Positions())
	t.plies += int64(len(g.Plies))
	if g.Result == game.Draw {
		t.draws++
	}
	if early == game.Ongoing {
		return
	}
	count := &t.resignable
	if early == game.Draw {
		count = &t.drawable
	}
	if count.games++; g.Result != early {
		count.endedOtherwise++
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
	m.PlayedOut, m.FalseResignationRate = t.resignable.since(t.marked.resignable)
	m.PlayedOutLevel, m.FalseDrawRate = t.drawable.since(t.marked.drawable)
	t.marked = t.counts
}
