package selfplay

import (
	"math"
	"math/rand/v2"
	"testing"

	"chuhe/configs"
	"chuhe/nn"
)

func TestSearchesDeepenWithTheRun(t *testing.T) {
	for _, c := range []struct {
		scale, positions        int64
		simulations, candidates int
	}{
		{1000, 0, 24, 8},
		{1000, 3000, 48, 11},
		{1000, 15000, 96, 16},
		{0, 15000, 24, 8},
		{1000, -5000, 24, 8},
		{1, math.MaxInt64, maxSimulations, 163},
	} {
		got := searchAt(configs.SelfPlay{Simulations: 24, Candidates: 8, SimulationsPositions: c.scale}, c.positions)
		if got.Simulations != c.simulations || got.Candidates != c.candidates {
			t.Errorf("%+v: got %+v, want %d simulations and %d candidates", c, got, c.simulations, c.candidates)
		}
	}
}

func TestAPlayerPlaysAtEachGamesDepth(t *testing.T) {
	config := configs.Default()
	config.SelfPlay.SimulationsPositions, config.SelfPlay.MaxPlies = 1000, 10
	g, _ := config.NewGame()
	network, err := nn.New(g, config.Network, rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		t.Fatal(err)
	}
	player := NewPlayer(config, g)
	spent := func(positions int64) int64 {
		before := player.Simulations
		if _, err := player.Play(t.Context(), Setup{Champion: network, Positions: positions}, nil); err != nil {
			t.Fatal(err)
		}
		return player.Simulations - before
	}
	if early, late, again := spent(0), spent(15000), spent(0); late < 3*early || again != early {
		t.Errorf("%d simulations early, %d late, and %d early again, want three times as many late, and the same again", early, late, again)
	}
}
