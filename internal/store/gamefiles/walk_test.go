package gamefiles

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chuhe/data/record"
	"chuhe/game"
)

// read walks a folder, and returns each game's place and moves, and the notes.
func read(t *testing.T, folder string) (games []string, notes string, failure error) {
	t.Helper()
	var w Walk
	w.Logf = func(format string, args ...any) { notes += fmt.Sprintf(format+"\n", args...) }
	w.OnGame = func(g record.Game) error {
		s, err := g.First()
		if err != nil {
			return err
		}
		plies, err := game.PlyTexts(s, g.Moves)
		games = append(games, filepath.Base(w.Place)+" "+strings.Join(plies, " "))
		if text := fmt.Sprint(g.Tags); strings.ContainsRune(text, '\uFFFD') {
			t.Errorf("%s has half a character in %s", w.Place, text)
		}
		return err
	}
	if err := w.Run(t.Context(), []string{folder}); err != nil {
		t.Fatal(err)
	}
	return games, notes, w.Failure()
}

func TestFilesThatWereOnceMisread(t *testing.T) {
	games, notes, failure := read(t, "testdata")
	want := []string{
		"ccbridge.cbf: game 1 h2e2 h9g7", "rank10.pgn: game 1 h2e2 h9g7 h0g2", "san-winboard.pgn: game 1 h2e2 h9g7 e2e6 g7e6 c3c4",
		"text-export.txt: game 1 h2e2 h9g7", "untagged-games.pgn: game 1 h2e2 h9g7", "untagged-games.pgn: game 2 c3c4 g6g5",
		"wxf-tandem.pgn: game 1 c6c7", "xqf-half-char.xqf: game 1 a0a5", "xqf-no-moves.xqf: game 1 ",
	}
	if !slices.Equal(games, want) || failure != nil || notes != filepath.Join("testdata", "not-a-record.js")+": skipped, as it is not a game record\n" {
		t.Errorf("got %q, %q and %v, want %q and one note", games, notes, failure, want)
	}
}

func TestOtherFilesInAFolder(t *testing.T) {
	for _, c := range []struct {
		name, content, note string
		fails               bool
	}{
		{"a.py", "h2e2 = three", "not a game record", false},
		{"a.txt", "Read me\n1. First h2e2", "not a game record", false},
		{"a.che", "1 32 1 0", "skipped, as it is a record of QQ", false},
		{"a.txt", "1. h2e2 h9h8", "h9h8 is illegal", true},
		{"a.CBR", "junk", "holds no game", true},
		{"a.pgn", "1. Ra2", "game 1: it was read with ranks 0 to 9", false},
	} {
		folder := t.TempDir()
		for name, content := range map[string]string{c.name: c.content, "good.pgn": "1. h2e2"} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if _, notes, failure := read(t, folder); !strings.Contains(notes, c.note) || (failure != nil) != c.fails {
			t.Errorf("%s: got %q and %v, want %q, failing %v", c.name, notes, failure, c.note, c.fails)
		}
	}
}
