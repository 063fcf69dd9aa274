package selfplay

import (
	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
)

// A watch follows the values that search gives in one game, to see whether the game could end early.
type watch struct {
	// lead counts the plies in a row at which the leader was seen as winning, and level those at which nobody was ahead.
	leader      game.Seat
	lead, level int
}

func (w *watch) note(c configs.SelfPlay, mover game.Seat, value float32) {
	leader := mover
	if value < 0 {
		leader, value = mover.Other(), -value
	}
	if leader != w.leader {
		w.leader, w.lead = leader, 0
	}
	if w.lead++; value < c.ResignValue {
		w.lead = 0
	}
	if w.level++; value > c.DrawValue {
		w.level = 0
	}
}

// A captureClock is a state that counts its plies without a capture.
type captureClock interface{ NoCapturePlies() (plies, limit int) }

// result returns the one with which the game could end at s, or game.Ongoing.
func (w *watch) result(c configs.SelfPlay, s game.State) (game.Result, data.Ending) {
	if w.lead >= c.ResignPlies {
		return game.WinFor(w.leader), data.Resigned
	}
	if clock, ok := s.(captureClock); ok && c.DrawPlies > 0 && w.level >= c.ResignPlies {
		if plies, _ := clock.NoCapturePlies(); plies >= c.DrawPlies {
			return game.Draw, data.Level
		}
	}
	return game.Ongoing, 0
}

// PlayedOut returns the result with which a game could first have ended early, if it went on. Otherwise it returns game.Ongoing.
func PlayedOut(c configs.SelfPlay, gameType game.Game, g *data.Game) (early game.Result) {
	if g.Ending == data.Resigned || g.Ending == data.Level || g.Source == data.Imported {
		return game.Ongoing
	}
	var w watch
	// Whoever takes the game in reports an illegal move.
	_, _ = g.Replay(gameType, func(ply *data.Ply, s game.State, _ []game.Move) {
		if ply.Policy.Len > 0 && early == game.Ongoing {
			early, _ = w.result(c, s)
			w.note(c, s.Mover(), ply.Value)
		}
	})
	return early
}
