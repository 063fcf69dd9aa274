// Package mcts is Monte Carlo tree search over a [game.State].
//
// [Tree.Search] is for play: PUCT (Rosin, 2011; Silver et al., 2018) with proven
// wins and losses (Winands et al., 2008), on any number of threads. [Tree.Improve]
// is for self-play: the Gumbel root of Danihelka et al. (2022), which gives a better
// policy than the network's even from a few simulations. Neither allocates per
// simulation.
package mcts

import (
	"fmt"
	"slices"
	"strings"

	"chuhe/game"
	"chuhe/internal/numeric/tunable"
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
	Exploration float32 `toml:"exploration" tune:"exploration=0.8 0.01..100 0.15"`
	// FirstPlay lowers the value assumed for an untried move, below its parent's,
	// by this much times the square root of the tried moves' total prior.
	FirstPlay float32 `toml:"first_play" tune:"first_play=0.15 -2..2 0.08"`
	// Temperature divides the network's logits; above 1 it flattens the priors.
	Temperature float32 `toml:"temperature" tune:"temperature=1.85 0.05..20 0.15"`
	// MateSearch is how many moves a search for mate by checks may play, for each visit to a position.
	MateSearch float32 `toml:"mate_search" tune:"mate_search=1 0..100 0.4"`
}

// PlayParams returns the settings for strongest play.
func PlayParams() Params { return tunable.Defaults[Params]() }

// Set changes one field by its name in a config, such as "first_play".
func (p *Params) Set(name string, value float64) error {
	var names []string
	for _, c := range tunable.List(p) {
		if c.Name == name {
			return c.Set(value)
		}
		names = append(names, c.Name)
	}
	slices.Sort(names)
	return fmt.Errorf("search setting %q is unknown: use %s", name, strings.Join(names, ", "))
}

// Validate names the first field that is out of range.
func (p Params) Validate() error {
	for _, c := range tunable.List(&p) {
		if err := c.Set(c.Value()); err != nil {
			return err
		}
	}
	return nil
}
