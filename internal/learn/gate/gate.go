// Package gate judges a candidate against the champion.
//
// A candidate passes unless it is worse. Gate games are played like self-play and
// become training data, so the gate costs a run little more than its delay.
package gate

import (
	"sync"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/match/rating"
	"chuhe/nn"
)

// errorRate is the chance that the sequential test errs on a candidate at its margin.
const errorRate = 0.05

// positionsPerPair spreads a gate over about half of a generation.
const positionsPerPair = 500

// gateStream keeps the gate's random streams distinct from self-play's.
const gateStream = 1 << 61

// GenerationLength returns how many more positions to learn from before the next candidate, in a run that has played some
// and inherited others. An experienced network improves slowly, so its generations are long from the start, up to what the longest gate needs.
func GenerationLength(c configs.Gate, inherited, played int64) int64 {
	length := func(positions int64) int64 {
		return int64(c.GenerationBase) + int64(c.GenerationShare*float64(positions))
	}
	return min(length(inherited+played), max(length(played), int64(c.MaxPairs)*positionsPerPair))
}

// A Verdict is the end of a trial.
type Verdict struct {
	Promoted bool
	// The candidate's results.
	Wins, Draws, Losses int
	Pairs               rating.Pentanomial
}

// A Trial is one candidate's match. It hands out pairs of games to any number
// of threads, and is safe for concurrent use.
type Trial struct {
	Candidate *nn.Network
	setup     selfplay.Setup
	test      rating.SPRT
	maxPairs  int

	mu      sync.Mutex
	dealt   int
	tally   Verdict
	decided bool
}

// NewTrial begins a trial against the champion of a self-play setup.
func NewTrial(c configs.Gate, candidate *nn.Network, setup selfplay.Setup) *Trial {
	setup.Challenger, setup.OpeningPlies = candidate, c.OpeningPlies
	return &Trial{
		Candidate: candidate, setup: setup,
		test:     rating.SPRT{Elo0: -c.Margin, Elo1: c.Margin, Alpha: errorRate, Beta: errorRate},
		maxPairs: min(max(int(GenerationLength(c, 0, setup.Positions)/positionsPerPair), c.MinPairs), c.MaxPairs),
	}
}

// Deal returns the next pair: one opening, with the candidate in each seat. It reports false if no more are needed.
func (t *Trial) Deal() (pair [2]selfplay.Setup, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.decided || t.dealt == t.maxPairs {
		return pair, false
	}
	deal := gateStream + uint64(t.Candidate.Generation)<<24 + uint64(t.dealt)<<2
	t.dealt++
	return Pair(t.setup, deal), true
}

// Setup returns what the trial's games have in common. Record also takes pairs that were made from it elsewhere.
func (t *Trial) Setup() selfplay.Setup { return t.setup }

// Pair returns the two games of one opening. They use the random streams from deal to deal+2.
func Pair(setup selfplay.Setup, deal uint64) (pair [2]selfplay.Setup) {
	for seat := range game.Seat(2) {
		pair[seat] = setup
		pair[seat].ChallengerSeat, pair[seat].Deal, pair[seat].Stream = seat, deal, deal+1+uint64(seat)
	}
	return pair
}

// Record counts the games of a pair, in the order dealt. The one call that decides the trial returns its verdict.
func (t *Trial) Record(games [2]*data.Game) *Verdict {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.decided {
		return nil
	}
	var points [2]float64
	for seat, g := range games {
		score := g.Result.Score(game.Seat(seat))
		points[seat] = float64(score+1) / 2
		switch score {
		case 1:
			t.tally.Wins++
		case 0:
			t.tally.Draws++
		default:
			t.tally.Losses++
		}
	}
	t.tally.Pairs.Add(points[0], points[1])
	decision := t.test.Decide(t.tally.Pairs)
	if t.decided = decision != rating.Undecided || t.tally.Pairs.Pairs() == t.maxPairs; !t.decided {
		return nil
	}
	t.tally.Promoted = decision == rating.AcceptH1 || decision == rating.Undecided && t.tally.Wins >= t.tally.Losses
	return &t.tally
}
