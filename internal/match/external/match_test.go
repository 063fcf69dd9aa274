package external_test

// Engines are tested as they are used: in matches.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/match/arena"
	"chuhe/internal/play/opening"
	"chuhe/internal/play/protocol"
	"chuhe/internal/testing/errtest"
)

var testGame, _ = xiangqi.New(game.Rules{})

func spec(t *testing.T, text string) arena.Spec {
	t.Helper()
	s, err := arena.ParseSpec(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// newMatch returns a match of short games on one thread.
func newMatch(t *testing.T, first, second string) *arena.Match {
	t.Helper()
	return newMatchOf(t, testGame, first, second)
}

func newMatchOf(t *testing.T, g game.Game, first, second string) *arena.Match {
	t.Helper()
	m := &arena.Match{Game: g, Seed: 1, Threads: 1, Adjudication: arena.Adjudication{MaxMoves: 10}}
	for i, text := range []string{first, second} {
		var err error
		if m.Players[i], err = arena.Load(t.Context(), spec(t, text), g); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

// play returns a match's tally, and its games in order.
func play(t *testing.T, m *arena.Match, n int) (*arena.Tally, []*arena.Played) {
	t.Helper()
	tally := new(arena.Tally)
	var games []*arena.Played
	if err := m.Play(t.Context(), n, tally, func(p *arena.Played) error { games = append(games, p); return nil }); err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(games, func(a, b *arena.Played) int { return a.Index - b.Index })
	return tally, games
}

func book(t *testing.T, g game.Game, text string) []opening.Opening {
	t.Helper()
	path := filepath.Join(t.TempDir(), "book")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	openings, err := opening.ReadBook(path, g, 0, func(error) {})
	if err != nil {
		t.Fatal(err)
	}
	return openings
}

func TestARepeatingClockIsFilledAgain(t *testing.T) {
	engine, log := fakeSpec(t, protocol.UCI)
	m := newMatch(t, engine+",protocol=uci,clock=3/1000", "random")
	m.Book, m.Adjudication.MaxMoves = book(t, testGame, "h2e2 h9g7"), 5
	play(t, m, 1)
	var got []string
	for _, line := range logged(t, log, "go wtime ") {
		words := strings.Fields(line)
		left, _ := strconv.Atoi(words[0])
		got = append(got, fmt.Sprint(words[len(words)-1], "/", (left+500_000)/1_000_000))
	}
	// The opening's move counts.
	if want := []string{"2/1", "1/1", "3/2", "2/2"}; len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		t.Errorf("the moves to go and thousands of seconds were %v, want %v", got, want)
	}

	engine, log = fakeSpec(t, protocol.CECP)
	play(t, newMatch(t, engine+",protocol=cecp,clock=40/1:30", "random"), 1)
	if levels := logged(t, log, "level "); !slices.Contains(levels, "40 1:30 0") {
		t.Errorf("got the levels %q, want 40 1:30 0", levels)
	}
}

func TestAnEngineRunsInItsFolder(t *testing.T) {
	folder := t.TempDir()
	self, _ := os.Executable()
	if err := os.Symlink(self, filepath.Join(folder, "own.exe")); err != nil {
		t.Skip(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "book.bin"), []byte("moves"), 0o666); err != nil {
		t.Fatal(err)
	}
	m := newMatch(t, fmt.Sprintf(`engine=./own.exe %s uci heard,option.Book=book.bin,dir="%s"`, fakeFlag, folder), "random")
	if tally, _ := play(t, m, 1); tally.Forfeits() > 0 || len(logged(t, filepath.Join(folder, "heard"), "go ")) == 0 {
		t.Error("want a sound game, and the engine's log in its folder")
	}
	if identity := m.Players[0].Identity(); !strings.Contains(identity, "file=book.bin") {
		t.Errorf("its identity is %s, want the book that is in its folder", identity)
	}
	_, err := arena.Load(t.Context(), spec(t, "engine=e,dir=nowhere"), testGame)
	errtest.Want(t, err, "nowhere is not a folder")
}
