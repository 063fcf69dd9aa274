package external

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chuhe/internal/play/protocol"
	"chuhe/internal/store/rundir"
)

const evalFile = "EvalFile"

// NamedFiles lists the files that an engine is pointed to: its program, and those among its arguments and its options' values.
func NamedFiles(command, dir string, options []Option) (files []string) {
	argv, err := resolveCommand(command, dir)
	if err != nil {
		return nil
	}
	names := slices.Clone(argv)
	for _, argument := range argv[1:] {
		if _, value, isSetting := strings.Cut(argument, "="); isSetting {
			names = append(names, value)
		}
	}
	for _, option := range options {
		// Fairy-Stockfish takes several networks in one EvalFile.
		names = append(append(names, option.Value), filepath.SplitList(option.Value)...)
	}
	for _, name := range names {
		// Engines look in the working folder and beside their program.
		for _, path := range []string{within(dir, name), filepath.Join(filepath.Dir(argv[0]), name), networkOfRun(within(dir, name))} {
			if info, err := os.Stat(path); name != "" && err == nil && info.Mode().IsRegular() && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return files
}

// networkOfRun returns the file that Chuhe's own engine reads when it is given RUN or RUN,gen=N.
func networkOfRun(name string) string {
	folder, generation := rundir.SplitName(name)
	if generation >= 0 {
		return (&rundir.Dir{Path: folder}).NetworkPath(generation)
	}
	return (&rundir.Dir{Path: folder}).ChampionPath()
}

// watchFiles notes how the files stand that an engine is pointed to. The function returned lists those that it has
// left as they were, and those that its options name by default. A file that it writes, such as a log, is no part of it.
func (e *Engine) watchFiles() (read func() []string) {
	c := e.config
	before := map[string]fs.FileInfo{}
	for _, path := range NamedFiles(c.Command, c.Dir, c.Options) {
		before[path], _ = os.Stat(path)
	}
	return func() []string {
		named := NamedFiles(c.Command, c.Dir, c.Options)
		unset := slices.DeleteFunc(slices.Clone(e.defaults), func(d Option) bool {
			return strings.Contains(strings.ToLower(d.Name), "log") ||
				slices.ContainsFunc(c.Options, func(o Option) bool { return strings.EqualFold(o.Name, d.Name) })
		})
		return slices.DeleteFunc(NamedFiles(c.Command, c.Dir, slices.Concat(c.Options, unset)), func(path string) bool {
			was := before[path]
			now, err := os.Stat(path)
			return slices.Contains(named, path) && (err != nil || was == nil || was.Size() != now.Size() || !was.ModTime().Equal(now.ModTime()))
		})
	}
}

// checkEvalFile refuses a network that the engine would pass over in silence, to play with another evaluation.
func (e *Engine) checkEvalFile(offered bool) error {
	name := e.config.Game.Name()
	fits := func(path string) bool { return strings.HasPrefix(filepath.Base(path), name) }
	for _, option := range e.config.Options {
		switch {
		case !strings.EqualFold(option.Name, evalFile):
		case !offered && e.config.Dialect != protocol.UCCI: // a UCCI engine need not declare all that it takes
			return fmt.Errorf("it would play without %s, since it has no option %s: use a build that can load networks", option.Value, evalFile)
		case strings.HasPrefix(e.Name, "Fairy-Stockfish") && !slices.ContainsFunc(filepath.SplitList(option.Value), fits):
			return fmt.Errorf("it would play without %s, since the name of a network must begin with %q: rename the file", option.Value, name)
		}
	}
	return nil
}
