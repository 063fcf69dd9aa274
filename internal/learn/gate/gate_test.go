package gate

import (
	"testing"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/selfplay"
	"chuhe/nn"
)

func newTestTrial(generation, minPairs, maxPairs int, positions int64) *Trial {
	config := configs.Default()
	config.Gate.MinPairs, config.Gate.MaxPairs = minPairs, maxPairs
	return NewTrial(config.Gate, &nn.Network{Generation: generation}, selfplay.Setup{Champion: new(nn.Network), Positions: positions})
}

// pairOf returns games with the candidate's results in each seat: W, D or L.
func pairOf(results string) (games [2]*data.Game) {
	for seat := range game.Seat(2) {
		result := map[byte]game.Result{'W': game.WinFor(seat), 'D': game.Draw, 'L': game.WinFor(seat.Other())}[results[seat]]
		games[seat] = &data.Game{Result: result}
	}
	return games
}

func TestAnUndecidedTrialNeedsHalfThePoints(t *testing.T) {
	for _, c := range []struct {
		first, second       string
		promoted            bool
		wins, draws, losses int
	}{
		{"WD", "LW", true, 2, 1, 1},
		{"WL", "DD", true, 1, 2, 1},
		{"DD", "DD", true, 0, 4, 0},
		{"WL", "DL", false, 1, 1, 2},
	} {
		trial := newTestTrial(1, 2, 2, 0)
		if v := trial.Record(pairOf(c.first)); v != nil {
			t.Fatalf("%s: got %+v, want no verdict after one pair of two", c.first, v)
		}
		v := trial.Record(pairOf(c.second))
		if v == nil || v.Promoted != c.promoted || v.Wins != c.wins || v.Draws != c.draws || v.Losses != c.losses {
			t.Errorf("got %+v, want %+v", v, c)
		}
	}
}

func TestAClearCaseEndsEarlyAndOnce(t *testing.T) {
	for results, promoted := range map[string]bool{"WW": true, "LL": false} {
		trial := newTestTrial(1, 200, 200, 0)
		var v *Verdict
		for i := 0; i < 50 && v == nil; i++ {
			v = trial.Record(pairOf(results))
		}
		if v == nil || v.Promoted != promoted {
			t.Fatalf("%s: got %+v, want promoted = %v within 50 pairs", results, v, promoted)
		}
		decided := *v
		if late := trial.Record(pairOf("WL")); late != nil || *v != decided {
			t.Errorf("%s: a late pair gave %+v and left %+v, want nil and %+v", results, late, *v, decided)
		}
		if _, ok := trial.Deal(); ok {
			t.Errorf("%s: a decided trial dealt a pair, want none", results)
		}
	}
}

func TestPairsGrowWithTheRunAndHaveTheirOwnStreams(t *testing.T) {
	used, generation := map[uint64]bool{}, 0
	for positions, want := range map[int64]int{0: 16, 1_000_000: 38, 1_000_000_000: 256} {
		generation++
		trial, dealt := newTestTrial(generation, 16, 256, positions), 0
		for pair, ok := trial.Deal(); ok; pair, ok = trial.Deal() {
			dealt++
			if pair[0].Deal != pair[1].Deal || pair[0].ChallengerSeat != game.First || pair[1].ChallengerSeat != game.Second || pair[0].Challenger != trial.Candidate {
				t.Fatalf("got %+v, want one opening with the candidate in each seat", pair)
			}
			for _, stream := range []uint64{pair[0].Deal, pair[0].Stream, pair[1].Stream} {
				if used[stream] {
					t.Fatalf("stream %#x is used twice, want each once", stream)
				}
				used[stream] = true
			}
		}
		if dealt != want {
			t.Errorf("after %d positions: %d pairs were dealt, want %d", positions, dealt, want)
		}
	}
}
