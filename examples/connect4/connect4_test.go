package main

import (
	"testing"

	"chuhe"
	"chuhe/configs"
	"chuhe/game/gametest"
)

func TestTheGameKeepsTheContract(t *testing.T) { gametest.Check(t, connectFour{}) }

func TestItLearns(t *testing.T) {
	folder, o := t.TempDir(), options()
	o.Seed, o.Threads, o.Positions, o.Warn = 1, 1, 100_000, func(err error) { t.Error(err) }
	if _, err := chuhe.Train(t.Context(), folder, o); err != nil {
		t.Fatal(err)
	}
	// Search alone beats a random player, so the untrained network is the real test.
	for opponent, wins := range map[string]int{"random": 95, folder + ",gen=0,nodes=50": 60} {
		result, err := chuhe.Match(t.Context(), folder+",nodes=50", opponent, chuhe.MatchOptions{})
		if err != nil || result.Wins < wins {
			t.Errorf("against %s: got %+v and %v, want %d wins", opponent, result, err, wins)
		}
	}
}

func TestGamesAreSearchedFromTheirFirstMove(t *testing.T) {
	if c, err := configs.LoadFor(name, "default"); err != nil || c.SelfPlay.OpeningMax != 0 {
		t.Errorf("got openings of up to %d plies (%v), want none in so short a game", c.SelfPlay.OpeningMax, err)
	}
}
