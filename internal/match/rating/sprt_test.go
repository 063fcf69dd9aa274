package rating

import (
	"fmt"
	"math"
	"testing"
)

// All but the last two are the counts of fastchess's tests.
func TestLLRVectors(t *testing.T) {
	for _, c := range []struct {
		results         Tally
		normalised      bool
		elo0, elo1, llr float64
	}{
		{Trinomial{36027, 68692, 36433}, true, 0, 2, 0.9233},
		{Trinomial{0, 0, 4250}, true, 0, 10, 120.5483},
		{Trinomial{21184, 40708, 21404}, false, 0.5, 2.5, -1.5719},
		{Pentanomial{365, 16618, 36229, 16974, 390}, true, 0, 2, 2.2504},
		{Pentanomial{127, 4883, 10712, 5150, 104}, true, -1.75, 0.25, 3.0102},
		{Pentanomial{0, 0, 0, 0, 5550}, true, 0, 5, 111.7976},
		{Pentanomial{223, 9863, 21279, 10037, 246}, false, 0.5, 2.5, -3.0741},
		{Pentanomial{871, 26175, 55983, 26678, 821}, false, 0, 2, -4.9787},
		{Pentanomial{0, 0, 50, 0, 0}, false, 0, 35, -5.2814},
		{Pentanomial{0, 0, 0, 0, 10}, false, 0, 35, 0.9569},
	} {
		test := SPRT{Elo0: c.elo0, Elo1: c.elo1, Normalised: c.normalised}
		near(t, fmt.Sprint("the LLR of ", c.results), test.LLR(c.results), c.llr, 0.0001)
	}
}

func TestDecide(t *testing.T) {
	test := SPRT{Elo0: 0, Elo1: 35, Alpha: 0.05, Beta: 0.05}
	for results, want := range map[Pentanomial]string{
		{}:               "undecided",
		{0, 0, 0, 0, 30}: "undecided",
		{0, 0, 0, 0, 31}: "H1",
		{0, 0, 50, 0, 0}: "H0",
	} {
		if got := test.Decide(results).String(); got != want {
			t.Errorf("%v: got %s, want %s", results, got, want)
		}
	}
	lower, upper := SPRT{Alpha: 0.05, Beta: 0.1}.Limits()
	near(t, "the lower limit", lower, -2.2513, 0.0001)
	near(t, "the upper limit", upper, 2.8904, 0.0001)
}

func TestLLRIsFiniteForEveryValidTest(t *testing.T) {
	for _, test := range []SPRT{
		{Elo0: -maxLogisticBound, Elo1: maxLogisticBound},
		{Elo0: -maxNormalisedBound, Elo1: maxNormalisedBound, Normalised: true},
		{Elo0: 0, Elo1: 5, Normalised: true},
	} {
		for results := range extremeTallies {
			if llr := test.LLR(results); !finite(llr) {
				t.Errorf("%+v of %v: the LLR is %g, want a finite one", test, results, llr)
			}
		}
	}
}

func TestValidate(t *testing.T) {
	for test, valid := range map[SPRT]bool{
		{0, 5, 0.05, 0.05, false}:          true,
		{0, 300, 0.05, 0.05, false}:        true,
		{0, 300, 0.05, 0.05, true}:         false,
		{5, 5, 0.05, 0.05, false}:          false,
		{math.NaN(), 5, 0.05, 0.05, false}: false,
		{0, 5, 0, 0.05, false}:             false,
		{0, 5, 0.05, math.NaN(), false}:    false,
		{0, 5, 0.5, 0.5, false}:            false,
	} {
		if err := test.Validate(); (err == nil) != valid {
			t.Errorf("%+v: got %v, want valid to be %v", test, err, valid)
		}
	}
}

func BenchmarkLLR(b *testing.B) {
	for _, normalised := range []bool{false, true} {
		b.Run(fmt.Sprint("normalised=", normalised), func(b *testing.B) {
			for b.Loop() {
				SPRT{Elo0: -35, Elo1: 35, Normalised: normalised}.LLR(Pentanomial{3, 9, 21, 12, 4})
			}
		})
	}
}
