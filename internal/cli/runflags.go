package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"

	"chuhe/configs"
	"chuhe/game/all"
	"chuhe/internal/rundir"
)

const maxThreads = 1024

// threadCount reads a --threads flag.
func threadCount(flag int) (int, error) {
	if flag < 0 || flag > maxThreads {
		return 0, usagef("--threads is %d, outside 1 to %d", flag, maxThreads)
	}
	return cmp.Or(flag, runtime.GOMAXPROCS(0)), nil
}

// configFlags choose settings.
type configFlags struct {
	Game   string   `placeholder:"G" help:"xiangqi (default), banqi, banqi-simple or jieqi."`
	Config string   `placeholder:"NAME|FILE" help:"A preset (default, smoke, long) or a TOML file."`
	Set    []string `placeholder:"KEY=VALUE" sep:"none" help:"Change one setting, such as train.rate=0.001. May be repeated."`
	Rules  string   `placeholder:"R" help:"Repetition rules: asian (default) or check-only."`
}

// preset returns the settings before any single one is changed. They are for
// the game that the flags name, or else for the one implied, if that is not "".
func (f configFlags) preset(implied string) (configs.Config, error) {
	named, _ := f.apply(configs.Config{})
	return configs.LoadFor(cmp.Or(named.Game, implied), cmp.Or(f.Config, "default"))
}

// apply makes the single changes.
func (f configFlags) apply(c configs.Config) (configs.Config, error) {
	c.Game, c.Rules.Repetition = cmp.Or(f.Game, c.Game), cmp.Or(f.Rules, c.Rules.Repetition)
	for _, assignment := range f.Set {
		if err := c.Set(assignment); err != nil {
			return c, usagef("--set: %w", err)
		}
	}
	if err := c.Validate(); err != nil {
		return c, usageError{err}
	}
	return c, nil
}

// folderFlags name a run folder, and say how to begin it or what to change in it.
type folderFlags struct {
	Dir string `placeholder:"D" help:"The run folder (default: runs/GAME)."`
	configFlags

	// These are set by the commands that have them.
	seed      int64 // must be the run's
	firstSeed int64 // matters only to a new folder
	init      string
	fallback  *configs.Config // stands in for --config in a new folder
}

func defaultDir(game string) string { return filepath.Join("runs", cmp.Or(game, all.Default)) }

// seedling returns what the flags ask a new run to be.
func (f folderFlags) seedling() (s rundir.Seedling, err error) {
	var implied string
	if f.init != "" {
		if s.Network, err = rundir.LoadNetwork(f.init); err != nil {
			return s, err
		}
		implied = s.Network.Game
	} else if f.fallback != nil {
		implied = f.fallback.Game
	}
	if s.Config, err = f.preset(implied); err != nil {
		return s, err
	}
	if f.Config == "" && f.fallback != nil {
		s.Config.Game, s.Config.Rules = f.fallback.Game, f.fallback.Rules
	}
	if f.init != "" {
		s.Config.Game, s.Config.Network, s.Origin = s.Network.Game, s.Network.Shape, "the network "+f.init
	}
	if s.Config, err = f.apply(s.Config); err != nil {
		return s, err
	}
	if s.Network != nil {
		if err := (&rundir.Dir{Config: s.Config}).Fits(s.Network); err != nil {
			return s, fmt.Errorf("the settings do not fit %s: %w", f.init, err)
		}
	}
	s.Config.Seed = cmp.Or(f.seed, f.firstSeed, s.Config.Seed)
	return s, nil
}

// open opens the folder, creating it if need be, and returns the settings that it is to have now.
func (f folderFlags) open(env *environment) (dir *rundir.Dir, next configs.Config, err error) {
	path := f.Dir
	if path == "" {
		s, err := f.seedling()
		if err != nil {
			return nil, next, err
		}
		path = defaultDir(s.Config.Game)
	}
	dir, created, err := rundir.OpenOrCreate(path, f.seedling)
	if err != nil {
		return nil, next, err
	}
	if created {
		return dir, dir.Config, nil
	}
	// Another game is refused by its name, and not for the stored rules that it lacks.
	if next, err = f.apply(dir.Config); err != nil && next.Game == dir.Config.Game {
		return nil, next, err
	}
	next.Seed = cmp.Or(f.seed, next.Seed)
	if err := dir.CheckChanges(next); err != nil {
		return nil, next, err
	}
	return dir, next, f.explainIgnored(env, dir, next)
}

// explainIgnored says what a begun run does not take from --config and --init,
// and refuses a config that its network does not fit.
func (f folderFlags) explainIgnored(env *environment, dir *rundir.Dir, next configs.Config) error {
	if f.init != "" {
		env.logf("%s has begun already, so --init is not used.", dir.Path)
	}
	if f.Config == "" {
		return nil
	}
	asked, err := f.preset(next.Game)
	if err != nil {
		return err
	}
	if f.init != "" {
		asked.Game, asked.Network = next.Game, next.Network
	}
	if asked, err = f.apply(asked); err != nil {
		return err
	}
	asked.Seed = cmp.Or(f.seed, asked.Seed, next.Seed)
	asked.Rules.NoCaptureLimit = cmp.Or(asked.Rules.NoCaptureLimit, next.Rules.NoCaptureLimit)
	asked.Rules.RepetitionLimit = cmp.Or(asked.Rules.RepetitionLimit, next.Rules.RepetitionLimit)
	if err := dir.CheckChanges(asked); err != nil {
		return fmt.Errorf("config %s does not fit the stored run: %w", f.Config, err)
	}
	for _, c := range next.Changes(asked) {
		env.logf("The stored %s = %s holds, not %s's %s. Use --set to change it.", c.Key, c.From, f.Config, c.To)
	}
	return nil
}

// own opens and locks the folder, and stores any change to its settings.
func (f folderFlags) own(env *environment) (*rundir.Owner, error) {
	dir, next, err := f.open(env)
	if err != nil {
		return nil, err
	}
	owner, err := rundir.Own(dir.Path)
	if err != nil {
		return nil, err
	}
	changes, err := owner.Reconfigure(next)
	if err != nil {
		owner.Close()
		return nil, err
	}
	for _, c := range changes {
		env.logf("Changed %s from %s to %s.", c.Key, c.From, c.To)
	}
	return owner, nil
}
