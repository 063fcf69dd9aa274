package bench

import (
	"testing"

	"chuhe/configs"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/store/builtin"
)

// BenchmarkSelfPlay is for profiles of the built-in network's self-play.
func BenchmarkSelfPlay(b *testing.B) {
	config := configs.Default()
	g, err := config.NewGame()
	if err != nil {
		b.Fatal(err)
	}
	network, err := builtin.Load(g.Name())
	if err != nil {
		b.Fatal(err)
	}
	games := &benchmark{ctx: b.Context(), player: selfplay.NewPlayer(config, g), network: network}
	for b.Loop() {
		if _, err := games.play(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(games.player.Simulations)/b.Elapsed().Seconds(), "simulations/s")
}
