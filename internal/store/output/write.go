package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/filelock"
)

// beside returns a hidden name next to a path.
func beside(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+suffix)
}

// lock keeps a second command from writing the same output at the same time.
func lock(path string, t target) (release func(), err error) {
	if release, err = filelock.Try(beside(t.path, ".lock")); err != nil {
		return nil, cannotWrite(path, err)
	}
	return release, nil
}

// probe finds out whether a file can be made at the target.
func probe(path string, t target) error {
	// What a killed writer left may be taking the room that this one needs.
	if release, err := lock(path, t); err == nil {
		atomicfile.RemoveLeftovers(filepath.Dir(t.path), func(name string) bool { return name == filepath.Base(t.path) })
		release()
	}
	file, err := os.CreateTemp(filepath.Dir(t.path), ".chuhe-*")
	if err != nil {
		return cannotWrite(path, err)
	}
	return cmp.Or(file.Close(), os.Remove(file.Name()))
}

// Replace puts what write produces at path, whole or not at all. A link stays, and its target is replaced.
func (g Guard) Replace(path string, kind Kind, write func(io.Writer) error) error {
	t, err := g.file(path, kind)
	if err != nil {
		return err
	}
	if t.isStream() {
		stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return cmp.Or(write(stream), stream.Close())
	}
	release, err := lock(path, t)
	if err != nil {
		return err
	}
	defer release()
	return atomicfile.WriteFunc(t.path, func(w io.Writer) error {
		if err := write(w); err != nil {
			return err
		}
		// Writing may have taken long enough for another file to appear.
		_, err := g.file(path, kind)
		return err
	})
}

// Bytes is the function that Replace needs for contents that are at hand.
func Bytes(contents []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(contents)
		return err
	}
}

// KeepPartial stores the result of an interrupted command, and returns where. That is path if
// it is free, and otherwise a free name like "name.partial.ext".
func (g Guard) KeepPartial(path string, kind Kind, write func(io.Writer) error) (where string, err error) {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension) + ".partial"
	where = path
	for n := 1; isTaken(where); n++ {
		if where = stem + extension; n > 1 {
			where = fmt.Sprintf("%s-%d%s", stem, n, extension)
		}
	}
	return where, g.Replace(where, kind, write)
}

func isTaken(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// Clear applies the rule for a caller that opens the file itself. It removes a file of another kind that Force lets go.
func (g Guard) Clear(path string, kind Kind) error {
	t, err := g.file(path, kind)
	if err == nil && t.foreign {
		err = atomicfile.Remove(t.path)
	}
	return err
}

// Append opens or creates a text file, so that what is written begins a line at its end.
func (g Guard) Append(path string, kind Kind) (*os.File, error) {
	if err := g.Clear(path, kind); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	if endsInsideLine(path) {
		if _, err := file.WriteString("\n"); err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return file, nil
}

func endsInsideLine(path string) bool {
	if !isTaken(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var last [1]byte
	if _, err = file.Seek(-1, io.SeekEnd); err == nil {
		_, err = file.Read(last[:])
	}
	return err == nil && last[0] != '\n'
}

// folder applies the rule to a folder's own name.
func (g Guard) folder(path string) (target, error) {
	t, err := g.locate(path)
	if err != nil || t.info == nil || t.info.IsDir() {
		return t, err
	}
	if t.foreign = true; !g.Force || !t.info.Mode().IsRegular() {
		return t, refusef("%s exists and is not a folder: choose another name, or replace it with --force", path)
	}
	return t, nil
}

// MakeFolder makes sure of a folder for outputs. What it holds already stays.
func (g Guard) MakeFolder(path string) error {
	t, err := g.folder(path)
	if err == nil && t.foreign {
		err = atomicfile.Remove(t.path)
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(t.path, 0o777); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// FillFolder calls fill with an empty folder, which it moves to path if fill succeeds. The path must be new or
// an empty folder. Force also replaces a folder that has only files of the kind, but never deletes any other in it.
func (g Guard) FillFolder(path string, kind Kind, fill func(folder string) error) error {
	t, _, err := g.wholeFolder(path, kind)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(t.path), 0o777); err != nil {
		return cannotWrite(path, err)
	}
	release, err := lock(path, t)
	if err != nil {
		return err
	}
	defer release()
	// The name is fixed, so that what a killed command left is cleared by the next.
	unfinished := beside(t.path, ".unfinished")
	if err := cmp.Or(os.RemoveAll(unfinished), os.Mkdir(unfinished, 0o777)); err != nil {
		return cannotWrite(path, err)
	}
	defer os.RemoveAll(unfinished)
	if err := fill(unfinished); err != nil {
		return err
	}
	t, old, err := g.wholeFolder(path, kind)
	if err != nil {
		return err
	}
	for _, name := range append(old, t.path) {
		if err := atomicfile.Remove(name); err != nil {
			return err
		}
	}
	return atomicfile.Rename(unfinished, t.path)
}

// wholeFolder also returns the files in the folder, all of which may be deleted.
func (g Guard) wholeFolder(path string, kind Kind) (t target, old []string, err error) {
	if t, err = g.folder(path); err != nil || t.foreign {
		return t, nil, err
	}
	entries, err := os.ReadDir(t.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return t, nil, err
	}
	for _, entry := range entries {
		name := filepath.Join(t.path, entry.Name())
		if _, err := (Guard{Inputs: g.Inputs}).file(name, kind); err != nil || !isTaken(name) {
			return t, nil, refusef("%s is not a new or empty folder, and its %s is not %s: choose another name", path, entry.Name(), kind.Name)
		}
		old = append(old, name)
	}
	if len(old) > 0 && !g.Force {
		return t, nil, refusef("%s is not a new or empty folder: choose another name, or replace it with --force", path)
	}
	return t, old, nil
}
