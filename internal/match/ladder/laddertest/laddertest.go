// Package laddertest makes run folders to rate, without training.
package laddertest

import (
	"math/rand/v2"
	"testing"

	"chuhe/configs"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

// Grow adds promoted generations of random weights to the run at path, and
// creates it if need be. Generation n has cost 100n games and 2n CPU-seconds.
func Grow(t *testing.T, path string, seed int64, generations int) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	config := configs.Default()
	config.Seed, config.Network.Hidden, config.Rules.NoCaptureLimit = seed, 32, 30
	_, _, err := rundir.OpenOrCreate(path, func() (rundir.Initial, error) { return rundir.Initial{Config: config}, nil })
	check(err)
	owner, err := rundir.Own(path)
	check(err)
	defer owner.Close()
	g, err := config.NewGame()
	check(err)
	for range generations {
		n := owner.State.Generation + 1
		network, err := nn.New(g, config.Network, rand.New(rand.NewPCG(uint64(seed), uint64(n))))
		check(err)
		network.Generation = n
		check(owner.Commit(network, &rundir.Metric{
			Promoted: true, Games: 100 * int64(n), CPUSeconds: 2 * float64(n),
			ValueLoss: 1, PolicyLoss: 3, GameLength: 90, DrawRate: 0.2,
		}, 0))
	}
}
