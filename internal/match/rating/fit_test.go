package rating

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func mustFit(t *testing.T, players int, matches ...Match) *Ratings {
	t.Helper()
	ratings, err := Fit(players, matches)
	if err != nil {
		t.Fatal(err)
	}
	return ratings
}

func TestFitOfTwoPlayersAgreesWithTheirMatch(t *testing.T) {
	results := Pentanomial{34, 54, 63, 64, 75}
	got, want := mustFit(t, 2, Match{1, 0, results}).Lead(1, 0), results.Estimate()
	near(t, "Elo", got.Elo, want.Elo, 0.2)
	near(t, "the margin", got.Margin(), want.Margin(), 0.2)
}

func TestErrorsAddUpAlongAChain(t *testing.T) {
	results := Pentanomial{5, 20, 40, 50, 35}
	ratings := mustFit(t, 3, Match{1, 0, results}, Match{2, 1, results})
	step := ratings.Lead(1, 0)
	near(t, "the far rating", ratings.Lead(2, 0).Elo, 2*step.Elo, 0.05)
	near(t, "the far margin", ratings.Lead(2, 0).Margin(), math.Sqrt2*step.Margin(), 0.01)
	near(t, "the neighbours' margin", ratings.Lead(2, 1).Margin(), step.Margin(), 0.01)
	if ratings.Lead(0, 0) != (Interval{}) {
		t.Errorf("the anchor is at %v, want exactly 0", ratings.Lead(0, 0))
	}
}

func TestFitNamesItsBounds(t *testing.T) {
	sweep, even := Pentanomial{4: 20}, Pentanomial{1, 4, 10, 4, 1}
	ratings := mustFit(t, 7, Match{1, 0, sweep}, Match{2, 1, even}, Match{0, 3, sweep}, Match{1, 4, sweep}, Match{5, 6, even})
	for player, want := range []Bound{"", AtLeast, AtLeast, AtMost, Unknown, Unknown, Unknown} {
		if got := ratings.Lead(player, 0).Bound; got != want {
			t.Errorf("player %d has bound %q, want %q", player, got, want)
		}
	}
	if lead := ratings.Lead(2, 1); lead.Bound != "" || !ratings.Connected(0, 4) || ratings.Connected(0, 5) {
		t.Errorf("the lead is %v and the links are %v, want a measured lead, and player 4 but not 5 linked to the anchor", lead, ratings.links.played)
	}
	if low, exact := ratings.Lead(1, 0).Low, sweep.Estimate().Low; low > exact || low < exact/2 {
		t.Errorf("the sweep's bound is %.0f, and should be a little under the exact %.0f", low, exact)
	}
}

func TestDrawsAloneLeaveSomeDoubt(t *testing.T) {
	if got := mustFit(t, 2, Match{1, 0, Pentanomial{2: 10}}).Lead(1, 0); got.Elo != 0 || got.Margin() < 10 {
		t.Errorf("got %v, want 0 with a margin of 10 or more", got)
	}
}

func TestInformationFavoursCloseAndUntriedPairings(t *testing.T) {
	even := Pentanomial{1, 4, 10, 4, 1}
	ratings := mustFit(t, 4, Match{1, 0, even}, Match{2, 1, even}, Match{3, 2, Pentanomial{3: 2, 4: 200}})
	if untried := ratings.Information(0, 2); untried <= ratings.Information(0, 1) || untried <= ratings.Information(0, 3) {
		t.Errorf("an even, untried pairing is worth only %g; want more than the other pairings", untried)
	}
}

func TestAnyResultsFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		players := rapid.IntRange(1, 12).Draw(t, "players")
		var matches []Match
		for first := range players {
			for second := range first {
				if rapid.IntRange(0, 2).Draw(t, "met") == 0 {
					m := Match{First: first, Second: second}
					for range 2 {
						m.Results[rapid.IntRange(0, 4).Draw(t, "bin")] += rapid.SampledFrom([]int{0, 0, 1, 5, 100_000}).Draw(t, "pairs")
					}
					matches = append(matches, m)
				}
			}
		}
		ratings, err := Fit(players, matches)
		if err != nil {
			t.Fatal(err)
		}
		for player := 1; player < players; player++ {
			if got := ratings.Lead(player, 0); !finite(got.Elo, got.Low, got.High) || got.Margin() <= 0 {
				t.Fatalf("player %d: %#v, want a finite rating with a margin", player, got)
			}
		}
	})
}
