// Package cli is the command line: flags, progress and printing, one file a
// command. The work itself is done by the packages that it calls.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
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

var commands []entry

// Main runs chuhe and exits. With a stage's name, the program is that one command.
func Main(stage string) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C kills the process in the usual way.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(&environment{ctx, os.Stdin, os.Stdout, os.Stderr}, stage, os.Args[1:]))
}

// helpShown unwinds the parser, which expects not to return from printing help.
type helpShown struct{}

func execute(env *environment, stage string, args []string) (status int) {
	defer func() {
		if r := recover(); r != nil && r != (helpShown{}) {
			panic(r)
		}
	}()
	if stage == "" && len(args) == 0 {
		if env.typedAt() {
			env.printf("%s", advice)
			return exitDone
		}
		// GUIs start an engine with no arguments.
		args = []string{"engine"}
	}
	parser := newParser(env, stage)
	parsed, err := parser.Parse(args)
	if err != nil {
		err = usageError{err}
	} else {
		err = parsed.Run(env)
	}
	var usage usageError
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &usage):
		env.logf("%[1]s: %[2]v\nRun with --help to see how it is used.", parser.Model.Name, err)
		return exitUsage
	}
	env.logf("%s: %v", parser.Model.Name, err)
	return exitFailed
}

const overview = `Chuhe trains a xiangqi network from nothing by self-play.

Examples:

    chuhe run --time 3m
    chuhe status
    chuhe arena runs/xiangqi random --games 100
    chuhe engine --net runs/xiangqi`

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
