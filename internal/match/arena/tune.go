package arena

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"chuhe/internal/match/spsa"
	"chuhe/internal/numeric/tunable"
	"chuhe/internal/play/search"
)

// Tuning returns a tuning of the first player's search, whose trials are played as m's games are.
// It tunes the named constants, or if there are none, all that have a step.
func (m *Match) Tuning(names []string) (spsa.Tuning, error) {
	player := m.Players[0]
	if player.Spec.Network == "" {
		return spsa.Tuning{}, player.Spec.blame(errors.New("only a network's search can be tuned"))
	}
	settings := player.search.Settings
	constants, err := tunedConstants(&settings, names)
	play := func(ctx context.Context, seed uint64, values [2][]float64) (int, error) {
		pair, tally := *m, new(Tally)
		pair.Seed, pair.Threads = seed, 1
		for i := range pair.Players {
			variant := *player
			own, _ := tunedConstants(&variant.search.Settings, names)
			for k, c := range own {
				if err := c.Set(values[i][k]); err != nil {
					return 0, err
				}
			}
			variant.newAgent = variant.newNetworkAgent
			pair.Players[i] = &variant
		}
		err := pair.Play(ctx, 2, tally, nil)
		return tally.Games[2] - tally.Games[0], err
	}
	return spsa.Tuning{Constants: constants, Seed: m.Seed, Workers: m.Concurrency(), Play: play}, err
}

func tunedConstants(s *search.Settings, names []string) (tuned []tunable.Constant, err error) {
	var known []string
	for _, c := range s.Constants() {
		if c.Step == 0 {
			continue
		}
		if known = append(known, c.Name); len(names) == 0 || slices.Contains(names, c.Name) {
			tuned = append(tuned, c)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s has no constant %q to tune: use %s", s.Search(), name, strings.Join(known, ", "))
		}
	}
	return tuned, nil
}
