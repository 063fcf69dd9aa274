package chuhe

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chuhe/internal/testing/errtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTrainPlayRateAndExport(t *testing.T) {
	run, out := filepath.Join(t.TempDir(), "run"), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	first := must(Train(ctx, run, TrainOptions{Config: "smoke", Seed: 1, Threads: 1, Progress: func(p Progress) {
		if p.Promotions >= 2 {
			cancel()
		}
	}}))
	var last Progress
	second := must(Train(t.Context(), run, TrainOptions{Positions: 20_000, Threads: 1, Progress: func(p Progress) { last = p }}))
	if first.Generation < 2 || second.Generation <= first.Generation || last.Positions < 20_000 {
		t.Errorf("got generations %d and %d, and %+v; want a run that is cancelled to go on", first.Generation, second.Generation, last)
	}
	if n, g, err := Load(run + ",gen=0"); err != nil || n.Generation != 0 || g.Name() != "xiangqi" {
		t.Errorf("loading generation 0: %v", err)
	}

	result := must(Match(t.Context(), run+",nodes=50", "random", MatchOptions{Games: 10}))
	if result.Wins+result.Draws+result.Losses != 10 || result.Wins < 8 || result.Elo <= 0 {
		t.Errorf("got %+v against random, want at least 8 wins in 10", result)
	}
	rungs := must(Ladder(t.Context(), run, LadderOptions{Generations: 2, Games: 60, Nodes: 8}))
	if len(rungs) != 2 || rungs[1].Generation != second.Generation || rungs[1].Elo <= rungs[0].Elo {
		t.Errorf("got %+v, want the champion above generation 0", rungs)
	}
	for format, file := range map[string]string{"onnx": "", "plain": "", "dataset": "part-00000.safetensors"} {
		if err := Export(t.Context(), run, format, filepath.Join(out, format), ExportOptions{}); err != nil {
			t.Fatal(err)
		}
		if info := must(os.Stat(filepath.Join(out, format, file))); info.Size() < 10_000 {
			t.Errorf("%s has %d bytes", format, info.Size())
		}
	}
}

func TestSearchWithCoveredPieces(t *testing.T) {
	n, g, err := Load("builtin-jieqi")
	s := must(NewSearcher(must(n, err), g, SearcherOptions{}))
	state := g.Start()
	lines := must(s.Search(t.Context(), state, Limits{Nodes: 200, Lines: 3}))
	if len(lines) != 3 || state.FEN() != g.Start().FEN() {
		t.Errorf("got %d lines, and the state %s; want three, and the start", len(lines), state.FEN())
	}
	state.Play(must(state.ParseMove("a3a4")))
	if _, err := s.Search(t.Context(), state, Limits{Nodes: 1}); !errors.Is(err, ErrNoMove) {
		t.Errorf("while chance is to move: got %v", err)
	}
}

func TestErrors(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		`"chess" is unknown`: second(Train(t.Context(), filepath.Join(t.TempDir(), "run"), TrainOptions{Game: "chess"})),
		"negative":           second(Match(t.Context(), "random", "random", MatchOptions{Games: -1})),
		"canceled":           second(Match(cancelled, "random", "random", MatchOptions{})),
		`"pgn" is unknown`:   Export(t.Context(), "builtin", "pgn", "out", ExportOptions{}),
	} {
		errtest.Want(t, err, want)
	}
}

func TestTrainSaysWhatItDoesNotTakeOnResuming(t *testing.T) {
	run, file := filepath.Join(t.TempDir(), "run"), filepath.Join(t.TempDir(), "mine.toml")
	var said []string
	o := TrainOptions{Config: "smoke", Set: []string{"train.rate=0.0011"}, Positions: 1, Threads: 1, Warn: func(err error) { said = append(said, err.Error()) }}
	must(Train(t.Context(), run, o))
	o.Set = nil
	if must(Train(t.Context(), run, o)); len(said) != 1 || !strings.Contains(said[0], "train.rate = 0.0011 holds") {
		t.Errorf("got %q, want one note, on train.rate", said)
	}
	if err := os.WriteFile(file, []byte("[network]\nhidden = 2048\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	o.Config = file
	_, err := Train(t.Context(), run, o)
	errtest.Want(t, err, "does not fit")
}
