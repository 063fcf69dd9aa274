// Package jieqi has the rules, text and feature encoding of xiangqi played with
// covered pieces. docs/hidden-games.md states the rules.
//
// Only the capturer learns what a covered piece was. So a [Position] is either
// the referee's, or one player's view, whose own pool still counts such losses.
package jieqi

import (
	"cmp"
	"fmt"

	"chuhe/game"
	"chuhe/game/internal/settings"
)

// Name is the game's name on the command line and in files.
const Name = "jieqi"

// StartFEN is the usual starting position.
const StartFEN = "xxxxkxxxx/9/1x5x1/x1x1x1x1x/9/9/X1X1X1X1X/1X5X1/9/XXXXKXXXX w R2A2C2P5N2B2r2a2c2p5n2b2 0 1"

const defaultNoCaptureLimit = 80

type variant struct{ rules game.Rules }

// New returns jieqi under the given rules. Its states are of type *Position.
func New(rules game.Rules) (game.Game, error) {
	if err := settings.ValidateFixed(rules, Name); err != nil {
		return nil, err
	}
	return &variant{game.Rules{
		Repetition:     cmp.Or(rules.Repetition, game.Asian),
		NoCaptureLimit: cmp.Or(rules.NoCaptureLimit, defaultNoCaptureLimit),
	}}, nil
}

func (g *variant) Name() string      { return Name }
func (g *variant) Rules() game.Rules { return g.rules }

func (g *variant) Start() game.State {
	start, err := g.Parse(StartFEN)
	if err != nil {
		panic(err)
	}
	return start
}

func (g *variant) Encoder(name string) (game.Encoder, error) {
	if name != "" && name != encodingName {
		return nil, fmt.Errorf("jieqi has no encoding %q: it may be from a newer version of Chuhe", name)
	}
	return new(encoder), nil
}
