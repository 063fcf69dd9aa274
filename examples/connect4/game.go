package main

import (
	"fmt"
	"strings"

	"chuhe/game"
	"chuhe/game/all"
)

const name = "connect4"

func init() {
	all.Register(name, func(game.Rules) (game.Game, error) { return connectFour{}, nil })
}

// connectFour is the game. It has no rules on which referees differ.
type connectFour struct{}

func (connectFour) Name() string      { return name }
func (connectFour) Rules() game.Rules { return game.Rules{} }
func (connectFour) Start() game.State { return new(board) }

// Parse reads what board.FEN writes.
func (connectFour) Parse(text string) (game.State, error) {
	b, stacks := new(board), strings.Split(text, "/")
	if len(stacks) != columns {
		return nil, fmt.Errorf("%q does not have %d columns", text, columns)
	}
	for column, stack := range stacks {
		if len(stack) > rows || strings.Trim(stack, letters) != "" {
			return nil, fmt.Errorf("column %d is not up to %d of x and o", column+1, rows)
		}
		for _, letter := range stack {
			b.discs[strings.IndexRune(letters, letter)] |= b.landing(game.Move(column))
		}
	}
	return b, nil
}

func (connectFour) Encoder(encoding string) (game.Encoder, error) {
	e := new(encoder)
	if encoding != "" && encoding != e.Encoding().Name {
		return nil, fmt.Errorf("%s has no encoding %q", name, encoding)
	}
	return e, nil
}
