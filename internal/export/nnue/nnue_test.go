package nnue

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"chuhe/data"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/export"
	"chuhe/internal/export/exporttest"
	"chuhe/internal/export/nnue/model"
	"chuhe/internal/learn/replay"
	"chuhe/internal/testing/errtest"
	"chuhe/nn"
)

var options = Options{Budget: time.Hour, Threads: 2, Width: 32, Scale: 400, Progress: func(string, float64) {}}

func parsed(t *testing.T, fen string) *xiangqi.Position {
	t.Helper()
	p, err := xiangqi.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// randomRun returns a run of random games, and their positions.
func randomRun(t *testing.T) (run *export.Run, games []*data.Game, positions []*xiangqi.Position) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		games = append(games, exporttest.RandomGame(t, 200, random))
	}
	run = exporttest.Run(t, games...)
	for _, g := range games {
		if _, err := g.Replay(run.GameType, func(_ *data.Ply, s game.State, _ []game.Move) {
			positions = append(positions, parsed(t, s.FEN()))
		}); err != nil {
			t.Fatal(err)
		}
	}
	return run, games, positions
}

func TestFeatures(t *testing.T) {
	black := moversView(parsed(t, "9/5k3/9/9/9/9/9/2C6/9/r2AK4 b"))
	for _, c := range []struct {
		view view
		king int
		want []placement
	}{
		{black, 5, []placement{12*90 + 14, 12*90 + 85, 0*90 + 81, 3*90 + 84, 5*90 + 65}},
		{black.opponents(), 1, []placement{12*90 + 4, 12*90 + 77, 1*90 + 0, 2*90 + 3, 4*90 + 20}},
		{black.mapped(&mirrored), 3, []placement{12*90 + 12, 12*90 + 85, 0*90 + 89, 3*90 + 86, 5*90 + 69}},
	} {
		if got := c.view.pieces[:c.view.count]; c.view.king() != c.king || !slices.Equal(got, c.want) {
			t.Errorf("got king %d and %v, want %d and %v", c.view.king(), got, c.king, c.want)
		}
	}
}

func TestEveryPlacementOfAGameHasItsOwnRow(t *testing.T) {
	// For each side: three free kinds, then advisors, elephants, pawns and the king.
	if want := 1 + 2*(3*90+5+7+55+9); blockRows != want {
		t.Errorf("a block has %d rows, want %d", blockRows, want)
	}
	_, _, positions := randomRun(t)
	for _, p := range positions {
		v := moversView(p)
		if slices.ContainsFunc(v.pieces[:v.count], func(at placement) bool { return !at.reachable() }) {
			t.Fatalf("%s is held to be unreachable", p.FEN())
		}
	}
}

func TestIntegersComputeWhatWasTrained(t *testing.T) {
	_, _, positions := randomRun(t)
	random := rand.New(rand.NewPCG(3, 4))
	shape := model.Shape{Inputs: kingSquares * blockRows, Width: 64}
	weights := shape.RandomWeights(random)
	tables := shape.Tables(weights)
	for i := range weights {
		weights[i] = 1.5*weights[i] + float32(random.NormFloat64()*0.005)
	}
	tables[model.Output].Data[0] = 100
	limitWeights(tables, options.Scale)
	g, err := model.NewGraph(shape, weights, len(positions))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range positions {
		mover := moversView(p)
		opponent := mover.opponents()
		g.Batch.Add(mover.appendRows(nil), opponent.appendRows(nil), 0)
	}
	if _, err := g.Backward(); err != nil {
		t.Fatal(err)
	}
	n := quantise(tables, options.Scale)
	var gaps float64
	for i, p := range positions {
		gaps += math.Abs(float64(n.Evaluate(p)) - 2*float64(options.Scale)*float64(g.Outputs()[i]))
	}
	if mean := gaps / float64(len(positions)); mean > 15 {
		t.Errorf("the mean gap is %.1f units, want at most 15", mean)
	}
}

