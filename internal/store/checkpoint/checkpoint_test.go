package checkpoint

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/architecture"
	"chuhe/internal/store/builtin"
	"chuhe/nn"
)

// toyCheckpoint is of a toy game, to keep the golden file small. Every number in it differs.
func toyCheckpoint() (*nn.Network, *Checkpoint) {
	a := architecture.Spec{
		Game: "toy", Encoding: game.Encoding{Name: "toy-1", Inputs: 2, MoveInputs: 3, PerMove: 1, Symmetries: 1},
		Shape: nn.Shape{Hidden: 32, Value: 32, Policy: 32},
	}
	champion := &nn.Network{Spec: a, Weights: make([]float32, a.Size())}
	c := Start(champion)
	c.Progress = Progress{Positions: 100, Samples: 256, Steps: 1, Owed: 44, ValueLoss: 0.5, PolicyLoss: 2.25}
	for i, values := range [][]float32{c.Weights, c.Mean, c.Variance, c.Average} {
		for j := range values {
			values[j] = float32(i*a.Size() + j)
		}
	}
	return champion, c
}

func TestCheckpointOpensWhole(t *testing.T) {
	champion, want := toyCheckpoint()
	fresh := filepath.Join(t.TempDir(), "checkpoint")
	if err := want.Save(fresh); err != nil {
		t.Fatal(err)
	}
	damaged := *want
	damaged.ValueLoss = math.NaN()
	if err := damaged.Save(fresh); !errors.Is(err, ErrDiverged) {
		t.Errorf("got %v, want %v", err, ErrDiverged)
	}
	for _, path := range []string{fresh, "testdata/v1.safetensors"} {
		if got, err := Load(path, champion.Spec); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs: %v, want the checkpoint that was saved", path, err)
		}
	}
}

func TestCheckpointStatesItsArchitecture(t *testing.T) {
	champion, c := toyCheckpoint()
	path := filepath.Join(t.TempDir(), "checkpoint")
	if err := c.Save(path); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(path, architecture.Spec{}); err != nil || got.Spec != champion.Spec {
		t.Errorf("with no champion: got %v, want the architecture that was saved", err)
	}
	metadata := c.Spec.Metadata()
	metadata["architecture"] = "future-9"
	if err := c.decode(format.Encode(metadata, c.tensors())); !errors.Is(err, nn.ErrNewer) {
		t.Errorf("with an unknown architecture: got %v, want %v", err, nn.ErrNewer)
	}
}

func TestWideningKeepsWhatTheNetworkComputes(t *testing.T) {
	g, err := all.Find("xiangqi", game.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	narrow, err := builtin.Load("xiangqi")
	if err != nil {
		t.Fatal(err)
	}
	shape := nn.Shape{Hidden: 2*narrow.Hidden + 32, Value: narrow.Value + 32, Policy: narrow.Policy + 32}
	c := Start(narrow).Widened(shape, 1)
	if c.Spec.Shape != shape || !slices.Equal(c.Weights, c.Average) {
		t.Fatalf("got the shape %+v, want %+v, with the weights and their average split alike", c.Spec.Shape, shape)
	}
	before, _ := narrow.NewFloatEvaluator(narrow.Weights, g)
	after, _ := c.Spec.NewFloatEvaluator(c.Averaged().Weights, g)
	random := rand.New(rand.NewPCG(1, 2))
	for s := g.Start(); !game.Judge(s).Over(); {
		moves := s.AppendMoves(nil)
		var answers [2][]float32
		for i, e := range []*architecture.FloatEvaluator{before, after} {
			logits := make([]float32, len(moves))
			value, draw := e.Value(s)
			e.Policy(s, moves, logits)
			answers[i] = append(logits, value, draw)
		}
		if !slices.EqualFunc(answers[0], answers[1], func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
			t.Fatalf("%s: got %v, want %v", s.FEN(), answers[1], answers[0])
		}
		s.Play(moves[random.IntN(len(moves))])
	}
}

func FuzzCheckpoint(f *testing.F) {
	golden, _ := os.ReadFile("testdata/v1.safetensors")
	f.Add(golden)
	f.Fuzz(func(t *testing.T, content []byte) {
		champion, _ := toyCheckpoint()
		if err := Start(champion).decode(content); err != nil && !errors.Is(err, nn.ErrDamaged) && !errors.Is(err, nn.ErrNewer) {
			t.Errorf("got %v, want ErrDamaged or ErrNewer", err)
		}
	})
}
