package ladder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc64"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"chuhe/internal/match/rating/ratingtest"
)

// testQuota is the command's default, in pairs.
const testQuota = 60

// A league is a field of simulated players of known strength.
type league struct {
	field
	truth map[string]float64
	seed  uint64
	saved results
}

func newLeague(seed uint64) *league {
	return &league{field: field{[]*entrant{{key: randomKey}}, results{}}, truth: map[string]float64{}, seed: seed}
}

func (l *league) enter(r *run, key string, elo float64) *entrant {
	e := &entrant{key: key, name: key, run: r}
	l.entrants, l.truth[key] = append(l.entrants, e), elo
	return e
}

// enterRun adds generations that gain fast at first, and approach top.
func (l *league) enterRun(name string, generations int, top float64) *run {
	r := new(run)
	for i := range generations {
		l.enter(r, fmt.Sprint(name, i), top-(top-300)*math.Exp(-5*float64(i)/float64(generations)))
	}
	return r
}

func (l *league) play(ctx context.Context, round []miniMatch, enter func(pairing, record) error) error {
	for _, b := range round {
		if err := cmp.Or(ctx.Err(), enter(b.pairing(), l.outcome(b))); err != nil {
			return err
		}
	}
	return nil
}

func (l *league) outcome(b miniMatch) record {
	stream := crc64.Checksum(fmt.Append(nil, b.pairing(), b.played), crc64.MakeTable(crc64.ISO))
	lead := l.truth[b.first.key] - l.truth[b.second.key]
	return record{Pairs: ratingtest.Style{Draws: 0.3, Bias: 0.5}.Play(rand.New(rand.NewPCG(l.seed, stream)), lead, miniMatchPairs)}
}

func (l *league) contest() *contest {
	save := func(r results) error { l.saved = maps.Clone(r); return nil }
	return &contest{field: &l.field, quota: testQuota, play: l.play, save: save}
}

// finish plays what the league lacks, and returns the standings and the games that it took.
func (l *league) finish(t *testing.T) (standings, int) {
	t.Helper()
	c := l.contest()
	s, err := c.run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s, c.games
}

func TestLadderRecoversKnownRatings(t *testing.T) {
	const trials, generations = 300, 12
	var hits, topErrors []float64
	for seed := range uint64(trials) {
		l := newLeague(seed)
		l.enterRun("a", generations, 1600)
		s, _ := l.finish(t)
		for _, e := range l.entrants[1:] {
			got, hit := s.lead(e, l.entrants[0]), 0.0
			if got.Low <= l.truth[e.key] && l.truth[e.key] <= got.High {
				hit = 100
			}
			hits = append(hits, hit)
		}
		top := l.entrants[generations]
		topErrors = append(topErrors, s.lead(top, l.entrants[0]).Elo-l.truth[top.key])
	}
	coverage := stat.Mean(hits, nil)
	bias, deviation := stat.MeanStdDev(topErrors, nil)
	t.Logf("%.1f%% covered; the strongest has bias %+.1f and deviation %.0f", coverage, bias, deviation)
	if coverage < 93 || coverage > 97 || math.Abs(bias) > deviation/3 {
		t.Error("the coverage should be 93% to 97%, and the bias small beside the deviation")
	}
}

func TestAFullRunTakesFewGamesAndCloseOnes(t *testing.T) {
	l := newLeague(1)
	l.enterRun("a", 32, 2500)
	_, games := l.finish(t)
	lopsided := 0
	for p, played := range l.results {
		if math.Abs(l.truth[p.First]-l.truth[p.Second]) > 500 {
			lopsided += 2 * played.Pairs.Pairs()
		}
	}
	t.Logf("%d games, %d of them across more than 500 Elo", games, lopsided)
	if least := len(l.entrants) * testQuota; games < least || games > least*6/5 || lopsided > games/10 {
		t.Errorf("want little more than %d games, and under a tenth lopsided", least)
	}
}

func TestOnlyWhatIsNewIsPlayed(t *testing.T) {
	l := newLeague(2)
	r := l.enterRun("a", 10, 1200)
	l.finish(t)
	if _, games := l.finish(t); games != 0 {
		t.Errorf("a second ladder played %d games, want 0", games)
	}
	// The run goes on, and deletes a generation.
	l.entrants = slices.Delete(l.entrants, 5, 6)
	newest := l.enter(r, "newest", 1300)
	s, games := l.finish(t)
	if got := s.lead(newest, l.entrants[0]); games != 2*testQuota || math.Abs(got.Elo-1300) > got.Margin() {
		t.Errorf("%d games rated the newest at %v, want %d games and about 1300", games, got, 2*testQuota)
	}
}

func TestRunsRatedApartMeetWhenRatedTogether(t *testing.T) {
	a, b := newLeague(3), newLeague(4)
	a.enterRun("a", 10, 1500)
	b.enterRun("b", 10, 1600)
	a.finish(t)
	b.finish(t)
	a.entrants = append(a.entrants, b.entrants[1:]...)
	maps.Copy(a.truth, b.truth)
	a.results.merge(b.results)
	s, _ := a.finish(t)
	if lead := s.lead(b.entrants[10], a.entrants[10]); lead.Margin() > 80 || math.Abs(lead.Elo-100) > lead.Margin() {
		t.Errorf("the better run leads by %v, want 100", lead)
	}
}

func TestACopiedRunNeedsNoGames(t *testing.T) {
	l := newLeague(5)
	l.enterRun("a", 5, 900)
	l.finish(t)
	l.enterRun("a", 5, 900)
	if s, games := l.finish(t); games != 0 || s.lead(l.entrants[5], l.entrants[10]).Elo != 0 {
		t.Errorf("it took %d games, want 0, and one rating for the shared network", games)
	}
}

func TestAnEnginePlaysOnlyItsQuota(t *testing.T) {
	l := newLeague(6)
	l.enterRun("a", 10, 1500)
	engine := l.enter(nil, "engine", 1400)
	s, _ := l.finish(t)
	pairs, _ := l.results.totals(engine.key)
	if got := s.lead(engine, l.entrants[0]); pairs != testQuota || math.Abs(got.Elo-1400) > got.Margin() {
		t.Errorf("%d pairs rated it at %v, want %d pairs and about 1400", pairs, got, testQuota)
	}
}

func TestResultsAreSavedHoweverAContestStops(t *testing.T) {
	for _, failure := range []error{nil, errors.New("the engine is gone")} {
		l := newLeague(8)
		l.enterRun("a", 8, 1000)
		ctx, interrupt := context.WithCancel(t.Context())
		c := l.contest()
		c.play = func(ctx context.Context, round []miniMatch, enter func(pairing, record) error) error {
			for _, b := range round {
				if c.games == 20 {
					if failure == nil {
						interrupt()
					}
					return cmp.Or(failure, ctx.Err())
				}
				if err := enter(b.pairing(), l.outcome(b)); err != nil {
					return err
				}
			}
			return nil
		}
		_, err := c.run(ctx)
		interrupt()
		if !errors.Is(err, failure) || c.games != 20 || !maps.Equal(l.saved, l.results) {
			t.Errorf("got %v after %d games, and saved %v; want %v after 20, and %v", err, c.games, l.saved, failure, l.results)
		}
		if l.finish(t); l.totalNeeded(testQuota) > 0 {
			t.Error("the next ladder did not finish the work")
		}
	}
}
