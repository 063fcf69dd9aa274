// Package atomicfile replaces files so that a reader, or whoever comes after a
// crash, sees the old contents or the new and never a part.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const temporarySuffix = ".tmp"

// Write replaces the file at path with data.
func Write(path string, data []byte) error { return replace(path, 0o666, contents(data)) }

// WritePrivate is Write for a file that only its owner may read.
func WritePrivate(path string, data []byte) error { return replace(path, 0o600, contents(data)) }

func contents(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// WriteFunc replaces the file at path with what write produces. If anything
// fails, the old file stays and nothing else is left behind. What a killed call left is removed.
func WriteFunc(path string, write func(io.Writer) error) error {
	RemoveLeftovers(filepath.Dir(path), func(name string) bool { return name == filepath.Base(path) })
	return replace(path, 0o666, write)
}

func replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	temporary := fmt.Sprintf("%s.%08x%s", path, rand.Uint32(), temporarySuffix)
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return writeError(path, err)
	}
	if err = fill(file, write); err == nil {
		err = Rename(temporary, path)
	}
	if err != nil {
		_ = Remove(temporary)
		return writeError(path, err)
	}
	syncFolder(filepath.Dir(path))
	return nil
}

func fill(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriter(file)
	err := write(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

// writeError names the file that the caller knows, not the temporary one.
func writeError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && filepath.Ext(pathErr.Path) == temporarySuffix {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// syncFolder makes a rename outlast a power cut, on the systems that can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// Read returns the contents of a file that another process may be replacing.
func Read(path string) (data []byte, err error) {
	err = patiently(func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// Rename moves a file that another process may be reading.
func Rename(from, to string) error { return patiently(func() error { return os.Rename(from, to) }) }

// Remove deletes a file that another process may be reading. It is no error if the file is gone already.
func Remove(path string) error {
	if err := patiently(func() error { return os.Remove(path) }); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

var temporaryName = regexp.MustCompile(`^(.+)\.[0-9a-f]{8}\` + temporarySuffix + `$`)

// RemoveLeftovers deletes the temporary files that killed writers left in a folder,
// for the names of which the caller is the only writer.
func RemoveLeftovers(folder string, own func(name string) bool) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if match := temporaryName.FindStringSubmatch(entry.Name()); match != nil && own(match[1]) {
			_ = Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// patiently retries while Windows refuses a file because another process has it open.
func patiently(operation func() error) error {
	return retry(operation, isBusy, 10*time.Second)
}

func retry(operation func() error, busy func(error) bool, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		if err := operation(); err == nil || !busy(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