func TestTrainingLearnsTheChampion(t *testing.T) {
	run, games, positions := randomRun(t)
	random := rand.New(rand.NewPCG(5, 6))
	input := run.Network.Divide(run.Network.Weights)[0]
	// A new champion sees every position as level, so give it some opinions.
	encoder, _ := run.Network.NewEncoder(run.GameType)
	for _, f := range encoder.Position(run.GameType.Start(), 0) {
		input.Row(int(f))[0] += float32(0.03 + 0.03*random.Float64())
	}
	champion, _ := nn.NewEvaluator(run.Network, run.GameType)
	window := replay.NewWindow(run.GameType, len(positions), replay.Targets{})
	for _, g := range games {
		if err := window.Add(g); err != nil {
			t.Fatal(err)
		}
	}
	trainer, err := newTrainer(run, window, options)
	if err != nil {
		t.Fatal(err)
	}
	trainer.passes = 2
	const steps = 300
	for i := range steps {
		if err := trainer.step(1 - float64(i)/steps); err != nil {
			t.Fatal(err)
		}
	}
	n, err := trainer.network()
	if err != nil {
		t.Fatal(err)
	}
	var got, want []float64
	for _, p := range positions {
		value, _ := champion.Value(p)
		got, want = append(got, float64(n.Evaluate(p))), append(want, float64(options.Scale.Score(value)))
	}
	if explained := stat.RSquaredFrom(got, want, nil); explained < 0.5 {
		t.Errorf("the network explains %.2f of the champion's scores, want at least 0.5", explained)
	}
}

func TestLessonsBlendTheStoredTarget(t *testing.T) {
	m, _ := parsed(t, xiangqi.StartFEN).ParseMove("h2e2")
	won := &data.Game{Plies: []data.Ply{{Move: m, Policy: data.Certain(m)}}, Result: game.FirstWins, Ending: data.Stated}
	run := exporttest.Run(t, won)
	window := replay.NewWindow(run.GameType, 1, replay.Targets{})
	if err := window.Add(won); err != nil {
		t.Fatal(err)
	}
	champion, _ := nn.NewEvaluator(run.Network, run.GameType)
	value, _ := champion.Value(run.GameType.Start())
	start := example{moversView(parsed(t, xiangqi.StartFEN)), soften(value + storedWeight*(1-value))}
	counts := map[example]int{}
	labeler := labeler{sampler: window.NewSampler(), champion: champion, random: rand.New(rand.NewPCG(1, 1))}
	labeler.label(100, func(l example) { counts[l]++ })
	if counts[start] != 100 || len(counts) < 50 {
		t.Errorf("the position gave %d examples, and its detours %d different ones, want 100 and about 50 or more", counts[start], len(counts)-1)
	}
}

func TestInterruption(t *testing.T) {
	run, _, _ := randomRun(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := options
	o.Progress = func(text string, _ float64) {
		if strings.Contains(text, "samples") {
			cancel()
		}
	}
	if n, err := Train(ctx, run, o); err != nil || !strings.Contains(n.Description, " 4096 samples") {
		t.Errorf("an interruption of training gave %v, or did not stop it, want a network after one step", err)
	}
	if _, err := Train(ctx, run, o); !errors.Is(err, context.Canceled) {
		t.Errorf("an interruption before training gave %v, want %v", err, context.Canceled)
	}
}

func TestFile(t *testing.T) {
	shape := model.Shape{Inputs: kingSquares * blockRows, Width: 32}
	n := quantise(shape.Tables(shape.RandomWeights(rand.New(rand.NewPCG(7, 8)))), options.Scale)
	n.Description = "abc"
	var buffer bytes.Buffer
	if err := n.Write(&buffer); err != nil {
		t.Fatal(err)
	}
	file := buffer.Bytes()
	const start = "\x20\x2f\xf3\x7a\x72\x3e\x10\x3c\x03\x00\x00\x00abc\xb8\x48\x23\x5f"
	if len(file) != 11_261_840+3 || !bytes.HasPrefix(file, []byte(start)) {
		t.Errorf("the file has %d bytes, and starts with %q, want 11261843 bytes that start with %q", len(file), file[:len(start)], start)
	}
	path := filepath.Join(t.TempDir(), "xiangqi.nnue")
	load := func(file []byte) (*Network, error) {
		if err := os.WriteFile(path, file, 0o666); err != nil {
			t.Fatal(err)
		}
		return Load(path)
	}
	if loaded, err := load(file); err != nil || *loaded != *n {
		t.Errorf("the network came back changed, or with %v", err)
	}
	for cause, damaged := range map[string][]byte{
		"ends too soon":  file[:1000],
		"another format": file[1:1000],
		"goes on":        append(slices.Clone(file), 0),
		"another shape":  slices.Insert(slices.Clone(file), 100, 0),
	} {
		_, err := load(damaged)
		errtest.Want(t, err, cause)
		errtest.Want(t, err, path)
	}
}
