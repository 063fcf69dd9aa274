package pipeline

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/internal/learn/trend"
	"chuhe/internal/store/checkpoint"
	"chuhe/internal/store/rundir"
	"chuhe/internal/testing/errtest"
	"chuhe/nn"
)

// A listener keeps what a stage says.
type listener struct {
	mu       sync.Mutex
	judged   []rundir.Metric
	warnings []string
}

func (*listener) Progress(Status)       {}
func (*listener) Measured(trend.Report) {}

func (l *listener) Judged(m rundir.Metric) { l.judged = append(l.judged, m) }

func (l *listener) Warn(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.warnings = append(l.warnings, err.Error())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRun begins a smoke run with seed 1.
func newRun(t *testing.T, settings ...string) *rundir.Owner {
	t.Helper()
	config, err := configs.Load("smoke")
	check(t, err)
	for _, setting := range append([]string{"seed=1"}, settings...) {
		check(t, config.Set(setting))
	}
	dir, _, err := rundir.OpenOrCreate(t.TempDir(), func() (rundir.Initial, error) { return rundir.Initial{Config: config}, nil })
	check(t, err)
	owner, err := rundir.Own(dir.Path)
	check(t, err)
	t.Cleanup(owner.Close)
	return owner
}

func run(t *testing.T, owner *rundir.Owner, budget Budget, threads int) *listener {
	t.Helper()
	heard := new(listener)
	check(t, Run(t.Context(), owner, budget, Options{Threads: threads, Observer: heard}, nil))
	return heard
}

func stored(t *testing.T, owner *rundir.Owner) (*rundir.Archive, checkpoint.Progress) {
	t.Helper()
	archive, err := owner.Archive()
	check(t, err)
	_, state, err := loadTraining(owner.Dir)
	check(t, err)
	return archive, state.Progress
}

func gamesOf(t *testing.T, archive *rundir.Archive) (games []*data.Game) {
	t.Helper()
	for g, err := range archive.After(0) {
		check(t, err)
		games = append(games, g.Game)
	}
	return games
}

func TestSixteenThreadsKeepTheReuseRatio(t *testing.T) {
	// Cheap searches and a high ratio make the players far quicker than the trainers.
	const reuse, positions = 6, 40_000
	owner := newRun(t, "train.reuse=6", "selfplay.simulations=2", "selfplay.max_plies=40")
	heard := run(t, owner, Budget{Positions: positions}, 16)
	archive, progress := stored(t, owner)
	if progress.Positions != archive.Totals.Positions || progress.Positions < positions {
		t.Fatalf("%d positions stored and %d learned, want them equal and at least %d", archive.Totals.Positions, progress.Positions, positions)
	}
	if used := float64(progress.Samples) / float64(progress.Positions); used > reuse || used < 0.75*reuse {
		t.Errorf("each position was used %.2f times, want %v or a little less", used, reuse)
	}
	// What is still owed is bounded, and is paid when the run goes on.
	if float64(progress.Samples)+progress.Owed != reuse*float64(progress.Positions) || progress.Samples != progress.Steps*6*int64(owner.Config.Train.Batch) {
		t.Errorf("got %+v, want samples + owed = reuse × positions, in steps of six shards", progress)
	}
	if problems := owner.Verify(t.Context(), archive); len(problems) > 0 || len(heard.judged) == 0 {
		t.Errorf("%d generations, and problems %v, want a generation and no problems", len(heard.judged), problems)
	}
}

func TestOneThreadIsReproducible(t *testing.T) {
	weights := func(seed string) []byte {
		owner := newRun(t, seed, "gate.generation_base=1000", "gate.min_pairs=2")
		if heard := run(t, owner, Budget{Generations: 3}, 1); len(heard.judged) != 3 || owner.State.Generation != 3 {
			t.Fatalf("%d generations judged, want 3", len(heard.judged))
		}
		content, err := os.ReadFile(owner.CheckpointPath())
		check(t, err)
		return content
	}
	if first := weights("seed=5"); !bytes.Equal(first, weights("seed=5")) || bytes.Equal(first, weights("seed=6")) {
		t.Error("the checkpoint does not depend on the seed alone")
	}
}

func TestSelfPlayUsesOnlyChampions(t *testing.T) {
	// A rate this high makes candidates that are as often worse as better.
	owner := newRun(t, "train.rate=0.3", "gate.generation_base=600", "gate.min_pairs=1", "gate.max_pairs=1", "selfplay.simulations=4")
	heard := run(t, owner, Budget{Generations: 20}, 1)
	champions := []int{0}
	for _, m := range heard.judged {
		if m.Promoted != (m.GateWins >= m.GateLosses) {
			t.Errorf("got %+v, want promotion exactly when wins are at least losses", m)
		}
		if m.Promoted {
			champions = append(champions, m.Generation)
		}
	}
	if s := owner.State; s.Rejections == 0 || s.Promotions != len(champions)-1 || s.Champion != slices.Max(champions) {
		t.Fatalf("got %+v, want some rejections, and the champions %v", s, champions)
	}
	archive, _ := stored(t, owner)
	games := gamesOf(t, archive)
	for _, g := range games {
		if !slices.Contains(champions, g.Generation) {
			t.Fatalf("generation %d played as champion, and the champions were %v", g.Generation, champions)
		}
	}
	if last := games[len(games)-1].Generation; last < champions[len(champions)-2] {
		t.Errorf("the last game was by generation %d of %v, want one of the last two", last, champions)
	}
}

func TestGateRejectsDamageAndPromotesStrength(t *testing.T) {
	owner := newRun(t, "gate.min_pairs=12")
	first, err := owner.Champion()
	check(t, err)
	run(t, owner, Budget{Generations: 12}, 1)
	trained, err := owner.Champion()
	check(t, err)

	judge := func(owner *rundir.Owner) rundir.Metric {
		heard := new(listener)
		check(t, Gate(t.Context(), owner, Options{Threads: 1, Observer: heard}))
		errtest.Want(t, Gate(t.Context(), owner, Options{Threads: 1, Observer: heard}), "no candidate")
		return heard.judged[0]
	}
	// Swapping win for loss in the first layer and the value head makes a network that wants to lose.
	damaged := &nn.Network{Spec: trained.Spec, Weights: slices.Clone(trained.Weights)}
	tables := damaged.Divide(damaged.Weights)
	for i := range tables[0].Rows {
		row := tables[0].Row(i)
		row[0], row[2] = row[2], row[0]
	}
	for i, w := range tables[2].Row(0) {
		tables[2].Row(0)[i], tables[2].Row(2)[i] = tables[2].Row(2)[i], w
	}
	check(t, damaged.Save(owner.CandidatePath()))
	m := judge(owner)
	if champion, _ := owner.Champion(); m.Promoted || !slices.Equal(champion.Weights, trained.Weights) {
		t.Errorf("the damaged candidate got %+v, want it rejected and the champion kept", m)
	}

	fresh := newRun(t, "gate.min_pairs=12")
	check(t, trained.Save(fresh.CandidatePath()))
	m = judge(fresh)
	if champion, _ := fresh.Champion(); !m.Promoted || champion.Generation != 1 || slices.Equal(champion.Weights, first.Weights) {
		t.Errorf("the stronger candidate got %+v, want it promoted as generation 1", m)
	}
}

func TestRunLearnsFromGamesThatOthersAdded(t *testing.T) {
	owner := newRun(t, "selfplay.simulations=4")
	run(t, owner, Budget{Positions: 2000}, 1)
	_, before := stored(t, owner)
	check(t, SelfPlay(t.Context(), owner.Dir, Request{Games: 10, Seed: 1}, Options{Threads: 2, Observer: new(listener)}))
	run(t, owner, Budget{Positions: 3000}, 1)
	archive, after := stored(t, owner)
	if after.Positions != archive.Totals.Positions || after.Steps <= before.Steps ||
		float64(after.Samples)+after.Owed != owner.Config.Train.Reuse*float64(after.Positions) {
		t.Errorf("%d positions stored; progress went from %+v to %+v, want every stored position learned once", archive.Totals.Positions, before, after)
	}
}

func TestDamagedShardIsNamedAndSkipped(t *testing.T) {
	owner := newRun(t, "selfplay.simulations=4")
	run(t, owner, Budget{Positions: 1000}, 1)
	archive, _ := stored(t, owner)
	path := archive.Shards[0].Path
	content, err := os.ReadFile(path)
	check(t, err)
	content[len(content)-9] ^= 1
	check(t, os.WriteFile(path, content, 0o600))
	heard := run(t, owner, Budget{Positions: 1000}, 1)
	if len(heard.warnings) != 1 || !strings.Contains(heard.warnings[0], path+" is damaged") {
		t.Errorf("got warnings %q, want one about the damaged shard", heard.warnings)
	}
	archive, _ = stored(t, owner)
	if problems := owner.Verify(t.Context(), archive); len(problems) != 1 {
		t.Errorf("got problems %v, want one", problems)
	}
}

func TestDivergenceLeavesTheLastGoodState(t *testing.T) {
	owner := newRun(t, "selfplay.simulations=4")
	check(t, SelfPlay(t.Context(), owner.Dir, Request{Games: 5, Seed: 1}, Options{Threads: 1, Observer: new(listener)}))
	// These moments are finite, and so can be stored, but the step that they give is vast.
	_, state, err := loadTraining(owner.Dir)
	check(t, err)
	for i := range state.Mean {
		state.Mean[i] = math.MaxFloat32 / 4
	}
	check(t, state.Save(owner.CheckpointPath()))
	before, _ := os.ReadFile(owner.CheckpointPath())
	for name, err := range map[string]error{
		"run":   Run(t.Context(), owner, Budget{Generations: 1}, Options{Threads: 2, Observer: new(listener)}, nil),
		"train": Train(t.Context(), owner, owner.Dir, 10, Options{Threads: 2, Observer: new(listener)}),
	} {
		after, _ := os.ReadFile(owner.CheckpointPath())
		if !errors.Is(err, checkpoint.ErrDiverged) || !bytes.Equal(before, after) || owner.State.Generation != 0 {
			t.Errorf("%s: got %v, want %v and the run unchanged", name, err, checkpoint.ErrDiverged)
		}
	}
}

func TestDiskBudgetKeepsTheTotals(t *testing.T) {
	owner := newRun(t, "selfplay.simulations=2", "storage.max_games_mb=1", "train.reuse=0.1")
	var played int64
	for range 4 {
		heard := run(t, owner, Budget{Positions: 16_000}, 2)
		played = heard.judged[len(heard.judged)-1].Positions
	}
	archive, progress := stored(t, owner)
	shards, _ := filepath.Glob(filepath.Join(owner.Path, "games", "*"))
	if archive.Totals.Bytes > 1e6 || len(shards) >= 4 || archive.Totals.Positions != progress.Positions || progress.Positions < played {
		t.Errorf("%d shards with totals %+v, after %d positions, want under four shards and 1 MB, with every position still counted", len(shards), archive.Totals, progress.Positions)
	}
}
