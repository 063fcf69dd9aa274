// Package filelock has the locks by which processes keep out of each other's files.
// The system frees a lock however its process ends.
package filelock

import (
	"errors"
	"os"
	"runtime"

	"github.com/gofrs/flock"
)

// New returns an exclusive lock that is not yet held. Its file is opened for writing,
// because NFS refuses an exclusive lock on a file that is open only for reading: see flock(2).
func New(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// Held reports whether the lock at path is held now. It writes nothing.
func Held(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Share marks a file as in use until release is called. It needs no right to write, and does
// nothing if the file is missing or its file system has no locks.
func Share(path string) (release func()) {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	_ = lock.RLock()
	return func() { _ = lock.Close() }
}

// Shared reports whether any process has marked a file with Share.
func Shared(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDWR))
	defer probe.Close()
	free, err := probe.TryLock()
	return err == nil && !free
}

// ErrHeld is the error of a lock that another holds.
var ErrHeld = errors.New("it is in use by another command")

// Try takes a lock without waiting. The lock's file lasts only until release is called.
func Try(path string) (release func(), err error) {
	for {
		lock := New(path)
		if locked, err := lock.TryLock(); err != nil {
			return nil, err
		} else if !locked {
			return nil, ErrHeld
		}
		opened, err := lock.Stat()
		if err != nil {
			return nil, errors.Join(err, lock.Close())
		}
		// The last holder may have removed the file between our opening it and our locking it.
		if named, err := os.Stat(path); err == nil && os.SameFile(opened, named) {
			// A file with something in it is no lock of ours, whatever its name.
			return func() { unlock(lock, opened.Size() == 0) }, nil
		}
		_ = lock.Close()
	}
}

func unlock(lock *flock.Flock, remove bool) {
	if runtime.GOOS == "windows" {
		// There a file cannot be removed while anybody has it open.
		_ = lock.Close()
	}
	if remove {
		_ = os.Remove(lock.Path())
	}
	_ = lock.Close()
}
