package nn

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/architecture"
	"chuhe/internal/testing/errtest"
)

func small(t testing.TB) (game.Game, *Network) {
	t.Helper()
	g, _ := xiangqi.New(game.Rules{})
	n, err := New(g, Shape{Hidden: 32, Value: 32, Policy: 32}, rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		t.Fatal(err)
	}
	n.Generation = 12
	return g, n
}

func TestFileRoundTrip(t *testing.T) {
	_, n := small(t)
	path := filepath.Join(t.TempDir(), "n.safetensors")
	if err := n.Save(path); err != nil {
		t.Fatal(err)
	}
	back, err := Load(path)
	if err != nil || back.Spec != n.Spec || back.Generation != 12 || !slices.Equal(back.Weights, n.Weights) {
		t.Fatalf("no round trip: %v, want the network that was saved", err)
	}
	n.Weights[5] = float32(math.NaN())
	errtest.Want(t, n.Save(path), "not finite")
	if _, err := Load(path); err != nil {
		t.Errorf("the last good file was harmed: %v", err)
	}
}

// The golden file is of a toy game, to keep it small. Its weights count up in steps of 1/1024.
func TestGoldenFiles(t *testing.T) {
	// Those that are re-saved or edited went through the reference safetensors library, the latter without the checksum.
	for _, name := range []string{"v1", "v2", "v1-resaved", "v2-resaved", "v2-edited"} {
		t.Run(name, func(t *testing.T) { checkGolden(t, "testdata/"+name+".safetensors") })
	}
}

func TestDamageIsCaughtInFilesOfOtherPrograms(t *testing.T) {
	resaved, _ := os.ReadFile("testdata/v2-resaved.safetensors")
	edited, _ := os.ReadFile("testdata/v2-edited.safetensors")
	resaved[len(resaved)/2] ^= 1
	for message, content := range map[string][]byte{
		"checksum is wrong": resaved, "inside the file": edited[:len(edited)-2], "follow its last tensor": append(slices.Clone(edited), 0),
		"not finite": append(slices.Clone(edited[:len(edited)-4]), 0xFF, 0xFF, 0xFF, 0xFF),
	} {
		if _, err := Decode(content); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

func TestTheFirstLayerIsCompactUnlessThatWouldRoundIt(t *testing.T) {
	_, n := small(t)
	compact, _ := n.Encode()
	n.Weights[0] = 0.0001
	full, _ := n.Encode()
	back, err := Decode(full)
	if saved := 2 * len(n.Divide(n.Weights)[0].Data); err != nil || back.Weights[0] != 0.0001 || len(full)-len(compact) < saved {
		t.Errorf("got %v, and %d bytes against %d; want the weight kept, and %d bytes saved without it", err, len(full), len(compact), saved)
	}
}

func checkGolden(t *testing.T, path string) {
	n, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	want := architecture.Spec{Game: "toy", Encoding: game.Encoding{Name: "toy-1", Inputs: 2, MoveInputs: 3, PerMove: 1, Symmetries: 1}, Shape: Shape{Hidden: 32, Value: 32, Policy: 32}}
	if n.Spec != want || n.Generation != 7 {
		t.Fatalf("got %+v, want %+v at generation 7", n.Spec, want)
	}
	for i, w := range n.Weights {
		if w != float32(i)/1024 {
			t.Fatalf("weight %d is %v, want %v", i, w, float32(i)/1024)
		}
	}
}

func TestMissingDamagedAndNewerDiffer(t *testing.T) {
	_, n := small(t)
	whole, _ := n.Encode()
	flipped := slices.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	replaced := func(old, changed string) []byte { return bytes.Replace(whole, []byte(old), []byte(changed), 1) }
	for _, c := range []struct {
		content []byte
		kind    error
		message string
	}{
		{nil, fs.ErrNotExist, "is missing"},
		{[]byte{}, ErrDamaged, "is damaged"},
		{[]byte("this is no network at all"), ErrDamaged, "is damaged"},
		{whole[:len(whole)-4], ErrDamaged, "is damaged: its checksum"},
		{flipped, ErrDamaged, "is damaged: its checksum"},
		{replaced(`"generation":"12"`, `"generation":"13"`), ErrDamaged, "is damaged"},
		{replaced(`"format_version":"2"`, `"format_version":"9"`), ErrNewer, "is from a newer version"},
	} {
		path := filepath.Join(t.TempDir(), "n.safetensors")
		if c.content != nil {
			_ = os.WriteFile(path, c.content, 0o600)
		}
		if _, err := Load(path); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), path+" "+c.message) {
			t.Errorf("got %v, want %q", err, c.message)
		}
	}
}

func TestEvaluatorRefusesAnotherGameOrEncoding(t *testing.T) {
	for message, spoil := range map[string]func(*Network){
		"plays banqi, not xiangqi": func(n *Network) { n.Game = "banqi" },
		`no encoding "future-9"`:   func(n *Network) { n.Encoding.Name = "future-9" },
		"the network's inputs":     func(n *Network) { n.Encoding.Inputs-- },
	} {
		g, n := small(t)
		spoil(n)
		_, err := NewEvaluator(n, g)
		errtest.Want(t, err, message)
	}
}

func TestEvaluatorDoesNotAllocate(t *testing.T) {
	g, n := small(t)
	e, _ := NewEvaluator(n, g)
	s, moves, logits := g.Start(), make([]game.Move, 0, game.MaxMoves), make([]float32, game.MaxMoves)
	if allocations := testing.AllocsPerRun(20, func() {
		moves = s.AppendMoves(moves[:0])
		e.Value(s)
		e.Policy(s, moves, logits)
		s.Play(moves[len(moves)/2])
	}); allocations > 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range []string{"v1", "v2-edited"} {
		golden, _ := os.ReadFile("testdata/" + name + ".safetensors")
		f.Add(golden)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		n, err := Decode(content)
		if err != nil {
			if !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNewer) {
				t.Fatalf("an error of no kind: %v, want ErrDamaged or ErrNewer", err)
			}
		} else if len(n.Weights) != n.Size() {
			t.Fatalf("%d weights for %+v, want %d", len(n.Weights), n.Spec, n.Size())
		}
	})
}
