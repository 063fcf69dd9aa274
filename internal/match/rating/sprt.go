package rating

import (
	"fmt"
	"math"
)

// An SPRT is a sequential test of H0, that the first player leads by Elo0,
// against H1, that it leads by Elo1.
type SPRT struct {
	Elo0, Elo1 float64
	Alpha      float64 // the chance of accepting H1 when H0 is true
	Beta       float64 // the chance of accepting H0 when H1 is true
	Normalised bool    // Elo0 and Elo1 are normalised Elo, not logistic
}

// A Decision is the state of an SPRT.
type Decision int

// The decisions.
const (
	Undecided Decision = iota
	AcceptH0
	AcceptH1
)

func (d Decision) String() string { return [...]string{"undecided", "H0", "H1"}[d] }

// Beyond these, a hypothesis is too near a sweep for the solver to be trusted.
const (
	maxLogisticBound   = 1000
	maxNormalisedBound = 200
)

// Validate reports what is wrong with the test. The other methods need a valid one.
func (t SPRT) Validate() error {
	limit := float64(maxLogisticBound)
	if t.Normalised {
		limit = maxNormalisedBound
	}
	// Each condition is stated as what must hold, so that NaN fails it.
	ordered := t.Elo0 < t.Elo1
	inRange := -limit <= t.Elo0 && t.Elo1 <= limit
	rates := t.Alpha > 0 && t.Beta > 0 && t.Alpha+t.Beta < 1
	switch {
	case !ordered:
		return fmt.Errorf("elo0 (%g) must be below elo1 (%g)", t.Elo0, t.Elo1)
	case !inRange:
		return fmt.Errorf("elo0 (%g) and elo1 (%g) must lie within ±%g", t.Elo0, t.Elo1, limit)
	case !rates:
		return fmt.Errorf("alpha (%g) and beta (%g) must be above 0 and sum to less than 1", t.Alpha, t.Beta)
	}
	return nil
}

// Limits returns the log-likelihood ratios at which H0 and H1 are accepted.
func (t SPRT) Limits() (lower, upper float64) {
	return math.Log(t.Beta / (1 - t.Alpha)), math.Log((1 - t.Beta) / t.Alpha)
}

// Decide returns the test's state after the results so far.
func (t SPRT) Decide(results Tally) Decision {
	lower, upper := t.Limits()
	switch llr := t.LLR(results); {
	case llr >= upper:
		return AcceptH1
	case llr <= lower:
		return AcceptH0
	}
	return Undecided
}

// emptyBinWeight lets a hypothesis put mass on a result that has not been seen.
const emptyBinWeight = 0.001

// LLR returns the exact generalised log-likelihood ratio of H1 to H0. Unlike
// the usual closed forms it holds for sweeps and all-draw matches. It takes microseconds.
func (t SPRT) LLR(results Tally) float64 {
	s := results.sample()
	if s.size() == 0 {
		return 0
	}
	for i := range s.bins {
		s.weight[i] = max(s.weight[i], emptyBinWeight)
	}
	likeliest := s.likeliestWithElo
	if t.Normalised {
		likeliest = s.likeliestWithNormalisedElo
	}
	h0, h1 := likeliest(t.Elo0), likeliest(t.Elo1)
	var llr float64
	for i := range s.bins {
		llr += s.weight[i] * math.Log(h1.weight[i]/h0.weight[i])
	}
	return llr
}

func (s sample) likeliestWithElo(elo float64) sample {
	expected := ExpectedScore(elo)
	var excess weights
	for i := range s.bins {
		excess[i] = s.score(i) - expected
	}
	return s.likeliestWithZeroMean(excess)
}

// likeliestWithNormalisedElo iterates, because the constraint depends on the
// deviation of the distribution that it seeks.
func (s sample) likeliestWithNormalisedElo(elo float64) sample {
	const maxRounds, tolerance = 10, 1e-4
	lead := elo * math.Sqrt(s.gamesPerObservation()) / normalisedScale
	guess := sample{bins: s.bins}
	for i := range s.bins {
		guess.weight[i] = 1 / float64(s.bins)
	}
	for range maxRounds {
		mean, deviation := guess.mean(), math.Sqrt(guess.variance())
		var excess weights
		for i := range s.bins {
			z := (s.score(i) - mean) / deviation
			excess[i] = s.score(i) - 0.5 - lead*deviation/2*(1+z*z)
		}
		previous := guess
		guess = s.likeliestWithZeroMean(excess)
		var moved float64
		for i := range s.bins {
			moved = max(moved, math.Abs(guess.weight[i]-previous.weight[i]))
		}
		if moved < tolerance {
			break
		}
	}
	return guess
}

// likeliestWithZeroMean returns the distribution that best explains s among
// those under which f has mean zero. f must take both signs.
func (s sample) likeliestWithZeroMean(f weights) sample {
	var least, most float64
	for _, value := range f {
		least, most = min(least, value), max(most, value)
	}
	// Bisect for the Lagrange multiplier: the mean falls steadily between the poles.
	low, high := -1/most, -1/least
	for range 64 {
		middle := (low + high) / 2
		var mean float64
		for i := range s.bins {
			mean += s.weight[i] * f[i] / (1 + middle*f[i])
		}
		if mean > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	multiplier, size := (low+high)/2, s.size()
	for i := range s.bins {
		s.weight[i] /= size * (1 + multiplier*f[i])
	}
	return s
}
