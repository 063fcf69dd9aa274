// Package cli is the command line: flags, progress and printing, one file a
// command. The work itself is done by the packages that it calls.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/alecthomas/kong"

	"chuhe/internal/export/standalone"
	"chuhe/internal/store/output"
	"chuhe/internal/store/runconfig"
	"chuhe/internal/store/rundir"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// An environment is what a command may touch of its process. Results go to
// stdout; progress and logs go to stderr.
type environment struct {
	ctx            context.Context // ends at Ctrl-C
	stdin          io.Reader
	stdout, stderr io.Writer
}

func (e *environment) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(e.stdout, format, args...)
}

// logf writes one line to stderr.
func (e *environment) logf(format string, args ...any) {
	_, _ = fmt.Fprintf(e.stderr, format+"\n", args...)
}

// note writes a line of text to stderr, and warn a warning.
func (e *environment) note(line string) { e.logf("%s", line) }

func (e *environment) warn(err error) { e.logf("Warning: %v.", err) }

func (e *environment) printJSON(value any) error {
	encoder := json.NewEncoder(e.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// A usageError is a mistake in the arguments.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A command is a struct of flags, tagged for kong.
type command interface {
	Run(env *environment) error
	// Help returns the details and examples that follow the summary.
	Help() string
}

type entry struct {
	name, summary string
	flags         func() command
}

var commands = []entry{
	{"analyse", "Show the best lines of a position.", func() command { return new(analyseCommand) }},
	{"arena", "Play a match between two players, or gate a run's candidate.", func() command { return new(arenaCommand) }},
	{"tournament", "Play a round robin or a gauntlet among any players.", func() command { return new(tournamentCommand) }},
	{"tune", "Tune a search's constants by playing it against itself.", func() command { return new(tuneCommand) }},
	{"bench", "Measure each stage's speed on one thread.", func() command { return new(benchCommand) }},
	{"compare", "Train several configs on an equal budget, and rate them.", func() command { return new(compareCommand) }},
	{"convert", "Write game records as PGN or JSON.", func() command { return new(convertCommand) }},
	{"engine", "Play for a GUI, over UCI, UCCI, CECP or MGTP.", func() command { return new(engineCommand) }},
	{"eval", "Show a network's inputs, value and move probabilities.", func() command { return new(evalCommand) }},
	{"export", "Write an engine, a model or a run's positions, for other programs.", func() command { return new(exportCommand) }},
	{"import", "Add game records to a run, as training data.", func() command { return new(importCommand) }},
	{"judge", "Play some moves and say how the game stands.", func() command { return new(judgeCommand) }},
	{"ladder", "Rate the generations of a run, and chart them.", func() command { return new(ladderCommand) }},
	{"perft", "Count move sequences, to test the move generator.", func() command { return new(perftCommand) }},
	{"repair", "Make a damaged run folder whole from what is left.", func() command { return new(repairCommand) }},
	{"review", "Judge every move of some games.", func() command { return new(reviewCommand) }},
	{"run", "Train a network: self-play, training and the gate together.", func() command { return new(runCommand) }},
	{"selfplay", "Add self-play games to a run, here or on another machine.", func() command { return new(selfplayCommand) }},
	{"serve", "Play, analyse and watch training in a browser.", func() command { return new(serveCommand) }},
	{"status", "Show how far a run has come.", func() command { return new(statusCommand) }},
	{"tables", "Make xiangqi's endgame tables.", func() command { return new(tablesCommand) }},
	{"train", "Train a candidate from a run folder's games.", func() command { return new(trainCommand) }},
}

// exportedStage is the stage of a program that is an exported engine.
const exportedStage = "exported engine"

// Main runs chuhe and exits. With a stage's name, the program is that one command.
func Main(stage string) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C kills the process in the usual way.
	context.AfterFunc(ctx, stop)
	if !signal.Ignored(syscall.SIGHUP) {
		// A terminal that closes may send this one twice, so it never kills.
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	if standalone.Running() {
		stage = exportedStage
	}
	os.Exit(execute(&environment{ctx, os.Stdin, os.Stdout, os.Stderr}, stage, os.Args[1:]))
}

// A checkedWriter remembers its first error, so that no command can lose its results and still succeed.
type checkedWriter struct {
	io.Writer
	failure atomic.Pointer[error]
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if err != nil {
		w.failure.CompareAndSwap(nil, &err)
	}
	return n, err
}

// helpShown unwinds the parser, which expects not to return from printing help.
type helpShown struct{}

func execute(env *environment, stage string, args []string) (status int) {
	stdout := &checkedWriter{Writer: env.stdout}
	env.stdout = stdout
	defer func() {
		if r := recover(); r != nil && r != (helpShown{}) {
			panic(r)
		}
		if err := stdout.failure.Load(); err != nil && status == exitDone {
			env.logf("%s: %v", cmp.Or(stage, "chuhe"), *err)
			status = exitFailed
		}
	}()
	if stage == "" && len(args) == 0 {
		if isTerminal(env.stdin) {
			env.printf("%s", advice)
			return exitDone
		}
		// GUIs start an engine with no arguments.
		args = []string{"engine"}
	}
	if stage == "" && args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
		if args[0] == "help" {
			args = args[1:]
		}
	}
	if stage == "" && args[0] == "analyze" {
		args = append([]string{"analyse"}, args[1:]...)
	}
	parser := newParser(env, stage)
	parsed, err := parser.Parse(args)
	if err != nil {
		err = usageError{err}
	} else {
		err = parsed.Run(env)
	}
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, new(usageError)), errors.As(err, new(runconfig.InvalidError)), errors.As(err, new(output.RefusedError)):
		env.logf("%[1]s: %[2]v\nRun with --help to see how it is used.", parser.Model.Name, err)
		return exitUsage
	}
	env.logf("%s: %v", parser.Model.Name, err)
	if damage, ok := errors.AsType[rundir.DamageError](err); ok {
		env.logf("This mends the folder from what is left, and deletes nothing: chuhe repair --dir %s", shellWord(damage.Folder))
	}
	return exitFailed
}

const overview = `Chuhe trains a xiangqi network from nothing by self-play.

Examples:

    chuhe run --time 3m
    chuhe status
    chuhe arena runs/xiangqi random --games 100
    chuhe engine --net runs/xiangqi
    chuhe help run`

// version names this build by the tag or commit that Go stamped on it.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "chuhe, of an unknown build"
	}
	return fmt.Sprintf("chuhe %s, built with %s", info.Main.Version, info.GoVersion)
}

func newParser(env *environment, stage string) *kong.Kong {
	options := []kong.Option{
		kong.Name("chuhe"), kong.Description(overview),
		kong.Writers(env.stdout, env.stderr),
		kong.Exit(func(int) { panic(helpShown{}) }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.Vars{"version": version()},
	}
	if stage == exportedStage {
		return kong.Must(new(exportedCommands), append(options, kong.Name(filepath.Base(os.Args[0])), kong.Description("An engine that was made with Chuhe."))...)
	}
	var root any = &struct {
		Version kong.VersionFlag `help:"Show which build this is."`
	}{}
	for _, c := range commands {
		switch flags := c.flags(); stage {
		case "":
			options = append(options, kong.DynamicCommand(c.name, c.summary, "", flags))
		case c.name:
			root = flags
			options = append(options, kong.Name(c.name), kong.Description(c.summary))
		}
	}
	return kong.Must(root, options...)
}
