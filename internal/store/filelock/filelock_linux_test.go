package filelock

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// NFS turns flock into a lock on the whole file's bytes, so such a lock stands in for it here.
func TestALockIsOpenInTheWayThatNFSNeeds(t *testing.T) {
	lock := New(filepath.Join(t.TempDir(), "a.lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	want, _ := lock.Stat()
	for fd := range 1024 {
		var info unix.Stat_t
		if unix.Fstat(fd, &info) == nil && info.Ino == inodeOf(t, lock.Path()) && info.Size == want.Size() {
			if err := unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}); err != nil {
				t.Errorf("an exclusive lock on its bytes fails: %v", err)
			}
			return
		}
	}
	t.Fatal("the lock has no open file")
}

func inodeOf(t *testing.T, path string) uint64 {
	var info unix.Stat_t
	if err := unix.Stat(path, &info); err != nil {
		t.Fatal(err)
	}
	return info.Ino
}

func TestTryRemovesOnlyItsOwnFile(t *testing.T) {
	for _, content := range []string{"", "another program's"} {
		path := filepath.Join(t.TempDir(), "a.lock")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		release, err := Try(path)
		if _, second := Try(path); err != nil || !errors.Is(second, ErrHeld) || !Held(path) {
			t.Fatalf("got %v and then %v, want the lock and then ErrHeld", err, second)
		}
		release()
		if _, err := os.Stat(path); (err == nil) != (content != "") || Held(path) {
			t.Errorf("with %q in the file, got %v after the release", content, err)
		}
	}
}
