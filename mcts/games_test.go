package mcts

import (
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// blind knows nothing, so whatever a search finds with it comes from the rules.
type blind struct{}

func (blind) Value(game.State) (value, draw float32)               { return 0, 0 }
func (blind) Policy(_ game.State, _ []game.Move, logits []float32) { clear(logits) }

// noisy gives uneven answers that depend only on the position, which makes deep, lopsided trees.
type noisy struct{}

func (noisy) Value(s game.State) (value, draw float32) { return float32(s.Key()%101)/100 - 0.5, 0.25 }

func (noisy) Policy(s game.State, moves []game.Move, logits []float32) {
	for i, m := range moves {
		logits[i] = float32((s.Key() ^ uint64(m)) % 13)
	}
}

func position(t testing.TB, fen, moves string) game.State {
	t.Helper()
	s, err := xiangqi.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	for text := range strings.FieldsSeq(moves) {
		s.Play(move(t, s, text))
	}
	return s
}

func move(t testing.TB, s game.State, text string) game.Move {
	t.Helper()
	m, err := s.ParseMove(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func treeAt(s game.State, simulations int) *Tree {
	t := New(PlayParams(), simulations*BytesPerSimulation)
	t.Reset(s)
	return t
}

// A turn is a state of a game that is written out as a tree, to test chance and seats that do not alternate.
type turn struct {
	mover  game.Seat
	next   []*turn
	odds   []float32
	result game.Result
}

func ends(result game.Result) *turn          { return &turn{result: result} }
func picks(s game.Seat, next ...*turn) *turn { return &turn{mover: s, next: next} }
func rolls(odds []float32, next ...*turn) *turn {
	return &turn{mover: game.Chance, odds: odds, next: next}
}

type toyState struct {
	game.ChanceState // the methods that search never calls
	path             []*turn
	keys             uint64
}

func toy(root *turn) *toyState { return &toyState{path: []*turn{root}} }

func (s *toyState) now() *turn               { return s.path[len(s.path)-1] }
func (s *toyState) Mover() game.Seat         { return s.now().mover }
func (s *toyState) Play(m game.Move)         { s.path = append(s.path, s.now().next[m]) }
func (s *toyState) Undo()                    { s.path = s.path[:len(s.path)-1] }
func (s *toyState) Odds(m game.Move) float32 { return s.now().odds[m] }
func (s *toyState) Judge(int) game.Verdict   { return game.Verdict{Result: s.now().result} }
func (s *toyState) CopyFrom(src game.State)  { s.path = append(s.path[:0], src.(*toyState).path...) }

// Key differs from call to call, so that no two nodes are transpositions.
func (s *toyState) Key() uint64 {
	s.keys++
	return s.keys << 40
}

func (s *toyState) Clone() game.State {
	clone := new(toyState)
	clone.CopyFrom(s)
	return clone
}

func (s *toyState) AppendMoves(dst []game.Move) []game.Move {
	for i := range s.now().next {
		dst = append(dst, game.Move(i))
	}
	return dst
}
