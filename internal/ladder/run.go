package ladder

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"chuhe/game"
	"chuhe/internal/rundir"
)

// A run is a run folder as it stood when the ladder began. Its path is also its name.
type run struct {
	*rundir.Dir
	history []rundir.Metric
}

// openRuns also returns the game to play, under the first run's rules.
func openRuns(paths []string, logf func(string, ...any)) ([]*run, game.Game, error) {
	var runs []*run
	for _, path := range paths {
		if slices.ContainsFunc(runs, func(r *run) bool { return sameFolder(r.Path, path) }) {
			continue
		}
		dir, err := rundir.Open(filepath.Clean(path))
		if err != nil {
			return nil, nil, err
		}
		history, err := dir.Metrics()
		if err != nil {
			return nil, nil, err
		}
		runs = append(runs, &run{dir, history})
	}
	first := runs[0]
	for _, r := range runs[1:] {
		if r.Config.Game != first.Config.Game {
			return nil, nil, fmt.Errorf("%s plays %s and %s plays %s, so they cannot be rated together", first.Path, first.Config.Game, r.Path, r.Config.Game)
		}
		if r.Config.Rules != first.Config.Rules {
			logf("Warning: %s was trained under other rules, and plays under those of %s.", r.Path, first.Path)
		}
	}
	g, err := first.Config.NewGame()
	return runs, g, err
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// spentOn returns the run's totals when a generation was judged.
func (r *run) spentOn(generation int) (spent rundir.Metric, known bool) {
	for _, m := range r.history {
		if m.Generation == generation {
			return m, true
		}
	}
	return rundir.Metric{}, generation == 0
}
