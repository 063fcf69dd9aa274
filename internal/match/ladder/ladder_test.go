package ladder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chuhe/internal/match/ladder/laddertest"
	"chuhe/internal/store/rundir"
	"chuhe/internal/testing/errtest"
)

func newRun(t *testing.T, seed int64, generations int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run")
	laddertest.Grow(t, path, seed, generations)
	return path
}

func quick(t *testing.T, dirs ...string) Options {
	return Options{Dirs: dirs, Nodes: 4, Games: 8, Generations: 32, Logf: t.Logf}
}

func mustRun(t *testing.T, o Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range report.Players {
		if p.Games < o.Games || !report.Complete {
			t.Errorf("%s has only %d games, want %d and a complete ladder", p.Name, p.Games, o.Games)
		}
	}
	return report
}

func ratings(r *Report) (elo []float64) {
	for _, p := range r.Players {
		elo = append(elo, p.Elo, p.EloError)
	}
	return elo
}

func TestResultsFollowARunThatMovesAndGrows(t *testing.T) {
	path := newRun(t, 1, 2)
	first := mustRun(t, quick(t, path))
	if newest := first.Players[3]; *newest.Generation != 2 || *newest.TrainingGames != 200 || *newest.CPUSeconds != 4 || len(first.Files) != 9 {
		t.Errorf("the newest is %+v, and the files are %v; want generation 2 after 200 games and 4 CPU-seconds, and 9 files", newest, first.Files)
	}
	for _, file := range first.Files {
		if info, err := os.Stat(file); err != nil || info.Size() == 0 {
			t.Errorf("%s is missing or empty: %v", file, err)
		}
	}

	moved := filepath.Join(t.TempDir(), "楚河, moved")
	if err := os.Rename(path, moved); err != nil {
		t.Fatal(err)
	}
	if again := mustRun(t, quick(t, moved, moved+"/.")); again.NewGames != 0 || !slices.Equal(ratings(again), ratings(first)) {
		t.Errorf("after %d new games the ratings went from %v to %v, want no new game and no change", again.NewGames, ratings(first), ratings(again))
	}

	laddertest.Grow(t, moved, 1, 1)
	training, err := rundir.Own(moved)
	if err != nil {
		t.Fatal(err)
	}
	defer training.Close()
	if grown := mustRun(t, quick(t, moved)); grown.NewGames != 8 || len(grown.Players) != 5 {
		t.Errorf("one more generation took %d games and left %d players, want 8 and 5", grown.NewGames, len(grown.Players))
	}
}

func TestOtherSettingsHaveResultsOfTheirOwn(t *testing.T) {
	o := quick(t, newRun(t, 1, 0))
	deeper := o
	deeper.Nodes++
	for i, c := range []struct {
		Options
		games int
	}{{o, 8}, {deeper, 8}, {o, 0}} {
		if got := mustRun(t, c.Options).NewGames; got != c.games {
			t.Errorf("ladder %d played %d games, want %d", i, got, c.games)
		}
	}
}

func TestRunsShareResultsInEitherOrder(t *testing.T) {
	a, b := newRun(t, 1, 1), newRun(t, 2, 1)
	together := mustRun(t, quick(t, a, b))
	swapped := quick(t, b, a)
	swapped.Out = filepath.Join(t.TempDir(), "new", "charts")
	if got := mustRun(t, swapped); len(together.Players) != 5 || got.NewGames != 0 || filepath.Dir(got.Files[0]) != swapped.Out {
		t.Errorf("got %+v, want 5 players, no new game and files in %s", got, swapped.Out)
	}
}

