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
)

func small(t testing.TB) (game.Game, *Network) {
	t.Helper()
	rules, _ := xiangqi.New(game.Rules{})
	n, err := New(rules, Shape{32, 32, 32}, rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		t.Fatal(err)
	}
	n.Generation = 12
	return rules, n
}

func TestFileRoundTrip(t *testing.T) {
	_, n := small(t)
	path := filepath.Join(t.TempDir(), "n.safetensors")
	if err := n.Save(path); err != nil {
		t.Fatal(err)
	}
	back, err := Load(path)
	if err != nil || back.Architecture != n.Architecture || back.Generation != 12 || !slices.Equal(back.Weights, n.Weights) {
		t.Fatalf("no round trip: %v", err)
	}
	n.Weights[5] = float32(math.NaN())
	if err := n.Save(path); err == nil || !strings.Contains(err.Error(), "not finite") {
		t.Errorf("got %v", err)
	}
	if _, err := Load(path); err != nil {
		t.Errorf("the last good file was harmed: %v", err)
	}
}

// The golden file is of a toy game, to keep it small. Its weights count up in steps of 1/1024.
func TestGoldenFile(t *testing.T) {
	n, err := Load("testdata/v1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	want := Architecture{"toy", game.Encoding{Name: "toy-1", Inputs: 2, MoveInputs: 3, PerMove: 1, Symmetries: 1}, Shape{32, 32, 32}}
	if n.Architecture != want || n.Generation != 7 {
		t.Fatalf("got %+v", n.Architecture)
	}
	for i, w := range n.Weights {
		if w != float32(i)/1024 {
			t.Fatalf("weight %d is %v", i, w)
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
		{replaced(`"format_version":"1"`, `"format_version":"9"`), ErrNewer, "is from a newer version"},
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
		rules, n := small(t)
		spoil(n)
		if _, err := NewEvaluator(n, rules); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

func TestEvaluatorDoesNotAllocate(t *testing.T) {
	rules, n := small(t)
	e, _ := NewEvaluator(n, rules)
	s, moves, logits := rules.Start(), make([]game.Move, 0, game.MaxMoves), make([]float32, game.MaxMoves)
	if allocations := testing.AllocsPerRun(20, func() {
		moves = s.AppendMoves(moves[:0])
		e.Value(s)
		e.Policy(s, moves, logits)
		s.Play(moves[len(moves)/2])
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzDecode(f *testing.F) {
	golden, _ := os.ReadFile("testdata/v1.safetensors")
	f.Add(golden)
	f.Fuzz(func(t *testing.T, content []byte) {
		n, err := Decode(content)
		if err != nil {
			if !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNewer) {
				t.Fatalf("an error of no kind: %v", err)
			}
		} else if len(n.Weights) != n.Size() {
			t.Fatalf("%d weights for %+v", len(n.Weights), n.Architecture)
		}
	})
}
