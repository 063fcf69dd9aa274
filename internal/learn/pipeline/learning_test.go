package pipeline

import (
	"os"
	"slices"
	"strings"
	"testing"

	"chuhe/data"
	"chuhe/internal/store/rundir"
	"chuhe/internal/store/starts"
)

func TestRunGrowsItsNetwork(t *testing.T) {
	// The width reaches 64 at 5,000 positions, and 96 at 11,250.
	owner := newRun(t, "growth.positions=80000", "growth.max_hidden=96", "gate.enabled=false", "selfplay.simulations=4")
	var widths []int
	for range 3 {
		for _, m := range run(t, owner, Budget{Positions: 7000}, 2).judged {
			widths = append(widths, m.Hidden)
		}
	}
	champion, err := owner.Champion()
	check(t, err)
	if !slices.Equal(slices.Compact(widths), []int{32, 64, 96}) || champion.Hidden != 96 {
		t.Errorf("the widths were %v, and the champion's is %d; want 32, 64 and 96", widths, champion.Hidden)
	}
}

func TestMetricsHaveHeldOutLossesAndResignations(t *testing.T) {
	// Nobody resigns, and a lead this small is often lost. With no limit on swings, values leave zero sooner.
	owner := newRun(t, "selfplay.resign_share=0", "selfplay.resign_value=0.1", "train.swing_limit=0", "selfplay.simulations=4")
	judged := run(t, owner, Budget{Generations: 8}, 1).judged
	m := judged[len(judged)-1]
	if ratio := m.HeldOutPolicyLoss / m.PolicyLoss; ratio < 0.8 || ratio > 1.2 || m.HeldOutValueLoss <= 0 {
		t.Errorf("got %+v, want held-out losses near those of training", m)
	}
	if m.PlayedOut == 0 || m.FalseResignationRate <= 0 || m.FalseResignationRate >= 1 {
		t.Errorf("got %+v, want games played out, some of them against the lead", m)
	}
}

func TestHeldOutLossesRestOnAWholeGeneration(t *testing.T) {
	// A network that hardly learns has the same losses everywhere. The gate's two games alone would miss them by far more.
	owner := newRun(t, "train.rate=1e-6", "selfplay.simulations=4", "gate.generation_base=10000", "gate.min_pairs=1", "gate.max_pairs=1")
	for _, m := range run(t, owner, Budget{Generations: 3}, 1).judged {
		if ratio := m.HeldOutPolicyLoss / m.PolicyLoss; ratio < 0.96 || ratio > 1.04 {
			t.Errorf("generation %d: the policy's loss is %.3f held out and %.3f in training, want them within 4%%", m.Generation, m.HeldOutPolicyLoss, m.PolicyLoss)
		}
	}
}

func TestTrainWarnsOfOverfitting(t *testing.T) {
	owner := newRun(t, "selfplay.simulations=4", "selfplay.max_plies=100")
	run(t, owner, Budget{Positions: 14_000}, 1)
	for steps, want := range map[int]int{50: 0, 1000: 1} {
		student, heard := newRun(t, "train.search_weight=0"), new(listener)
		check(t, Train(t.Context(), student, owner.Dir, steps, Options{Threads: 1, Observer: heard}))
		if len(heard.warnings) != want || want > 0 && !strings.Contains(heard.warnings[0], "held-out games has risen") {
			t.Errorf("%d steps: got the warnings %q, want %d", steps, heard.warnings, want)
		}
	}
}

func TestGamesBeginFromTheStarts(t *testing.T) {
	const fen = "3k5/9/9/9/9/9/9/9/4R4/4K4 w - - 0 1"
	owner := newRun(t, "selfplay.simulations=4", "selfplay.max_plies=20", "gate.generation_base=500")
	g, err := owner.Config.NewGame()
	check(t, err)
	list, err := starts.New([]starts.Start{{FEN: fen}}, g)
	check(t, err)
	check(t, owner.SetStarts(list))
	run(t, owner, Budget{Positions: 3000}, 1)
	archive, _ := stored(t, owner)
	games, given := gamesOf(t, archive), map[data.Source]int{}
	for _, g := range games {
		if g.Start == fen {
			given[g.Source]++
		}
	}
	if share := float64(given[data.SelfPlay]+given[data.Gate]) / float64(len(games)); share < 0.35 || share > 0.65 || given[data.Gate] == 0 {
		t.Errorf("%v of %d games began from the start, want about half, with some in the gate", given, len(games))
	}
}

func TestLostCheckpointGoesOnFromTheChampion(t *testing.T) {
	owner := newRun(t, "selfplay.simulations=4")
	run(t, owner, Budget{Generations: 4}, 1)
	before, progress := stored(t, owner)
	check(t, os.Remove(owner.CheckpointPath()))
	run(t, owner, Budget{Positions: 1}, 1)
	after, resumed := stored(t, owner)
	if resumed.Samples > progress.Samples/3 || resumed.PriorSamples == 0 || after.Totals.Games != before.Totals.Games+1 {
		t.Errorf("went from %+v to %+v, want only the games since the last candidate learned again, and one more played", progress, resumed)
	}
}

func TestArchiveSplitsAtAnyPosition(t *testing.T) {
	owner := newRun(t, "selfplay.simulations=2", "selfplay.max_plies=20")
	for range 3 {
		check(t, SelfPlay(t.Context(), owner.Dir, Request{Games: 3}, Options{Threads: 1, Observer: new(listener)}))
	}
	archive, _ := stored(t, owner)
	ends := func(games func(func(rundir.Stored, error) bool)) (ends []int64) {
		for stored, err := range games {
			check(t, err)
			ends = append(ends, stored.End)
		}
		return ends
	}
	want := ends(archive.After(0))
	for mark := range archive.Totals.Positions + 1 {
		older := ends(archive.Before(mark))
		slices.Reverse(older)
		if got := slices.Concat(older, ends(archive.After(mark))); len(got) != 9 || !slices.Equal(got, want) {
			t.Fatalf("split at %d: got games that end at %v, want %v", mark, got, want)
		}
	}
}
