package pipeline

import (
	"os"
	"path/filepath"
	"testing"

	"chuhe/internal/store/rundir"
)

func TestAnInterruptedGateStoresNoGameTwice(t *testing.T) {
	gate := func(owner *rundir.Owner) {
		champion, err := owner.Champion()
		check(t, err)
		check(t, champion.Save(owner.CandidatePath()))
		check(t, Gate(t.Context(), owner, Options{Threads: 1, Observer: new(listener)}))
	}
	// A twin with the games and no verdict is what a kill just before the end leaves.
	whole, owner := newRun(t), newRun(t)
	gate(whole)
	check(t, os.CopyFS(filepath.Join(owner.Path, "games"), os.DirFS(filepath.Join(whole.Path, "games"))))
	gate(owner)
	archive, err := owner.Archive()
	check(t, err)
	seen := map[fingerprint]bool{}
	for _, g := range gamesOf(t, archive) {
		seen[movesOf(g)] = true
	}
	if int64(len(seen)) != archive.Totals.Games || len(seen) < 2 {
		t.Errorf("%d games are stored, of which %d differ", archive.Totals.Games, len(seen))
	}
}
