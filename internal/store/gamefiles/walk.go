// Package gamefiles reads games, as records, from wherever they are kept: record
// files, shards, runs, folders of those, and standard input.
package gamefiles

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

// A Walk reads the games at the paths that a user names.
type Walk struct {
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Logf is told of each flaw and each skipped file.
	Logf func(format string, args ...any)
	// OnGame takes each game that was read whole. An error from it ends the walk.
	OnGame func(record.Game) error
	// OnFlawed, if set, takes what was read of each other game.
	OnFlawed func(record.Game, error) error
	// Games counts those read whole so far.
	Games int
	// Place names the file and the number of the game last read.
	Place string

	ctx      context.Context
	failures int
}

// Run walks the paths, and returns nil if ctx ends first. Games that cannot be
// read do not stop it: see [Walk.Failure].
func (w *Walk) Run(ctx context.Context, paths []string) error {
	w.ctx = ctx
	for _, path := range paths {
		var err error
		if path == "-" {
			err = w.take(record.Read(interruptible(w.ctx, w.Stdin), "standard input"), "standard input", certain)
		} else {
			err = w.path(path, true)
		}
		if w.ctx.Err() != nil && errors.Is(err, w.ctx.Err()) {
			w.Logf("Interrupted after %d games.", w.Games)
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Failure returns the error with which a command must end if anything could not be read.
func (w *Walk) Failure() error {
	if w.failures == 0 {
		return nil
	}
	return fmt.Errorf("games read: %d; games or files that failed: %d", w.Games, w.failures)
}

func (w *Walk) fail(err error) {
	w.failures++
	w.Logf("%v", err)
}

// An expectation is how sure it is that a file holds games. The surer, the sooner a flaw is a failure.
type expectation uint8

const (
	unlikely expectation = iota
	possible
	certain
)

// expectations are for the files in a folder, by extension.
var expectations = map[string]expectation{
	".pgn": certain, ".xqf": certain, ".ubb": certain, ".wxf": certain, ".cbr": certain, ".cbl": certain, ".cbf": certain,
	".txt": possible, ".htm": possible, ".html": possible, "": possible,
}

// path reads a file or folder that the user named, or that was found in a folder.
func (w *Walk) path(path string, named bool) error {
	if err := w.ctx.Err(); err != nil {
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
		w.Logf("%s: skipped, as it is not a plain file", path)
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
		source = interruptible(w.ctx, file)
	} else if isShard(file) || filepath.Ext(path) == data.ShardSuffix {
		return w.shard(path)
	}
	expected := certain
	if !named {
		expected = expectations[strings.ToLower(filepath.Ext(path))]
	}
	return w.take(record.Read(source, path), path, expected)
}

// failOn leaves out the name of the system call, which means nothing to users.
func (w *Walk) failOn(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	w.fail(fmt.Errorf("%s: %w", path, err))
}

func (w *Walk) folder(root string) error {
	before := w.Games + w.failures
	err := w.descend(root)
	if err == nil && w.Games+w.failures == before {
		w.fail(fmt.Errorf("%s: the folder holds no games", root))
	}
	return err
}

// descend goes in order of name. It passes over hidden files, and follows no link to a folder.
func (w *Walk) descend(folder string) error {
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

// take passes on the games of one file, or skips a file whose first game shows that it is no record.
func (w *Walk) take(games iter.Seq2[record.Game, error], name string, expected expectation) error {
	number := 0
	for g, flaw := range games {
		number++
		w.Place = fmt.Sprintf("%s: game %d", name, number)
		err := w.ctx.Err()
		switch {
		case err != nil:
		case flaw == nil:
			w.Games++
			for _, doubt := range g.Doubts {
				w.Logf("%s: %s", w.Place, doubt)
			}
			err = w.OnGame(g)
		case expected != certain && errors.Is(flaw, errors.ErrUnsupported):
			w.Logf("%s: skipped, as %v", name, errors.Unwrap(flaw))
		case expected == unlikely, expected == possible && len(g.Moves) == 0 && !slices.ContainsFunc(g.Tags, isFact):
			w.Logf("%s: skipped, as it is not a game record", name)
			return nil
		default:
			w.fail(flaw)
			if w.OnFlawed != nil {
				err = w.OnFlawed(g, flaw)
			}
		}
		if err != nil {
			return err
		}
		expected = certain
	}
	return w.ctx.Err()
}

// isFact is false for a title, which any line of prose may become.
func isFact(tag record.Tag) bool { return tag.Name != "Title" }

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
