package spsa

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"chuhe/internal/numeric/tunable"
)

type params struct {
	Low     int     `tune:"low=10 0..100 10"`
	High    float32 `tune:"high=2 0..4 0.4"`
	Bounded int     `tune:"bounded=5 0..10 4"`
}

func tuning(play func(context.Context, uint64, [2][]float64) (int, error)) Tuning {
	p := tunable.Defaults[params]()
	return Tuning{Constants: tunable.List(&p), Trials: 6000, Rate: 0.005, Workers: 1, Play: play, Progress: func(int, []float64) {}}
}

func TestItFindsTheTopThroughNoise(t *testing.T) {
	elo := func(v []float64) float64 {
		low, high := (v[0]-50)/10, (v[1]-0.8)/0.4
		return 10 * (v[2] - low*low - high*high)
	}
	got, err := tuning(func(_ context.Context, seed uint64, values [2][]float64) (lead int, _ error) {
		random, chance := rand.New(rand.NewPCG(seed, 0)), 1/(1+math.Pow(10, (elo(values[1])-elo(values[0]))/400))
		for range 2 {
			if lead--; random.Float64() < chance {
				lead += 2
			}
		}
		return lead, nil
	}).Run(t.Context())
	if err != nil || math.Abs(got[0]-50) > 5 || math.Abs(got[1]-0.8) > 0.2 || got[2] < 9 || got[2] > 10 {
		t.Errorf("got %v and %v, want about [50 0.8 10]", got, err)
	}
}

func TestAFailedTrialEndsItAndMovesNothing(t *testing.T) {
	failure := errors.New("no game")
	got, err := tuning(func(context.Context, uint64, [2][]float64) (int, error) { return 2, failure }).Run(t.Context())
	if !errors.Is(err, failure) || got[0] != 10 {
		t.Errorf("got %v and %v, want the starting values and the failure", got, err)
	}
}
