package ladder

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"path/filepath"
	"slices"

	"chuhe/game"
	"chuhe/internal/store/rundir"
)

// A run is a run folder as it stood when the ladder began. Its path is also its name.
type run struct {
	*rundir.Dir
	history []rundir.Metric
}

// openRuns also returns the game to play, under the first run's rules unless others are named.
func openRuns(paths []string, repetition string, logf func(string, ...any)) ([]*run, game.Game, error) {
	var runs []*run
	for _, path := range paths {
		if slices.ContainsFunc(runs, func(r *run) bool { return rundir.SamePath(r.Path, path) }) {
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
		if r.Config.Rules != first.Config.Rules && repetition == "" {
			logf("Warning: %s was trained under other rules, and plays under those of %s.", r.Path, first.Path)
		}
	}
	config := first.Config
	config.Rules.Repetition = cmp.Or(repetition, config.Rules.Repetition)
	g, err := config.NewGame()
	return runs, g, err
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

// spread picks at most limit of the ascending generations, evenly on a
// logarithmic scale, and always the first and the last.
//
// The scale is halved again and again, and each generation is ranked by the
// coarsest division that lies between it and the one before. The divisions never
// move, so most of the choice stays the same as a run grows.
func spread(generations []int, limit int) []int {
	if len(generations) <= max(limit, 2) {
		return generations
	}
	last := len(generations) - 1
	place := func(generation int) uint64 { return uint64(math.Log2(float64(generation+1)) * (1 << 32)) }
	rank := map[int]int{generations[0]: math.MaxInt, generations[last]: math.MaxInt}
	for i := 1; i < last; i++ {
		rank[generations[i]] = bits.Len64(place(generations[i-1]) ^ place(generations[i]))
	}
	chosen := slices.SortedStableFunc(slices.Values(generations), func(a, b int) int { return cmp.Compare(rank[b], rank[a]) })
	return slices.Sorted(slices.Values(chosen[:max(limit, 2)]))
}
