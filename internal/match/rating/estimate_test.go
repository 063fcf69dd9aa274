package rating

import (
	"math"
	"testing"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.IsNaN(got) || math.Abs(got-want) > tolerance {
		t.Errorf("%s is %.4f, want %.4f within %g", what, got, want, tolerance)
	}
}

func finite(values ...float64) bool {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}

// extremeTallies yields every mix of empty, tiny and huge bins.
func extremeTallies(yield func(Tally) bool) {
	sizes := [...]int{0, 1, 7, 1_000_000}
	for code := range 1 << 10 {
		var p Pentanomial
		for i := range p {
			p[i] = sizes[code>>(2*i)&3]
		}
		if !yield(p) || code < 1<<6 && !yield(Trinomial(p[:3])) {
			return
		}
	}
}

// The counts are those of fastchess's tests.
func TestEstimateVectors(t *testing.T) {
	for _, c := range []struct {
		results                                               Tally
		score, elo, margin, normalised, normalisedMargin, los float64
	}{
		{Trinomial{89, 123, 76}, 0.477, -15.69, 30.46, -20.76, 40.13, 15.53},
		{Trinomial{96, 111, 136}, 0.558, 40.70, 30.43, 49.77, 36.77, 99.60},
		{Pentanomial{34, 54, 63, 64, 75}, 0.579, 55.58, 27.65, 57.94, 28.28, 100},
		{Pentanomial{332, 433, 498, 333, 334}, 0.488, -8.64, 10.33, -9.17, 10.96, 5.05},
		{Pentanomial{7895, 8757, 5685, 568, 9999}, 0.470, -21.04, 2.95, -19.01, 2.65, 0},
	} {
		e := c.results.sample().estimate()
		near(t, "the score", e.Score, c.score, 0.0005)
		near(t, "Elo", e.Elo, c.elo, 0.005)
		near(t, "the margin", e.Margin(), c.margin, 0.005)
		near(t, "normalised Elo", e.NormalisedElo, c.normalised, 0.005)
		near(t, "the normalised margin", e.NormalisedMargin, c.normalisedMargin, 0.005)
		near(t, "LOS", 100*e.LOS, c.los, 0.005)
	}
}

func TestEstimateInWords(t *testing.T) {
	for results, want := range map[Pentanomial]string{
		{34, 54, 63, 64, 75}: "+55.6 ± 27.7",
		{0, 0, 1, 0, 19}:     "+636.4 ± 340.4",
		{0, 0, 0, 0, 20}:     "at least +277.4",
		{20, 0, 0, 0, 0}:     "at most -277.4",
		{0, 0, 50, 0, 0}:     "between -24.8 and +24.8",
		{}:                   "unknown",
	} {
		if got := results.Estimate().String(); got != want {
			t.Errorf("%v: got %q, want %q", results, got, want)
		}
	}
}

func TestEstimatesAreFiniteAndOrdered(t *testing.T) {
	for results := range extremeTallies {
		e := results.sample().estimate()
		if !finite(e.Elo, e.Low, e.High, e.NormalisedElo, e.NormalisedMargin, e.LOS) ||
			e.Low >= e.Elo || e.Elo >= e.High || (e.Elo > 0) != (e.Score > 0.5) || (e.LOS > 0.5) != (e.Score > 0.5) {
			t.Errorf("%v: %#v, want a finite estimate inside its interval, on the same side of even as the score", results, e)
		}
	}
}

func TestCounting(t *testing.T) {
	var pairs Pentanomial
	var games Trinomial
	for _, points := range [][2]float64{{1, 0}, {0.5, 0.5}, {1, 0.5}, {1, 1}} {
		pairs.Add(points[0], points[1])
		games.Add(points[0])
		games.Add(points[1])
	}
	if pairs != (Pentanomial{0, 0, 2, 1, 1}) || pairs.Pairs() != 4 || pairs.Score() != 5.5/8 {
		t.Errorf("the pairs are %v, want [0 0 2 1 1] and a score of 5.5/8", pairs)
	}
	if games != (Trinomial{1, 3, 4}) || games.Games() != 8 || games.Score() != 5.5/8 || games.Estimate().Elo != pairs.Estimate().Elo {
		t.Errorf("the games are %v, want [1 3 4], with the score and Elo of the pairs", games)
	}
}
