package dataset

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/export"
	"chuhe/internal/store/output"
	"chuhe/internal/store/rundir"
	"chuhe/internal/testing/errtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// runOf stores a two-ply win for Red so many times.
func runOf(t *testing.T, games int) *export.Run {
	config := must(configs.Load("smoke"))
	config.Encoding, config.Train.SearchWeight = "tactics-1", 0
	dir, _, err := rundir.OpenOrCreate(t.TempDir(), func() (rundir.Initial, error) { return rundir.Initial{Config: config}, nil })
	s, g := must(config.NewGame()).Start(), &data.Game{Result: game.FirstWins, Ending: data.Resigned}
	for _, text := range []string{"h2e2", "h9g7"} {
		m := must(s.ParseMove(text))
		s.Play(m)
		g.Plies = append(g.Plies, data.Ply{Move: m, Policy: data.Certain(m)})
	}
	w := must(dir, err).NewWriter()
	must(0, errors.Join(w.Append(slices.Repeat([]*data.Game{g}, games)), w.Close()))
	return must(export.OpenRun(dir.Path, func(err error) { t.Error(err) }))
}

func tensor[T any](file []byte, name string) []T {
	var header map[string]struct {
		Offsets [2]int `json:"data_offsets"`
	}
	end := 8 + binary.LittleEndian.Uint64(file)
	must(0, json.Unmarshal(file[8:end], &header))
	raw := file[end:][header[name].Offsets[0]:header[name].Offsets[1]]
	values := make([]T, len(raw)/binary.Size(*new(T)))
	must(binary.Decode(raw, binary.LittleEndian, values))
	return values
}

func write(ctx context.Context, folder string, run *export.Run, threads int) (parts [][]byte, err error) {
	_, _, err = Write(ctx, output.Guard{}, folder, run, threads, func(string, float64) {})
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*"))) {
		parts = append(parts, must(os.ReadFile(path)))
	}
	return parts, err
}

func TestAPartHoldsTheTargets(t *testing.T) {
	part := must(write(t.Context(), t.TempDir(), runOf(t, 1), 1))[0]
	if got := tensor[float32](part, "value"); !slices.Equal(got, []float32{1, 0, 0, 0, 0, 1}) {
		t.Errorf("got the values %v, want a win and then a loss", got)
	}
	policy, offsets := tensor[float32](part, "policy"), tensor[int64](part, "move_offsets")
	if !slices.Equal(offsets, []int64{0, 44, 89}) || slices.Max(policy[:44]) != 1 || len(tensor[uint16](part, "move_features")) != 6*89 {
		t.Errorf("got the offsets %v and the policy %v, want 44 and 45 moves, and one that is certain", offsets, policy)
	}
	if golden := must(os.ReadFile("testdata/v1.safetensors")); !bytes.Equal(part, golden) {
		t.Error("the part differs from the golden file")
	}
}

func TestPartsDoNotDependOnTheThreads(t *testing.T) {
	run := runOf(t, partPositions/2+10)
	one, three := must(write(t.Context(), t.TempDir(), run, 1)), must(write(t.Context(), t.TempDir(), run, 3))
	if len(one) != 2 || len(tensor[float32](one[1], "value")) != 3*20 || !slices.EqualFunc(one, three, bytes.Equal) {
		t.Errorf("got %d and %d parts, want the same two, the last of 20 positions", len(one), len(three))
	}
}

func TestNothingIsOverwrittenOrLeftHalfDone(t *testing.T) {
	run, parent := runOf(t, 1), t.TempDir()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := write(cancelled, filepath.Join(parent, "out"), run, 2); !errors.Is(err, context.Canceled) || len(must(os.ReadDir(parent))) > 0 {
		t.Errorf("got %v, want it cancelled with nothing left", err)
	}
	must(write(t.Context(), parent, run, 1))
	_, err := write(t.Context(), parent, run, 1)
	errtest.Want(t, err, "not a new or empty folder")
}
