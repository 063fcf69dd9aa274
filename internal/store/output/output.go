// Package output is the one rule for every file that a user names as an output.
//
// An output replaces or extends only a file of its own [Kind], or an empty one. It is never one of
// the command's inputs, nor a run's own file, by any path or link. [Guard.Force] lifts the first
// sentence and not the second. A terminal, a pipe or a device such as /dev/null is always written to.
//
// A command says how to recognise its files and what it reads, checks before it starts work, and
// then writes through the guard:
//
//	var report = output.Matching("a report", `^Report of `)
//
//	guard := output.Guard{Inputs: c.Files, Force: c.Force}
//	if err := guard.Check(c.Out, report); err != nil {
//		return err
//	}
//	...
//	return guard.Replace(c.Out, report, func(w io.Writer) error { ... })
//
// Choose the way of writing by the output:
//
//   - [Guard.Replace] writes a whole file. If the function fails or is interrupted, and returns
//     an error, the old file stays.
//   - [Guard.KeepPartial] stores an interrupted result that is worth having, and spares the old file.
//   - [Guard.Append] opens a file that grows.
//   - [Guard.FillFolder] makes a folder that appears whole or not at all.
//   - For files in a folder that may hold others, call [Guard.MakeFolder], then Check for every
//     name, and then Replace for each.
//
// In internal/cli, embed forceFlag in the command to get --force and its guard, and add the flag
// to outputFlags in outputs_test.go. A [RefusedError] needs no handling there: it is wrong usage.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"chuhe/internal/store/rundir"
)

// A Guard applies the rule for one command. Its zero value knows of no inputs, and forces nothing.
type Guard struct {
	// Inputs are what the command reads: files, folders, NETs, or "-" for standard input.
	// A folder stands for every file in it, and a run folder for the run's own. A name that leads nowhere is ignored.
	Inputs []string
	// Force lets an output replace a file of another kind.
	Force bool
}

// A RefusedError says that the rule forbids an output. Nothing has been changed.
type RefusedError struct{ error }

func refusef(format string, args ...any) error { return RefusedError{fmt.Errorf(format, args...)} }

// A target is what the name of an output leads to.
type target struct {
	// path has no links in it.
	path string
	// info is nil if nothing is there.
	info fs.FileInfo
	// foreign means that Force is needed to replace it, and was given.
	foreign bool
}

// isStream is true of a device or a pipe, and of whatever the shell has made standard output or error.
func (t target) isStream() bool {
	return t.info != nil && !t.info.IsDir() && (!t.info.Mode().IsRegular() || isOpenAs(t.info, os.Stdout) || isOpenAs(t.info, os.Stderr))
}

// Check returns the error that writing a file would meet, so that no time is spent before it.
func (g Guard) Check(path string, kind Kind) error {
	t, err := g.file(path, kind)
	if err != nil || t.isStream() {
		return err
	}
	return probe(path, t)
}

// file applies the whole rule.
func (g Guard) file(path string, kind Kind) (target, error) {
	t, err := g.locate(path)
	switch {
	case err != nil || t.info == nil || t.isStream():
		return t, err
	case t.info.IsDir():
		return t, refusef("%s is a folder, not a plain file", path)
	case t.info.Size() == 0:
		return t, nil
	}
	own, err := kind.describes(t.path)
	if t.foreign = !own; own || g.Force {
		return t, nil
	} else if err != nil {
		return t, err
	}
	return t, refusef("%s exists and is not %s: choose another name, or replace it with --force", path, kind.Name)
}

// locate applies the part of the rule that Force does not lift.
func (g Guard) locate(path string) (t target, err error) {
	if path == "" {
		return t, refusef("the name of an output is empty")
	}
	if t.info, err = os.Stat(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return t, cannotWrite(path, err)
	}
	names := namesOf(path)
	t.path = names[len(names)-1]
	for _, name := range names {
		if run, owned := rundir.OwnerOf(name); owned {
			return t, refusef("%s belongs to the run in %s, and no output may overwrite it: choose another name", path, run)
		}
	}
	if t.info != nil && t.info.Mode().IsRegular() {
		if i := slices.IndexFunc(g.Inputs, func(input string) bool { return holds(input, t.info) }); i >= 0 {
			return t, refusef("%s is read by this command (as %s), and no output may overwrite it: choose another name", path, g.Inputs[i])
		}
	}
	return t, nil
}

// Distinct refuses two outputs of one command that are the same file. It ignores "".
func Distinct(paths ...string) error {
	for i, a := range paths {
		info, _ := os.Stat(a)
		if a == "" || (target{info: info}).isStream() {
			continue
		}
		for _, b := range paths[:i] {
			if b != "" && (Resolve(a) == Resolve(b) || rundir.SamePath(a, b)) {
				return refusef("%s and %s are the same file, and the outputs need a file each", b, a)
			}
		}
	}
	return nil
}

func (k Kind) describes(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	return k.Recognise(bufio.NewReaderSize(file, headBytes)), nil
}

func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
