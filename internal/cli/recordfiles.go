package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chuhe/data"
	"chuhe/data/record"
)

// A recordWalk reads the games in the files, folders, shards and runs that a
// user names, and reports each flaw on stderr as it goes.
type recordWalk struct {
	env *environment
	// game takes each game that was read whole. An error from it ends the walk.
	game func(record.Game) error
	// flawed, if set, takes what was read of each other game.
	flawed func(record.Game, error) error

	games, failures int
}

// run walks the paths, of which "-" is standard input. It returns nil after
// Ctrl-C. Games that failed do not end it: see failure.
func (w *recordWalk) run(paths []string) error {
	for _, path := range paths {
		var err error
		if path == "-" {
			err = w.take(record.Read(interruptible(w.env.ctx, w.env.stdin), "standard input"), "standard input", true)
		} else {
			err = w.path(path, true)
		}
		if w.env.ctx.Err() != nil && errors.Is(err, w.env.ctx.Err()) {
			w.env.logf("Interrupted after %d games.", w.games)
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// failure returns the error with which a command must end if anything could not be read.
func (w *recordWalk) failure() error {
	if w.failures == 0 {
		return nil
	}
	return fmt.Errorf("games read: %d; games or files that failed: %d", w.games, w.failures)
}

func (w *recordWalk) fail(err error) {
	w.failures++
	w.env.logf("%v", err)
}

// recordExtensions mark the files in a folder that must hold games. Any other file may.
var recordExtensions = []string{".pgn", ".xqf", ".ubb", ".wxf"}

// path reads a file or folder that the user named, or that was found in a folder.
func (w *recordWalk) path(path string, named bool) error {
	if err := w.env.ctx.Err(); err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		w.failOn(path, err)
		return nil
	case named && info.IsDir():
		return w.folder(path)
	case !named && !info.Mode().IsRegular():
		w.env.logf("%s: skipped, as it is not a plain file", path)
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		w.failOn(path, err)
		return nil
	}
	defer file.Close()
	var source io.Reader = file
	if !info.Mode().IsRegular() {
		source = interruptible(w.env.ctx, file)
	} else if isShard(file) || filepath.Ext(path) == data.ShardSuffix {
		return w.shard(path)
	}
	return w.take(record.Read(source, path), path, named || slices.Contains(recordExtensions, strings.ToLower(filepath.Ext(path))))
}

// failOn leaves out the name of the system call, which means nothing to users.
func (w *recordWalk) failOn(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	w.fail(fmt.Errorf("%s: %w", path, err))
}

func (w *recordWalk) folder(root string) error {
	before := w.games + w.failures
	err := w.descend(root)
	if err == nil && w.games+w.failures == before {
		w.fail(fmt.Errorf("%s: the folder holds no games", root))
	}
	return err
}

// descend goes in order of name. It passes over hidden files, and follows no link to a folder.
func (w *recordWalk) descend(folder string) error {
	if isRun, err := w.runFolder(folder); isRun {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		w.failOn(folder, err)
	}
	for _, e := range entries {
		var err error
		switch path := filepath.Join(folder, e.Name()); {
		case strings.HasPrefix(e.Name(), "."):
		case e.IsDir():
			err = w.descend(path)
		default:
			err = w.path(path, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// take passes on the games of one file. Unless it must hold games, it is skipped if it does not begin like a record.
func (w *recordWalk) take(games iter.Seq2[record.Game, error], name string, mustHoldGames bool) error {
	for g, flaw := range games {
		err := w.env.ctx.Err()
		switch {
		case err != nil:
		case flaw == nil:
			w.games++
			err = w.game(g)
		case !mustHoldGames && len(g.Tags)+len(g.Moves) == 0:
			w.env.logf("%s: skipped, as it is not a game record", name)
			return nil
		default:
			if w.fail(flaw); w.flawed != nil {
				err = w.flawed(g, flaw)
			}
		}
		if err != nil {
			return err
		}
		mustHoldGames = true
	}
	return w.env.ctx.Err()
}

// interruptible returns a reader that gives up when ctx ends, even if source is waiting for input.
func interruptible(ctx context.Context, source io.Reader) io.Reader {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(writer, source)
		writer.CloseWithError(err)
	}()
	return reader
}
