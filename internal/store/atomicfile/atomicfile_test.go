package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "file")
	if err := Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	full := errors.New("no space left")
	err := WriteFunc(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<16))
		return full
	})
	if !errors.Is(err, full) || !strings.Contains(err.Error(), path) {
		t.Errorf("got error %v, want the writer's error with the path", err)
	}
	entries, _ := os.ReadDir(folder)
	if got, _ := Read(path); string(got) != "old" || len(entries) != 1 {
		t.Errorf("the file holds %.20q, in a folder of %d; want the old text, and no other file", got, len(entries))
	}
}

// On Windows the replacement has to wait for the reader.
func TestReplacesAFileThatAReaderHolds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	replaced := make(chan error)
	go func() { replaced <- Write(path, []byte("new")) }()
	time.Sleep(50 * time.Millisecond)
	old, _ := io.ReadAll(reader)
	_ = reader.Close()
	if err := <-replaced; err != nil {
		t.Fatal(err)
	}
	if now, _ := Read(path); string(old) != "old" || string(now) != "new" {
		t.Errorf("the reader saw %q, and the file holds %q; want old and new", old, now)
	}
}

func TestRetriesOnlyWhileBusy(t *testing.T) {
	busy, broken := errors.New("busy"), errors.New("broken")
	isBusy := func(err error) bool { return errors.Is(err, busy) }
	answers := []error{busy, busy, broken, nil}
	next := func() (err error) {
		err, answers = answers[0], answers[1:]
		return err
	}
	if err := retry(next, isBusy, time.Minute); !errors.Is(err, broken) {
		t.Errorf("got %v, want %v", err, broken)
	}
	if err := retry(func() error { return busy }, isBusy, time.Millisecond); !errors.Is(err, busy) {
		t.Errorf("got %v, want %v", err, busy)
	}
}
