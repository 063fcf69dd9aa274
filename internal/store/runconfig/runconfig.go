// Package runconfig decides a run's settings. For a new run, each of these
// overrides the one before: the defaults and the game's preset, a named config,
// a first network's game and shape, and single changes. A run that has begun
// keeps its stored settings, and takes only the single changes.
package runconfig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"chuhe/configs"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

// A Request is what a user asks of a run. A zero field asks nothing.
type Request struct {
	// Config names a preset or a file, and Init the network that a new run begins with.
	Config, Init string
	// Game, Repetition and the "key=value" assignments in Set are the single changes.
	Game, Repetition string
	Set              []string
	// Seed must be the run's. NewSeed matters only to a new run.
	Seed, NewSeed int64
	// Fallback gives a new run its game and rules where there is no Config.
	Fallback *configs.Config
	// Rival names a run whose champion a new run's candidates must beat, though they do not begin from it.
	Rival string
	// Admit, unless it is nil, may refuse the settings before anything is stored.
	Admit func(configs.Config) error
}

// An InvalidError is a single change that is malformed or out of range.
type InvalidError struct{ error }

// load returns the settings before the single changes. They are for the game
// that the request names, or else for the one implied, if that is not "".
func (r Request) load(impliedGame string) (configs.Config, error) {
	named, _ := r.apply(configs.Config{})
	return configs.LoadFor(cmp.Or(named.Game, impliedGame), cmp.Or(r.Config, "default"))
}

// apply makes the single changes.
func (r Request) apply(c configs.Config) (configs.Config, error) {
	c.Game, c.Rules.Repetition = cmp.Or(r.Game, c.Game), cmp.Or(r.Repetition, c.Rules.Repetition)
	for _, assignment := range r.Set {
		if err := c.Set(assignment); err != nil {
			return c, InvalidError{fmt.Errorf("--set: %w", err)}
		}
	}
	if err := c.Validate(); err != nil {
		return c, InvalidError{err}
	}
	return c, nil
}

func (r Request) sets(key string) bool {
	return slices.ContainsFunc(r.Set, func(assignment string) bool {
		named, _, _ := strings.Cut(assignment, "=")
		return strings.EqualFold(strings.TrimSpace(named), key)
	})
}

func (r Request) admit(c configs.Config) error {
	if r.Admit == nil {
		return nil
	}
	return r.Admit(c)
}

const firstNetworkPrefix = "the network "

// IsFirstNetwork reports whether one of a run's teachers is the network that it began with.
func IsFirstNetwork(teacher string) bool { return strings.HasPrefix(teacher, firstNetworkPrefix) }

// Initial returns what a new run begins with.
func (r Request) Initial() (s rundir.Initial, err error) {
	var impliedGame string
	first := cmp.Or(r.Init, r.Rival)
	if first != "" {
		if s.Network, err = rundir.LoadNetwork(first); err != nil {
			return s, err
		}
		s.Origin, s.Inherited, impliedGame = firstNetworkPrefix+first, rundir.Experience(first, s.Network), s.Network.Game
	} else if r.Fallback != nil {
		impliedGame = r.Fallback.Game
	}
	if s.Config, err = r.load(impliedGame); err != nil {
		return s, err
	}
	if r.Config == "" && r.Fallback != nil {
		s.Config.Game, s.Config.Rules = r.Fallback.Game, r.Fallback.Rules
	}
	if r.Init != "" {
		// The network keeps its shape, unless the config has one of its own.
		plain, _ := configs.LoadFor(s.Config.Game, "default")
		if s.Config.Game = s.Network.Game; s.Config.Network == plain.Network {
			s.Config.Network = s.Network.Shape
		}
	}
	if s.Config, err = r.apply(s.Config); err != nil {
		return s, err
	}
	if s.Network != nil {
		if err := r.fit(&s.Config, s.Network); err != nil {
			return s, fmt.Errorf("the settings do not fit %s: %w", first, err)
		}
	}
	s.Config.Seed = cmp.Or(r.Seed, r.NewSeed, s.Config.Seed)
	return s, r.admit(s.Config)
}

