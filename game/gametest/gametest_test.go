package gametest

import (
	"fmt"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A witness turns a failure into a panic with its message.
type witness struct{ testing.TB }

func (witness) Fatal(args ...any)                 { panic(fmt.Sprint(args...)) }
func (witness) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// A flawed game is xiangqi with one method wrong.
type flawed struct {
	game.Game
	flaw string
}

type flawedState struct {
	game.State
	flaw string
}

type flawedEncoder struct {
	game.Encoder
	flaw string
}

func inner(s game.State) game.State {
	if f, ok := s.(flawedState); ok {
		return f.State
	}
	return s
}

func (g flawed) Start() game.State { return flawedState{g.Game.Start(), g.flaw} }

func (g flawed) Encoder(name string) (game.Encoder, error) {
	e, err := g.Game.Encoder(name)
	return flawedEncoder{e, g.flaw}, err
}

func (s flawedState) CopyFrom(src game.State) { s.State.CopyFrom(inner(src)) }

func (s flawedState) Undo() {
	if s.flaw != "Undo gave" {
		s.State.Undo()
	}
}

func (s flawedState) Clone() game.State {
	if s.flaw == "shares memory" {
		return s
	}
	return s.State.Clone()
}

func (e flawedEncoder) Moves(s game.State, moves []game.Move, symmetry int) []uint16 {
	return e.Encoder.Moves(inner(s), moves, symmetry)
}

func (e flawedEncoder) Position(s game.State, symmetry int) []uint16 {
	if e.flaw == "features outside" {
		return []uint16{65535}
	}
	return e.Encoder.Position(inner(s), symmetry)
}

func TestBreachesAreFound(t *testing.T) {
	g, _ := xiangqi.New(game.Rules{})
	for _, flaw := range []string{"Undo gave", "shares memory", "features outside"} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, flaw) {
					t.Errorf("got %s, want %q", got, flaw)
				}
			}()
			Check(witness{t}, flawed{g, flaw})
		}()
	}
}
