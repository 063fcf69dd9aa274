package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"chuhe/internal/testing/errtest"
)

var note = Matching("a note", `^note`)

// inFolder makes files in a new working folder.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestOnlyTheSameKindIsReplaced(t *testing.T) {
	inFolder(t, map[string]string{"old": "note 1", "empty": "", "other": "letter", "run/create.lock": "", "run/mine": "note 1"})
	guard := Guard{Inputs: []string{"run,gen=3", "builtin", ""}}
	for _, name := range []string{"new", "old", "empty", "run/mine"} {
		if err := guard.Replace(name, note, Bytes([]byte("note 2"))); err != nil {
			t.Error(err)
		}
		wantFile(t, name, "note 2")
	}
	errtest.Want(t, guard.Replace("other", note, Bytes(nil)), "other exists and is not a note")
	errtest.Want(t, guard.Replace("old", note, func(io.Writer) error { return errors.New("stopped") }), "stopped")
	errtest.Want(t, guard.Check("missing/new", note), "cannot write")
	wantFile(t, "other", "letter")
	wantFile(t, "old", "note 2")
	if entries, _ := os.ReadDir("."); len(entries) != 5 {
		t.Errorf("the folder holds %v, want no temporary file or lock", entries)
	}
}

func TestNoPathLeadsToAnInputOrARunsFile(t *testing.T) {
	inFolder(t, map[string]string{"run/create.lock": "", "run/champion.safetensors": "note", "run/nets/a": "note", "disk/shard": "note", "books/a": "note"})
	for link, target := range map[string]string{
		"to-champion": "run/champion.safetensors", "to-candidate": "run/candidate.safetensors", "to-nets": "run/nets",
		"chain": "to-champion", "run/games": "../disk", "to-book": "books/a",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	if err := errors.Join(os.Link("run/nets/a", "hard"), os.Link("books/a", "hard-book")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"to-champion", "to-candidate", "to-nets/new", "to-nets/../run.json", "chain", "run/games/shard", "run/Config.toml"} {
		errtest.Want(t, Guard{Force: true}.Check(name, note), "belongs to the run")
	}
	for _, name := range []string{"hard", "disk/shard", "hard-book", "to-book", "books/a"} {
		errtest.Want(t, Guard{Inputs: []string{"run", "books"}, Force: true}.Check(name, note), "is read by this command")
	}
	errtest.Want(t, Distinct("to-candidate", "", "run/candidate.safetensors"), "the same file")
	errtest.Want(t, Distinct("hard", "run/nets/a"), "the same file")

	if err := (Guard{}).Replace("to-book", note, Bytes([]byte("note 2"))); err != nil {
		t.Fatal(err)
	}
	wantFile(t, "books/a", "note 2")
}

func TestAppendingToPGN(t *testing.T) {
	const game = "[Red \"許銀川\"]\r\n\r\n1. h2e2 *"
	inFolder(t, map[string]string{
		"plain": game, "marked": "\uFEFF\r\n% from the club\n" + game + "\n",
		"utf16": "\xff\xfe[\x00R\x00", "gbk": "[Red \"\xd0\xed\"]\n", "toml": "[train]\nrate = 1\n",
	})
	add := func(g Guard, name string) error {
		file, err := g.Append(name, PGN)
		if err != nil {
			return err
		}
		_, err = file.WriteString("more")
		return errors.Join(err, file.Close())
	}
	for _, name := range []string{"utf16", "gbk", "toml"} {
		errtest.Want(t, add(Guard{}, name), "is not PGN in UTF-8")
	}
	if err := errors.Join(add(Guard{}, "plain"), add(Guard{}, "marked"), add(Guard{}, os.DevNull), add(Guard{Force: true}, "utf16")); err != nil {
		t.Fatal(err)
	}
	wantFile(t, "plain", game+"\nmore")
	wantFile(t, "utf16", "more")
}

func TestAPartialResultReplacesNothing(t *testing.T) {
	inFolder(t, nil)
	for _, want := range []string{"a.txt", "a.partial.txt", "a.partial-2.txt"} {
		if got, err := (Guard{}).KeepPartial("a.txt", note, Bytes([]byte("note in "+want))); got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
	wantFile(t, "a.txt", "note in a.txt")
}

func TestAFolderIsFilledByOneCommand(t *testing.T) {
	inFolder(t, map[string]string{"mine/letter": "letter"})
	part := func(name string) func(string) error {
		return func(folder string) error { return os.WriteFile(filepath.Join(folder, name), []byte("note"), 0o666) }
	}
	err := Guard{}.FillFolder("set", note, func(folder string) error {
		errtest.Want(t, Guard{}.FillFolder("set", note, part("second")), "in use by another command")
		return part("first")(folder)
	})
	if err != nil {
		t.Fatal(err)
	}
	errtest.Want(t, Guard{}.FillFolder("set", note, part("second")), "not a new or empty folder")
	errtest.Want(t, Guard{Force: true}.FillFolder("mine", note, part("second")), "its letter is not a note")
	wantFile(t, "set/first", "note")
	if err := (Guard{Force: true}).FillFolder("set", note, part("third")); err != nil {
		t.Fatal(err)
	}
	if entries, _ := os.ReadDir("set"); len(entries) != 1 || entries[0].Name() != "third" {
		t.Errorf("got %v, want only the new part", entries)
	}
}
