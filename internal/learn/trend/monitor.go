package trend

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"
	"sync"
	"time"

	"chuhe/game"
	"chuhe/internal/match/arena"
	"chuhe/internal/store/builtin"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

const (
	// share is how much of a run's processor time goes to measuring.
	share = 0.025
	// A champion is measured again once the run's positions have grown by this factor.
	spacing = 4.0 / 3
	// A measurement waits until it has earned its part of the whole run's share, or else
	// enoughTime, so that an old run that goes on for a few minutes gets one too.
	leastTime, enoughTime = 200 * time.Millisecond, 5 * time.Second
	leastPairs, mostPairs = 6, 1000
	// builtinEvery is the number of pairs against the earlier generation for each one against the built-in network.
	builtinEvery = 3
	// nodes is few, for many games. Differences between networks are much the same with more.
	nodes = 32
)

var adjudication = arena.Adjudication{ResignMoves: 3, ResignScore: 500, DrawMoves: 10, DrawScore: 20, DrawAfter: 40, MaxMoves: 120}

// A Monitor keeps a run's measurements up to date. It reads only the folder, so it cannot change what the run learns.
// It is safe for concurrent use.
type Monitor struct {
	path string

	mu sync.Mutex
	// spent is the time that it has taken, and next the count of positions at which a measurement is due.
	spent   time.Duration
	next    int64
	builtin *arena.Player
}

// NewMonitor returns the monitor of a folder that the process owns.
func NewMonitor(dir *rundir.Dir) *Monitor {
	m := &Monitor{path: dir.Path}
	if gains := dir.Gains(); len(gains) > 0 {
		m.next = int64(spacing * float64(gains[len(gains)-1].Positions))
	}
	return m
}

// Work measures the champion on this thread, if that is due and no other thread is at it. The run has so many positions,
// and has used so much processor time in this call and in all. It returns the report if it made a measurement.
func (m *Monitor) Work(ctx context.Context, positions int64, used, total time.Duration) (*Report, error) {
	if !m.mu.TryLock() {
		return nil, nil
	}
	defer m.mu.Unlock()
	allowance := time.Duration(share*float64(used)) - m.spent
	if positions < m.next || allowance < min(max(time.Duration(share*(1-1/spacing)*float64(total)), leastTime), enoughTime) {
		return nil, nil
	}
	began := time.Now()
	defer func() { m.spent += time.Since(began) }()
	m.next = int64(spacing * float64(positions))
	dir, err := rundir.Open(m.path)
	if err != nil {
		return nil, err
	}
	gain, err := m.measure(ctx, dir, began.Add(allowance))
	// The owner may have thinned a network away just now.
	if gain == nil || errors.Is(err, fs.ErrNotExist) {
		return nil, nil //nolint:nilerr // The next measurement takes its place.
	}
	if err == nil {
		err = dir.AddGain(*gain)
	}
	return new(Of(dir.Gains())), err
}

// measure returns nil if there is nothing to compare yet, or if ctx ends too soon.
func (m *Monitor) measure(ctx context.Context, dir *rundir.Dir, deadline time.Time) (*rundir.Gain, error) {
	gain, err := choose(dir)
	if gain == nil || err != nil {
		return gain, err
	}
	matches, err := m.matches(dir, gain)
	if err != nil {
		return gain, err
	}
	var earlier, fixed arena.Tally
	for pairs := builtinEvery; err == nil && pairs <= mostPairs && (pairs <= leastPairs || time.Now().Before(deadline)); {
		if err = matches[0].Play(ctx, 2*pairs, &earlier, nil); err == nil && m.builtin != nil {
			err = matches[1].Play(ctx, 2*pairs/builtinEvery, &fixed, nil)
		}
		// Each call sets its searchers up afresh, so the steps lengthen.
		pairs += builtinEvery * (1 + pairs/(16*builtinEvery))
	}
	if ctx.Err() != nil {
		if err = nil; earlier.Pairs.Pairs() < leastPairs {
			return nil, nil
		}
	}
	gain.EarlierPairs, gain.BuiltinPairs = earlier.Pairs, fixed.Pairs
	return gain, err
}

// choose returns a gain that lacks only its games.
func choose(dir *rundir.Dir) (*rundir.Gain, error) {
	metrics, err := dir.Metrics()
	if err != nil {
		return new(rundir.Gain), err
	}
	kept := dir.Generations()
	metrics = slices.DeleteFunc(append([]rundir.Metric{{}}, metrics...), func(m rundir.Metric) bool { return !slices.Contains(kept, m.Generation) })
	if len(metrics) < 2 {
		return nil, nil
	}
	champion := metrics[len(metrics)-1]
	distance := func(m rundir.Metric) float64 { return math.Abs(float64(2*m.Positions - champion.Positions)) }
	earlier := slices.MinFunc(metrics[:len(metrics)-1], func(a, b rundir.Metric) int { return cmp.Compare(distance(a), distance(b)) })
	return &rundir.Gain{
		Generation: champion.Generation, Positions: champion.Positions, CPUSeconds: champion.CPUSeconds,
		Earlier: earlier.Generation, EarlierPositions: earlier.Positions,
	}, nil
}

// matches returns the champion's matches against the earlier generation and the built-in network.
func (m *Monitor) matches(dir *rundir.Dir, gain *rundir.Gain) (matches [2]arena.Match, err error) {
	g, err := dir.Config.NewGame()
	if err != nil {
		return matches, err
	}
	if m.builtin == nil && builtin.Has(g.Name()) {
		if m.builtin, err = playerOf(g, builtin.Load, g.Name()); err != nil {
			return matches, err
		}
	}
	champion, err := playerOf(g, dir.Network, gain.Generation)
	if err != nil {
		return matches, err
	}
	earlier, err := playerOf(g, dir.Network, gain.Earlier)
	for i, opponent := range []*arena.Player{earlier, m.builtin} {
		matches[i] = arena.Match{Game: g, Players: [2]*arena.Player{champion, opponent}, Seed: uint64(gain.Generation), Adjudication: adjudication, Threads: 1}
	}
	return matches, err
}

func playerOf[Name any](g game.Game, load func(Name) (*nn.Network, error), name Name) (*arena.Player, error) {
	network, err := load(name)
	if err != nil {
		return nil, err
	}
	return arena.NewPlayer(arena.Spec{Nodes: nodes}, network, g)
}
