// Package spsa tunes a search's constants by simultaneous perturbation (Spall, 1992). Each trial moves
// every constant a step up or down at random, and plays a pair of games against the opposite moves.
package spsa

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"chuhe/internal/numeric/tunable"
)

// A Tuning says how to tune.
type Tuning struct {
	// Constants start from their values, which the tuning does not change.
	Constants []tunable.Constant
	Trials    int
	// Rate is the share of its step that a constant moves for a game won in the last trial. The first moves it four times as far.
	Rate    float64
	Seed    uint64
	Workers int
	// Play returns the wins less the losses of the first values against the second. Workers call it side by side.
	Play func(ctx context.Context, seed uint64, values [2][]float64) (int, error)
	// Progress is told of each trial's end, one at a time.
	Progress func(trials int, values []float64)
}

// Run returns the tuned values, which are those reached so far if there is an error.
func (t Tuning) Run(ctx context.Context) ([]float64, error) {
	r := &run{Tuning: t, random: rand.New(rand.NewPCG(t.Seed, 0))}
	for _, c := range t.Constants {
		r.centre = append(r.centre, c.Value())
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(t.Workers)
	for trial := 0; trial < t.Trials && ctx.Err() == nil; trial++ {
		workers.Go(func() error {
			seed, steps, values := r.begin()
			lead, err := t.Play(ctx, seed, values)
			if err == nil {
				r.end(steps, lead)
			}
			return err
		})
	}
	err := workers.Wait()
	return r.values(nil, 0), err
}

type run struct {
	Tuning
	mu     sync.Mutex
	random *rand.Rand
	centre []float64
	ended  int
}

func (r *run) begin() (seed uint64, steps []float64, values [2][]float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.Constants {
		steps = append(steps, c.Step*float64(2*r.random.IntN(2)-1))
	}
	return r.random.Uint64(), steps, [2][]float64{r.values(steps, 1), r.values(steps, -1)}
}

func (r *run) end(steps []float64, lead int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended++
	// Spall's schedule, with a tenth of the trials as its stability constant.
	const decay, stability = 0.602, 0.1
	rate := r.Rate * math.Pow((stability+1)/(stability+float64(r.ended)/float64(r.Trials)), decay)
	for i, c := range r.Constants {
		r.centre[i] = max(c.Min, min(r.centre[i]+rate*float64(lead)*steps[i], c.Max))
	}
	r.Progress(r.ended, r.values(nil, 0))
}

// values returns the centre plus a multiple of the steps, as values that the constants can take.
func (r *run) values(steps []float64, multiple float64) []float64 {
	values := make([]float64, len(r.centre))
	for i, c := range r.Constants {
		value, grain := r.centre[i], 1000.0
		if steps != nil {
			value += multiple * steps[i]
		}
		if c.Whole() {
			grain = 1
		}
		values[i] = max(c.Min, min(math.Round(value*grain)/grain, c.Max))
	}
	return values
}
