// Package mcts is Monte Carlo tree search over a [game.State].
//
// [Tree.Search] plays: PUCT (Rosin, 2011; Silver et al., 2018) with proven wins
// and losses (Winands et al., 2008), on any number of threads. [Tree.Improve]
// teaches: the Gumbel root of Danihelka et al. (2022), which gives a better
// policy than the network's even from a few simulations. Neither allocates per
// simulation.
package mcts

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"chuhe/game"
)

// An Evaluator judges a position in which a player is to move. Search asks for
// the value at its first visit and for the policy at its second, which more
// than half of all positions never get.
type Evaluator interface {
	// Value returns the mover's chance to win less its chance to lose, and its chance to draw.
	Value(s game.State) (value, draw float32)
	// Policy fills logits with one for each of the legal moves.
	Policy(s game.State, moves []game.Move, logits []float32)
}

// Params tune the choice of a move to explore.
type Params struct {
	// Exploration is PUCT's constant, for values from −1 to 1.
	Exploration float32 `toml:"exploration"`
	// FirstPlay lowers the value assumed for an untried move, below its parent's,
	// by this much times the root of the prior of the tried ones.
	FirstPlay float32 `toml:"first_play"`
	// Temperature divides the network's logits; above 1 it flattens the priors.
	Temperature float32 `toml:"temperature"`
	// MateSearch is how many moves a search for mate by checks may play, for each visit to a position.
	MateSearch float32 `toml:"mate_search"`
}

// PlayParams returns the settings for strongest play.
func PlayParams() Params {
	return Params{Exploration: 1, FirstPlay: 0.2, Temperature: 1.4, MateSearch: 1}
}

type tunable struct {
	value    *float32
	min, max float32
}

func (p *Params) tunables() map[string]tunable {
	return map[string]tunable{
		"exploration": {&p.Exploration, 0.01, 100},
		"first_play":  {&p.FirstPlay, -2, 2},
		"mate_search": {&p.MateSearch, 0, 100},
		"temperature": {&p.Temperature, 0.05, 20},
	}
}

// Set changes one field by its name in a config, such as "first_play".
func (p *Params) Set(name string, value float64) error {
	tunables := p.tunables()
	t, ok := tunables[name]
	if !ok {
		return fmt.Errorf("search setting %q is unknown: use %s", name, strings.Join(slices.Sorted(maps.Keys(tunables)), ", "))
	}
	if !(float32(value) >= t.min && float32(value) <= t.max) {
		return fmt.Errorf("%s is %v, outside %v to %v", name, float32(value), t.min, t.max)
	}
	*t.value = float32(value)
	return nil
}

// Validate names the first field that is out of range.
func (p Params) Validate() error {
	tunables := p.tunables()
	for _, name := range slices.Sorted(maps.Keys(tunables)) {
		if err := p.Set(name, float64(*tunables[name].value)); err != nil {
			return err
		}
	}
	return nil
}
