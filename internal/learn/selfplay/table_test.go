package selfplay

import (
	"testing"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/store/builtin"
)

func TestALeadCountsPliesInARowForOneSeat(t *testing.T) {
	for _, c := range []struct {
		// values are the mover's, and the first seat moves first.
		values []float32
		leader game.Seat
		lead   int
	}{
		{[]float32{0.9, -0.9, 1}, game.First, 3},
		{[]float32{-0.95, 0.95}, game.Second, 2},
		{[]float32{1, -1, 0.89}, game.First, 0},
		{[]float32{1, -0.5, 1, -1}, game.First, 2},
		{[]float32{1, -1, 1, 1}, game.Second, 1},
	} {
		var l lead
		for ply, value := range c.values {
			l.note(configs.SelfPlay{ResignValue: 0.9}, game.Seat(ply%2), value)
		}
		if l.leader != c.leader || l.plies != c.lead {
			t.Errorf("%v: seat %d leads for %d plies, want seat %d for %d", c.values, l.leader, l.plies, c.leader, c.lead)
		}
	}
}

// resignedAt applies the rule of resignation to a game's values. It returns 0 plies if that never ends the game.
func resignedAt(g *data.Game, c configs.SelfPlay) (plies int, winner game.Seat) {
	var streaks [2]int
	for i, ply := range g.Plies {
		mover := game.Seat(i % 2)
		for seat, value := range map[game.Seat]float32{mover: ply.Value, mover.Other(): -ply.Value} {
			streaks[seat]++
			if value < c.ResignValue {
				streaks[seat] = 0
			} else if streaks[seat] == c.ResignPlies {
				return i + 1, seat
			}
		}
	}
	return 0, 0
}

func TestOnlyTheConfiguredShareOfGamesResigns(t *testing.T) {
	config := configs.Default()
	config.SelfPlay.ResignValue = 0.5
	gameType, _ := config.NewGame()
	network, err := builtin.Load("xiangqi")
	if err != nil {
		t.Fatal(err)
	}
	play := func(share float32, stream uint64) *data.Game {
		config.SelfPlay.ResignShare = share
		g, err := NewTable(config, gameType).Play(t.Context(), Setup{Champion: network, Stream: stream}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	resigned := 0
	for stream := range uint64(6) {
		whole := play(0, stream)
		if whole.Ending == data.Resigned {
			t.Fatalf("game %d was resigned, want it played out when the share is 0", stream)
		}
		plies, winner := resignedAt(whole, config.SelfPlay)
		if plies == 0 || plies == len(whole.Plies) {
			continue
		}
		resigned++
		if g := play(1, stream); g.Ending != data.Resigned || len(g.Plies) != plies || g.Result != game.WinFor(winner) {
			t.Errorf("game %d: got %v by ending %d after %d plies, want %v by resignation after %d", stream, g.Result, g.Ending, len(g.Plies), game.WinFor(winner), plies)
		}
	}
	if resigned == 0 {
		t.Error("no game reached a lost position, want at least one")
	}
}
