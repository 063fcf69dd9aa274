package train

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"chuhe/game"
	"chuhe/nn"
)

// toyCheckpoint is of a toy game, to keep the golden file small. Every number in it differs.
func toyCheckpoint() (*nn.Network, *Checkpoint) {
	a := nn.Architecture{
		Game: "toy", Encoding: game.Encoding{Name: "toy-1", Inputs: 2, MoveInputs: 3, PerMove: 1, Symmetries: 1},
		Shape: nn.Shape{Hidden: 32, Value: 32, Policy: 32},
	}
	champion := a.Network(make([]float32, a.Size()))
	c := Start(champion)
	c.Progress = Progress{Positions: 100, Samples: 256, Steps: 1, Owed: 44, ValueLoss: 0.5, PolicyLoss: 2.25}
	for i, values := range [][]float32{c.solver.Weights, c.solver.Mean, c.solver.Variance, c.solver.Average} {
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
	if err := damaged.Save(fresh); !errors.Is(err, ErrNotFinite) {
		t.Errorf("got %v", err)
	}
	for _, path := range []string{fresh, "testdata/v1.safetensors"} {
		if got, err := Load(path, champion); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs: %v", path, err)
		}
	}
}

func FuzzCheckpoint(f *testing.F) {
	golden, _ := os.ReadFile("testdata/v1.safetensors")
	f.Add(golden)
	f.Fuzz(func(t *testing.T, content []byte) {
		champion, _ := toyCheckpoint()
		if err := Start(champion).decode(content); err != nil && !errors.Is(err, nn.ErrDamaged) && !errors.Is(err, nn.ErrNewer) {
			t.Errorf("got %v", err)
		}
	})
}
