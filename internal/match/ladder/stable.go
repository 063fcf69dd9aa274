package ladder

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"chuhe/game"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/tournament"
	"chuhe/nn"
)

// loadedWeights bounds the networks that stay in memory between their games.
const loadedWeights = 12 << 20

// A stable plays a ladder's mini-matches, and loads each generation when it is needed.
type stable struct {
	game game.Game
	conditions
	threads int

	mu sync.Mutex
	// loaded is ordered from the least to the most recently used.
	loaded []loadedPlayer
}

type loadedPlayer struct {
	*entrant
	player  *arena.Player
	weights int
}

// playerOf returns nil for a generation that is gone.
func (s *stable) playerOf(e *entrant) (*arena.Player, error) {
	if e.player != nil {
		return e.player, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	found := loadedPlayer{entrant: e}
	if i := slices.IndexFunc(s.loaded, func(l loadedPlayer) bool { return l.entrant == e }); i >= 0 {
		found = s.loaded[i]
		s.loaded = slices.Delete(s.loaded, i, i+1)
	} else {
		network, err := nn.Load(e.run.NetworkPath(e.generation))
		if e.gone = errors.Is(err, fs.ErrNotExist); e.gone {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		found.weights = len(network.Weights)
		if found.player, err = arena.NewPlayer(arena.Spec{Name: e.name, Network: e.name, Nodes: s.Nodes}, network, s.game); err != nil {
			return nil, fmt.Errorf("%s: %w", e.name, err)
		}
	}
	s.loaded = append(s.loaded, found)
	weights := 0
	for i, l := range slices.Backward(s.loaded) {
		if weights += l.weights; weights > loadedWeights {
			s.loaded = slices.Delete(s.loaded, 0, i)
			break
		}
	}
	return found.player, nil
}

func (s *stable) play(ctx context.Context, round []miniMatch, enter func(pairing, record) error) error {
	return tournament.PlayLegs(ctx, s.threads, func(yield func(tournament.Leg) bool) {
		for _, b := range round {
			if !yield(s.leg(b, enter)) {
				return
			}
		}
	})
}

// leg gives each mini-match openings of its own, since the fit takes pairs to be independent.
func (s *stable) leg(b miniMatch, enter func(pairing, record) error) (leg tournament.Leg) {
	for index := range 2 * miniMatchPairs {
		leg.Games = append(leg.Games, index)
	}
	var m *arena.Match
	leg.Match = func() (_ *arena.Match, err error) {
		seed := sha256.Sum256(fmt.Appendln(nil, s.Seed, b.first.key, b.second.key, b.played))
		m = &arena.Match{Game: s.game, Seed: binary.LittleEndian.Uint64(seed[:]), OpeningPlies: s.OpeningPlies}
		for i, e := range []*entrant{b.first, b.second} {
			if m.Players[i], err = s.playerOf(e); m.Players[i] == nil || err != nil {
				return nil, err
			}
		}
		return m, nil
	}
	var tally arena.Tally
	leg.Finished = func(p *arena.Played) error {
		if tally.Add(p); tally.Pairs.Pairs() < miniMatchPairs {
			return nil
		}
		return enter(b.pairing(), record{Pairs: tally.Pairs, Forfeits: tally.Forfeits(), ChaseLosses: [2]int{m.ChaseLosses(&tally, 0), m.ChaseLosses(&tally, 1)}})
	}
	return leg
}
