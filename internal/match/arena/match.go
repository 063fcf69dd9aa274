// Package arena plays matches between networks, outside engines and the random
// player, in the manner of fastchess: each opening twice with seats swapped,
// several games at a time, and a loss for any engine that misbehaves.
// docs/matches.md is its manual.
package arena

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"chuhe/game"
	"chuhe/internal/match/rating"
	"chuhe/internal/play/opening"
)

// NoOpening is the OpeningPlies of games that begin at the usual start.
const NoOpening = -1

// A Match says what to play. A pair's opening, deal and random numbers depend
// only on Seed and the pair's number, so a match can be resumed.
type Match struct {
	Game    game.Game
	Players [2]*Player
	Seed    uint64
	// Book is played in order, and again once it runs out. If it is empty, openings
	// are generated, of OpeningPlies each or the game's default for 0, or none for NoOpening.
	Book         []opening.Opening
	OpeningPlies int
	Adjudication Adjudication
	// SPRT, if not nil, stops Play once it is decided.
	SPRT *rating.SPRT
	// Threads is how many the games may keep busy, or 0 for one a core.
	Threads int
	// Pairing numbers the match among those of a tournament.
	Pairing int
}

// Play adds to tally those of the match's first games that it lacks. It calls
// finished, if that is not nil, after adding each one, and never twice at a time.
// If ctx ends, it drops the games in progress and returns ctx's error.
func (m *Match) Play(ctx context.Context, games int, tally *Tally, finished func(*Played) error) error {
	s := &schedule{end: games, tally: tally, sprt: m.SPRT, finished: finished}
	if s.decided() {
		return nil
	}
	workers, ctx := errgroup.WithContext(ctx)
	for range min(m.Concurrency(), games) {
		workers.Go(func() error { return m.runWorker(ctx, s.games, s.submit) })
	}
	if err := workers.Wait(); !errors.Is(err, errDecided) {
		return err
	}
	return nil
}

// PlayGames plays the games of these numbers, one after another, and calls finished with each.
func (m *Match) PlayGames(ctx context.Context, indices []int, finished func(*Played) error) error {
	return m.runWorker(ctx, slices.Values(indices), finished)
}

// Concurrency returns how many games are played at a time.
func (m *Match) Concurrency() int {
	perGame := max(m.Players[0].Spec.Threads, m.Players[1].Spec.Threads, 1)
	return max(cmp.Or(m.Threads, runtime.GOMAXPROCS(0))/perGame, 1)
}

var errDecided = errors.New("the SPRT is decided")

// runWorker plays one game after another with the same two agents.
func (m *Match) runWorker(ctx context.Context, games iter.Seq[int], finished func(*Played) error) error {
	var agents [2]agent
	for i, player := range m.Players {
		var err error
		if agents[i], err = player.newAgent(); err != nil {
			return fmt.Errorf("%s: %w", player.Spec.Name, err)
		}
		defer agents[i].Release(false)
	}
	lastEnd := time.Now()
	for index := range games {
		r, err := m.newReferee(index, agents)
		if err != nil {
			return err
		}
		if err := r.run(ctx); err != nil {
			return err
		}
		now := time.Now()
		r.played.Wall, r.played.Date, lastEnd = now.Sub(lastEnd), now.Format("2006.01.02"), now
		if err := finished(&r.played); err != nil {
			return err
		}
	}
	return nil
}

func (m *Match) newReferee(index int, agents [2]agent) (*referee, error) {
	pair := index / 2
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, m.Seed, pair))))
	adjudicator, err := m.Adjudication.newAdjudicator(m.Game)
	if err != nil {
		return nil, err
	}
	r := &referee{played: Played{Index: index, Pairing: m.Pairing}, deal: random.Uint64(), adjudicator: adjudicator}
	for seat := range game.Chance {
		player := r.played.PlayerAt(seat)
		spec := &m.Players[player].Spec
		r.seats[seat] = seated{agents[player], spec, random.Uint64() + uint64(player), spec.limits().Own}
	}
	if len(m.Book) > 0 {
		r.played.Opening = m.Book[pair%len(m.Book)]
	} else {
		r.played.Opening = opening.Generate(m.Game, m.openingPlies(), random, r.deal)
	}
	r.state, err = r.played.Opening.Start(m.Game)
	return r, err
}

// A schedule deals out games to the workers and collects their results.
type schedule struct {
	mu        sync.Mutex
	next, end int
	tally     *Tally
	sprt      *rating.SPRT
	finished  func(*Played) error
	// closed is why no more results are taken.
	closed error
}

func (s *schedule) games(yield func(int) bool) {
	for index, ok := s.take(); ok && yield(index); {
		index, ok = s.take()
	}
}

func (s *schedule) take() (index int, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.tally.Has(s.next) {
		s.next++
	}
	s.next++
	return s.next - 1, s.next <= s.end
}

func (s *schedule) submit(p *Played) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed != nil {
		return s.closed
	}
	s.tally.Add(p)
	if s.finished != nil {
		s.closed = s.finished(p)
	}
	if s.closed == nil && s.decided() {
		s.closed = errDecided
	}
	return s.closed
}

// decided is also true once nearly all the pairs are repeats, since the test would then never end.
func (s *schedule) decided() bool {
	const hopelessRepeats = 10
	distinct := s.tally.DistinctPairs
	return s.sprt != nil && (s.sprt.Decide(distinct) != rating.Undecided || s.tally.Pairs.Pairs() > hopelessRepeats*distinct.Pairs())
}

// openingPlies returns the length of generated openings. Where pieces are dealt,
// the deal makes games differ, and by default no move is forced.
func (m *Match) openingPlies() int {
	if _, dealt := m.Game.Start().(game.ChanceState); dealt || m.OpeningPlies != 0 {
		return max(m.OpeningPlies, 0)
	}
	return opening.DefaultPlies
}
