package external_test

// Engines are tested as they are used: in matches.

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/match/arena"
	"chuhe/internal/play/opening"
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
