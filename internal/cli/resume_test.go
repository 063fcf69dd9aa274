package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chuhe/internal/match/arena"
	"chuhe/internal/match/ladder/laddertest"
	"chuhe/internal/store/rundir"
)

func TestAJournalThatCannotGoOnStillReports(t *testing.T) {
	run, journal := filepath.Join(t.TempDir(), "run"), filepath.Join(t.TempDir(), "match.jsonl")
	laddertest.Grow(t, run, 1, 2)
	match := func(more ...string) []string {
		return append([]string{"arena", run + ",gen=2,nodes=2", "random", "--max-moves", "3", "--json", "--resume", journal}, more...)
	}
	succeeds(t, match("--games", "4")...)
	before := contentOf(t, journal)
	check := func(why string, args []string) (newCommand []string) {
		t.Helper()
		got := chuhe(t, args...)
		var r arena.Report
		if err := json.Unmarshal([]byte(got.stdout), &r); err != nil || r.Games != 4 || got.status != exitFailed || !strings.Contains(got.stderr, why) {
			t.Fatalf("got %+v; want the 4 games, a failure, and %q", got, why)
		}
		_, command, _ := strings.Cut(got.stderr, " arena ")
		return append([]string{"arena"}, strings.Fields(strings.NewReplacer("'", "", `"`, "").Replace(command))...)
	}
	check("its seed is 1, not 2", match("--games", "4", "--seed", "2"))
	if err := os.Remove((&rundir.Dir{Path: run}).NetworkPath(2)); err != nil {
		t.Fatal(err)
	}
	if r := succeeds(t, check("the generations kept are", match("--games", "6"))...); !strings.Contains(r, `"games":6`) || contentOf(t, journal) != before {
		t.Errorf("the advised command gave %s; want 6 games, in another journal", r)
	}
}

func TestAMatchGoesOnWithTheChampionThatBeganIt(t *testing.T) {
	run, journal := filepath.Join(t.TempDir(), "run"), filepath.Join(t.TempDir(), "match.jsonl")
	laddertest.Grow(t, run, 1, 2)
	args := []string{"arena", run + ",nodes=2", run + ",gen=1,nodes=2", "--max-moves", "3", "--resume", journal, "--games"}
	succeeds(t, append(args, "2")...)
	laddertest.Grow(t, run, 1, 1)
	_, advice, _ := strings.Cut(chuhe(t, append(args, "4")...).stderr, "new champion")
	_, command, _ := strings.Cut(advice, " arena ")
	succeeds(t, strings.Fields("arena "+strings.NewReplacer("'", "", `"`, "").Replace(command))...)
	if lines := strings.Count(contentOf(t, journal), "\n"); lines != 5 {
		t.Errorf("after %q the journal has %d lines, want its header and 4 games", command, lines)
	}
}

func TestATournamentsJournalThatCannotGoOnStillReports(t *testing.T) {
	args := []string{"tournament", "random", "random,nodes=2", "random,nodes=3", "--games", "2", "--max-moves", "3", "--resume", filepath.Join(t.TempDir(), "games")}
	succeeds(t, args...)
	if got := chuhe(t, append(args, "--seed", "2")...); got.status != exitFailed || strings.Count(got.stdout, "2/4") != 3 {
		t.Errorf("got %+v, want a failure, and three players with 2 points of 4", got)
	}
}
