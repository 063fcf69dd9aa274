package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"chuhe/configs"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/play/opening"
	"chuhe/internal/store/output"
	"chuhe/internal/store/runconfig"
	"chuhe/internal/store/rundir"
	"chuhe/internal/store/starts"
)

// positionFlags name a position of some game.
type positionFlags struct {
	Game string `default:"xiangqi" placeholder:"G" help:"xiangqi (default), banqi, banqi-simple or jieqi."`
	FEN  string `name:"fen" placeholder:"FEN" help:"The position (default: the start)."`
}

func (f positionFlags) state(rules game.Rules) (game.State, error) {
	g, err := all.Find(f.Game, rules)
	if err != nil {
		return nil, usageError{err}
	}
	if f.FEN == "" {
		return g.Start(), nil
	}
	return g.Parse(f.FEN)
}

const maxThreads = 1024

// threadCount reads a --threads flag.
func threadCount(flag int) (int, error) {
	if flag < 0 || flag > maxThreads {
		return 0, usagef("--threads is %d, outside 1 to %d", flag, maxThreads)
	}
	return cmp.Or(flag, runtime.GOMAXPROCS(0)), nil
}

// forceFlag belongs to every command that has a flag for an output.
type forceFlag struct {
	Force bool `help:"Let an output replace a file of another kind, unless it is an input or a run's own."`
}

// guard returns the rule for the outputs of a command that reads these files, folders and NETs.
func (f forceFlag) guard(inputs ...string) output.Guard {
	return output.Guard{Inputs: inputs, Force: f.Force}
}

// configFlags choose settings.
type configFlags struct {
	Game   string   `placeholder:"G" help:"xiangqi (default), banqi, banqi-simple or jieqi."`
	Config string   `placeholder:"NAME|FILE" help:"A preset (default, smoke) or a TOML file."`
	Set    []string `placeholder:"KEY=VALUE" sep:"none" help:"Change one setting, such as train.rate=0.001. May be repeated."`
	Rules  string   `placeholder:"R" help:"Repetition rules: asian (default) or check-only."`
}

func (f configFlags) request() runconfig.Request {
	return runconfig.Request{Config: f.Config, Game: f.Game, Repetition: f.Rules, Set: f.Set}
}

// folderFlags name a run folder, and say how to begin it or what to change in it.
type folderFlags struct {
	Dir string `placeholder:"D" help:"The run folder (default: runs/GAME)."`
	configFlags
}

func defaultDir(game string) string { return filepath.Join("runs", cmp.Or(game, all.Default)) }

// folderArgument lets a command take its run folder without --dir.
type folderArgument struct {
	Folder string `arg:"" optional:"" name:"run" help:"The run folder, in place of --dir."`
}

// into gives the flag the argument's value.
func (a folderArgument) into(dir *string) error {
	if a.Folder != "" && *dir != "" {
		return usagef("name the run folder once, with or without --dir")
	}
	*dir = cmp.Or(a.Folder, *dir)
	return nil
}

// runFolderFlags name the folder of a command that never makes one.
type runFolderFlags struct {
	folderArgument
	Dir string `placeholder:"D" help:"The run folder (default: runs/xiangqi)."`
}

func (f runFolderFlags) path() (string, error) {
	err := f.into(&f.Dir)
	return cmp.Or(f.Dir, defaultDir("")), err
}

// startsFlag names positions for games to begin from.
type startsFlag struct {
	Starts string `placeholder:"FILE" help:"Begin a share of the games (selfplay.starts_share) from these positions, in any form that arena --openings takes."`
}

// read returns nil without the flag.
func (f startsFlag) read(env *environment, config configs.Config) (*starts.List, error) {
	if f.Starts == "" {
		return nil, nil
	}
	g, err := config.NewGame()
	if err != nil {
		return nil, err
	}
	openings, err := opening.ReadBook(f.Starts, g, 0, env.warn)
	if err != nil {
		return nil, err
	}
	given := make([]starts.Start, len(openings))
	for i, o := range openings {
		given[i] = starts.Start(o)
	}
	list, err := starts.New(given, g)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Starts, err)
	}
	return list, nil
}

func (f startsFlag) teacher(list *starts.List) string {
	return fmt.Sprintf("%d starts from %s", len(list.Starts), f.Starts)
}

// path returns the folder's name, which by default is that of the game.
func (f folderFlags) path(r runconfig.Request) (string, error) {
	if f.Dir != "" {
		return f.Dir, nil
	}
	initial, err := r.Initial()
	return defaultDir(initial.Config.Game), err
}

// open opens the folder, creating it if need be, and returns the settings that it is to have now.
func (f folderFlags) open(env *environment, r runconfig.Request) (dir *rundir.Dir, next configs.Config, err error) {
	path, err := f.path(r)
	if err != nil {
		return nil, next, err
	}
	return pipeline.OpenFolder(path, r, env.note)
}

// own opens and locks the folder, and stores any change to its settings. Give release the command's error:
// a new run that fails before any work is undone, since the corrected command would resume it and keep its settings.
func (f folderFlags) own(env *environment, r runconfig.Request) (owner *rundir.Owner, release func(error), err error) {
	path, err := f.path(r)
	if err != nil {
		return nil, nil, err
	}
	_, noFolder := os.Stat(path)
	_, noRun := rundir.Open(path)
	_, next, err := pipeline.OpenFolder(path, r, env.note)
	if err == nil {
		owner, err = ownFolder(env, path, &next)
	}
	return owner, func(failure error) {
		if failure == nil || !errors.Is(noRun, rundir.ErrNoRun) {
			owner.Close()
			return
		}
		if owner.Discard(); noFolder != nil {
			_ = os.Remove(path)
		}
	}, err
}

// ownFolder locks a folder, and stores new settings unless they are nil.
func ownFolder(env *environment, path string, next *configs.Config) (*rundir.Owner, error) {
	owner, err := pipeline.OwnFolder(path, next, env.note)
	if err != nil {
		return nil, err
	}
	if os.Getenv("GOGC") == "" {
		// The heap is mostly the window, which has no pointers to scan. Collecting often is cheap, and keeps memory near its budget.
		debug.SetGCPercent(15)
	}
	return owner, nil
}
