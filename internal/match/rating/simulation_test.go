package rating_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"chuhe/internal/match/rating"
	"chuhe/internal/match/rating/ratingtest"
)

var styles = []ratingtest.Style{{}, {Draws: 0.3, Bias: 0.5}, {Draws: 0.7, Bias: 0.9}}

func covers(interval rating.Interval, truth float64) float64 {
	if interval.Low <= truth && truth <= interval.High {
		return 1
	}
	return 0
}

func checkCoverage(t *testing.T, what string, style ratingtest.Style, hits []float64) {
	t.Helper()
	coverage := 100 * stat.Mean(hits, nil)
	t.Logf("%s, %+v: %.1f%% covered", what, style, coverage)
	if coverage < 93 || coverage > 97 {
		t.Error("that is outside 93% to 97%")
	}
}

func TestMatchIntervalsCover(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, style := range styles {
		for _, c := range []struct {
			name  string
			lead  float64
			pairs int
		}{{"0 Elo, 50 pairs", 0, 50}, {"50 Elo, 200 pairs", 50, 200}, {"200 Elo, 100 pairs", 200, 100}} {
			hits := make([]float64, 4000)
			for i := range hits {
				hits[i] = covers(style.Play(random, c.lead, c.pairs).Estimate().Interval, c.lead)
			}
			checkCoverage(t, c.name, style, hits)
		}
	}
}

// runSPRT plays pairs until the test decides.
func runSPRT(random *rand.Rand, test rating.SPRT, style ratingtest.Style, lead float64) (rating.Decision, int) {
	var results rating.Pentanomial
	for {
		for bin, count := range style.Play(random, lead, 1) {
			results[bin] += count
		}
		if decision := test.Decide(results); decision != rating.Undecided {
			return decision, results.Pairs()
		}
	}
}

// leadAt returns the Elo at which a style without draws or bias has the given normalised Elo.
func leadAt(normalised float64) float64 {
	t := normalised * math.Ln10 / 800
	return rating.Elo(0.5 + t/(2*math.Sqrt(1+t*t)))
}

func TestSPRTKeepsItsErrorRates(t *testing.T) {
	const trials = 2000
	random := rand.New(rand.NewPCG(2, 2))
	for _, c := range []struct {
		test         rating.SPRT
		style        ratingtest.Style
		lead0, lead1 float64
	}{
		{rating.SPRT{Elo0: -35, Elo1: 35, Alpha: 0.05, Beta: 0.05}, styles[1], -35, 35},
		{rating.SPRT{Elo0: 0, Elo1: 30, Alpha: 0.05, Beta: 0.1}, styles[2], 0, 30},
		{rating.SPRT{Elo0: 0, Elo1: 80, Alpha: 0.05, Beta: 0.05, Normalised: true}, styles[0], 0, leadAt(80)},
	} {
		for _, truth := range []struct {
			lead, allowed float64
			wrong         rating.Decision
		}{{c.lead0, c.test.Alpha, rating.AcceptH1}, {c.lead1, c.test.Beta, rating.AcceptH0}} {
			var mistakes, pairs int
			for range trials {
				decision, played := runSPRT(random, c.test, c.style, truth.lead)
				pairs += played
				if decision == truth.wrong {
					mistakes++
				}
			}
			rate := float64(mistakes) / trials
			t.Logf("%+v: wrongly %v in %.1f%%, after %d pairs on average", c.test, truth.wrong, 100*rate, pairs/trials)
			// Overshooting the limits makes a true test somewhat cautious.
			if noise := 3 * math.Sqrt(truth.allowed*(1-truth.allowed)/trials); rate > truth.allowed+noise || rate < truth.allowed/3 {
				t.Errorf("the rate should be near %g", truth.allowed)
			}
		}
	}
}

func TestFitRecoversRatingsAndCovers(t *testing.T) {
	const trials, pairs = 1000, 20
	truth := []float64{0, 300, 650, 900, 1100, 1250, 1350, 1420, 1460, 1450}
	top := len(truth) - 1
	random := rand.New(rand.NewPCG(3, 3))
	for _, style := range styles {
		var ratingHits, leadHits, topErrors []float64
		for range trials {
			var matches []rating.Match
			for a := range truth {
				for b := max(0, a-2); b < a; b++ {
					matches = append(matches, rating.Match{First: a, Second: b, Results: style.Play(random, truth[a]-truth[b], pairs)})
				}
			}
			ratings, err := rating.Fit(len(truth), matches)
			if err != nil {
				t.Fatal(err)
			}
			for a := 1; a <= top; a++ {
				ratingHits = append(ratingHits, covers(ratings.Lead(a, 0), truth[a]))
				leadHits = append(leadHits, covers(ratings.Lead(a, a-1), truth[a]-truth[a-1]))
			}
			topErrors = append(topErrors, ratings.Lead(top, 0).Elo-truth[top])
		}
		checkCoverage(t, "ratings", style, ratingHits)
		checkCoverage(t, "leads over a neighbour", style, leadHits)
		bias, deviation := stat.MeanStdDev(topErrors, nil)
		t.Logf("the player at %g Elo: bias %+.1f, deviation %.0f", truth[top], bias, deviation)
		if math.Abs(bias) > 0.01*truth[top] {
			t.Error("the bias is over 1%")
		}
	}
}
