package ladder

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/rating"
)

// Each folder of testdata holds what the release of that commit wrote.
func copyOfRelease(t *testing.T, commit string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join("testdata", commit))); err != nil {
		t.Fatal(err)
	}
	return folder
}

func gathered(t *testing.T, f *folder, c conditions) results {
	t.Helper()
	stored, err := f.gatherResults(c, nil)
	if err != nil || len(stored) != 3 {
		t.Fatalf("got %v and %v, want 3 pairings", stored, err)
	}
	return stored
}

func releasedConditions(g game.Game, signature string) conditions {
	search := "mcts exploration=0.8 first_play=0.15 mate_search=1 temperature=1.85 signature=" + signature
	return conditions{Game: g.Name(), Rules: g.Rules(), Nodes: 4, Search: search, OpeningPlies: 6, Seed: 1}
}

func anchor(t *testing.T, g game.Game, text string) *entrant {
	t.Helper()
	spec, err := arena.ParseSpec(text)
	if err != nil {
		t.Fatal(err)
	}
	e, err := loadAnchor(t.Context(), g, spec, 4)
	if err != nil && strings.Contains(err.Error(), "there is no program") {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestAReleasedLadderKeepsItsAnchorsGames(t *testing.T) {
	g, _ := all.Find("banqi", game.Rules{})
	stored := gathered(t, &folder{path: copyOfRelease(t, "5ce9e29")}, releasedConditions(g, "0eb22dbfc2f99c80"))
	baseline := anchor(t, g, "baseline,nodes=20")
	stored.adopt(baseline)
	if pairs, _ := stored.totals(baseline.key); pairs != 4 || len(stored) != 3 {
		t.Errorf("the baseline has %d pairs in %v, want 4 in 3 pairings", pairs, stored)
	}
}

func TestAnAdoptedRecordIsSeenFromItsNewFirstPlayer(t *testing.T) {
	stored := results{{"a", "m"}: {Pairs: rating.Pentanomial{1, 2, 0, 0, 0}, ChaseLosses: [2]int{3, 0}}}
	stored.adopt(&entrant{key: "z", formerKey: "a", player: new(arena.Player)})
	if want := (record{Pairs: rating.Pentanomial{0, 0, 0, 2, 1}, ChaseLosses: [2]int{0, 3}}); stored[pairing{"m", "z"}] != want || len(stored) != 1 {
		t.Errorf("got %v, want only %v", stored, want)
	}
}

func TestAnEngineKeepsItsReleasedGamesUnlessItsFilesAreNewer(t *testing.T) {
	g, _ := all.Find("xiangqi", game.Rules{})
	engine, c := anchor(t, g, "engine=fairy-stockfish,nodes=10"), releasedConditions(g, "f74c924afc180cd9")
	if !strings.HasPrefix(engine.player.About, "Fairy-Stockfish 11.1 LB 64,") {
		t.Skip("the golden games are those of another version of Fairy-Stockfish")
	}
	for played, want := range map[time.Time]int{time.Now(): 4, time.Unix(1e9, 0): 0} {
		f := &folder{path: copyOfRelease(t, "5ce9e29")}
		if err := os.Chtimes(filepath.Join(f.path, c.fileName()), played, played); err != nil {
			t.Fatal(err)
		}
		// A ladder without the engine saves the file anew, which must not make its games look recent.
		if err := f.saveResults(c, gathered(t, f, c)); err != nil {
			t.Fatal(err)
		}
		stored := gathered(t, f, c)
		stored.adopt(engine)
		if pairs, _ := stored.totals(engine.key); pairs != want || len(stored) != 3 {
			t.Errorf("played at %v, it has %d pairs in %v; want %d in 3 pairings", played, pairs, stored, want)
		}
	}
}

func TestTheGamesOfAnEarlierSearchAreCountedAndLeftAlone(t *testing.T) {
	const name = "results-00458ce0f080.jsonl"
	var said string
	o := quick(t, newRun(t, 1, 0))
	o.Out, o.Seed, o.Logf = copyOfRelease(t, "ae34a1f"), 1, func(format string, args ...any) { said += fmt.Sprintf(format, args...) }
	path := filepath.Join(o.Out, name)
	golden, _ := os.ReadFile(path)
	// The test's run ends games sooner than the golden one did.
	before := strings.Replace(string(golden), `"no_capture_limit":120`, `"no_capture_limit":30`, 1)
	if err := os.WriteFile(path, []byte(before), 0o666); err != nil {
		t.Fatal(err)
	}
	report := mustRun(t, o)
	if after, _ := os.ReadFile(path); !strings.Contains(said, "holds 8 games of another version") || report.NewGames != 8 || string(after) != before {
		t.Errorf("it said %q, played %d games and left %s; want the old 8 named and kept, and 8 new ones", said, report.NewGames, after)
	}
}