// growTo widens c's first layer as far toward hidden as its growth could have.
func growTo(c *configs.Config, hidden int) {
	c.Network.Hidden = max(c.Network.Hidden, min(hidden, c.Growth.MaxHidden))
}

// fit checks that a run can begin with a network, which it widens if the config is wider.
func (r Request) fit(c *configs.Config, n *nn.Network) error {
	if c.Game != n.Game {
		return fmt.Errorf("the game is %s, but the network's is %s", c.Game, n.Game)
	}
	if r.Init == "" {
		return nil
	}
	if c.Encoding != "" && c.Encoding != n.Encoding.Name {
		return fmt.Errorf("the encoding is %s, but the network's is %s", c.Encoding, n.Encoding.Name)
	}
	if !r.sets("network.hidden") {
		growTo(c, n.Hidden)
	}
	if asked, given := c.Network, n.Shape; asked.Max(given) != asked {
		return fmt.Errorf("they are for a network %v, and it cannot narrow from %v", asked.Describe(), given.Describe())
	}
	return nil
}

// Resume returns the settings with which a run that has begun goes on.
func (r Request) Resume(dir *rundir.Dir) (configs.Config, error) {
	next, err := r.apply(dir.Config)
	// If the game differs, CheckChanges says so, which is clearer than an error about its rules.
	if err != nil && next.Game == dir.Config.Game {
		return next, err
	}
	next.Seed = cmp.Or(r.Seed, next.Seed)
	if err := dir.CheckChanges(next); err != nil {
		return next, err
	}
	return next, r.admit(next)
}

// Adopt is Resume for a copy of the run, which also takes the settings of r.Config, as far as a run that has begun can.
func (r Request) Adopt(dir *rundir.Dir) (configs.Config, error) {
	adopted := *dir
	if r.Config != "" {
		named, err := r.load(dir.Config.Game)
		if err != nil {
			return named, err
		}
		stored := dir.Config
		named.Seed, named.Rules, named.Encoding, named.Network = stored.Seed, stored.Rules, stored.Encoding, stored.Network
		if err := dir.CheckChanges(named); err != nil {
			return named, err
		}
		adopted.Config = named
	}
	return r.Resume(&adopted)
}

// Ignored lists where r.Config differs from the settings that Resume returned.
// It refuses a config that the run's network does not fit.
func (r Request) Ignored(dir *rundir.Dir, next configs.Config) ([]configs.Change, error) {
	if r.Config == "" {
		return nil, nil
	}
	asked, err := r.load(next.Game)
	if err != nil {
		return nil, err
	}
	if r.Init != "" {
		asked.Game, asked.Network = next.Game, next.Network
	}
	if asked, err = r.apply(asked); err != nil {
		return nil, err
	}
	asked.Seed = cmp.Or(r.Seed, asked.Seed, next.Seed)
	asked.Encoding = cmp.Or(asked.Encoding, next.Encoding)
	asked.Rules.NoCaptureLimit = cmp.Or(asked.Rules.NoCaptureLimit, next.Rules.NoCaptureLimit)
	asked.Rules.RepetitionLimit = cmp.Or(asked.Rules.RepetitionLimit, next.Rules.RepetitionLimit)
	if growTo(&asked, next.Network.Hidden); asked.Network != next.Network {
		return nil, fmt.Errorf("config %s does not fit the stored run: its network is %v, not %v; --set network.hidden widens a run",
			r.Config, asked.Network.Describe(), next.Network.Describe())
	}
	if err := dir.CheckChanges(asked); err != nil {
		return nil, fmt.Errorf("config %s does not fit the stored run: %w", r.Config, err)
	}
	return next.Changes(asked), nil
}