func TestAnInterruptedLadderReportsAndResumes(t *testing.T) {
	o := quick(t, newRun(t, 1, 3))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	o.Threads, o.Progress = 1, func(Progress) { interrupt() }
	partial, err := Run(ctx, o)
	if err != nil || partial.Complete || partial.NewGames != 2*miniMatchPairs || partial.Players[4].Bound != "unknown" {
		t.Fatalf("got %v and %+v, want an incomplete report of one mini-match, with the newest unrated", err, partial)
	}
	finished, games := mustRun(t, o), 0
	for _, p := range finished.Players {
		games += p.Games
	}
	if games/2 != partial.NewGames+finished.NewGames {
		t.Errorf("%d and %d games made %d, want their sum", partial.NewGames, finished.NewGames, games/2)
	}
}

func TestASecondLadderWaitsItsTurn(t *testing.T) {
	o := quick(t, newRun(t, 1, 0))
	ahead, err := claimFolder(t.Context(), o.guard(), filepath.Join(o.Dirs[0], folderName), t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	defer ahead.release()

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	o.Logf = func(string, ...any) { interrupt() }
	if _, err := Run(ctx, o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v from a ladder interrupted while it waited, want context.Canceled", err)
	}

	var said string
	o.Logf = func(format string, args ...any) { said = fmt.Sprintf(format, args...); ahead.release() }
	if mustRun(t, o); !strings.HasPrefix(said, "Waiting") {
		t.Errorf("it said %q, want a remark that it is waiting", said)
	}
}

func TestFairyStockfishAsAnAnchor(t *testing.T) {
	o := quick(t, newRun(t, 1, 0))
	var err error
	if o.Anchors, err = ParseEngine("fairy-stockfish", []int{50, 50, 200}); err != nil {
		t.Fatal(err)
	}
	report, err := Run(t.Context(), o)
	if err != nil && strings.Contains(err.Error(), "there is no program") {
		t.Skip("fairy-stockfish is not installed, so no engine is rated")
	} else if err != nil || len(report.Players) != 4 {
		t.Fatalf("got %v and %+v, want 4 players", err, report)
	}
	if p := report.Players[3]; p.Name != "fairy-stockfish,nodes=200" || p.Generation != nil || p.Elo < 100 || p.Forfeits > 0 {
		t.Errorf("got %+v, want the anchor at 200 nodes, over 100 Elo and with no forfeit", p)
	}
	if again := mustRun(t, o); again.NewGames != 0 {
		t.Errorf("a second ladder played %d games, want 0", again.NewGames)
	}
}

func TestADamagedNetworkIsNamed(t *testing.T) {
	path := newRun(t, 1, 1)
	network := (&rundir.Dir{Path: path}).NetworkPath(1)
	if err := os.Truncate(network, 100); err != nil {
		t.Fatal(err)
	}
	_, err := Run(t.Context(), quick(t, path))
	errtest.Want(t, err, network)
}

func TestThreadsDoNotChangeTheResults(t *testing.T) {
	one, many := quick(t, newRun(t, 1, 3)), quick(t, newRun(t, 1, 3))
	one.Threads, many.Threads = 1, 5
	if a, b := ratings(mustRun(t, one)), ratings(mustRun(t, many)); !slices.Equal(a, b) {
		t.Errorf("one thread gave %v, and five %v", a, b)
	}
}

func TestZeroMayBeAnyPlayer(t *testing.T) {
	a, b := newRun(t, 1, 1), newRun(t, 2, 1)
	for zero, row := range map[string]int{"builtin": 5, a: 2, b + ",gen=0": 3} {
		o := quick(t, a, b)
		o.Zero = zero
		report := mustRun(t, o)
		if p := report.Players[row]; p.Name != report.Zero || p.Elo != 0 || p.EloError != 0 {
			t.Errorf("with zero at %s, row %d is %+v", zero, row, p)
		}
		d, want := report.Differences, report.Players[4].Elo-report.Players[2].Elo
		if len(d) != 1 || d[0].First != b+",gen=1" || d[0].Bound == "" && report.Players[4].Bound == "" && math.Abs(d[0].Elo-want) > 0.2 {
			t.Errorf("got the differences %+v, want one of %.1f", d, want)
		}
	}
}
