package selfplay

import (
	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
)

// A lead counts the plies in a row at which search saw one seat as winning.
type lead struct {
	leader game.Seat
	plies  int
}

func (l *lead) note(c configs.SelfPlay, mover game.Seat, value float32) {
	leader := mover
	if value < 0 {
		leader, value = mover.Other(), -value
	}
	if leader != l.leader {
		*l = lead{leader: leader}
	}
	if l.plies++; value < c.ResignValue {
		l.plies = 0
	}
}

func (l *lead) decisive(c configs.SelfPlay) bool { return l.plies >= c.ResignPlies }

// PlayedOut reports whether a game went on where it could have been resigned, and if so, whether that would have been wrong.
func PlayedOut(c configs.SelfPlay, gameType game.Game, g *data.Game) (playedOut, wrong bool) {
	if g.Ending == data.Resigned || g.Source == data.Imported {
		return false, false
	}
	var l lead
	// Whoever takes the game in reports an illegal move.
	_, _ = g.Replay(gameType, func(ply *data.Ply, s game.State, _ []game.Move) {
		if ply.Policy.Len == 0 {
			return
		}
		if playedOut = l.decisive(c); !playedOut {
			l.note(c, s.Mover(), ply.Value)
		}
	})
	return playedOut, playedOut && g.Result != game.WinFor(l.leader)
}
