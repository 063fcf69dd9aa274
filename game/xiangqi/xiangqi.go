// Package xiangqi has the rules, text and feature encoding of Chinese chess.
//
// Repetition follows the Asian (WXF) rules as engines apply them; docs/rules.md
// states the procedure.
package xiangqi

import (
	"cmp"
	"fmt"

	"chuhe/game"
	"chuhe/game/internal/settings"
)

// Name is the game's name on the command line and in files.
const Name = "xiangqi"

// StartFEN is the usual starting position.
const StartFEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"

const defaultNoCaptureLimit = 120

type ruleSet struct {
	rules game.Rules
	start *Position
}

// New returns xiangqi under the given rules. Its states are of type *Position.
func New(rules game.Rules) (game.Game, error) {
	if err := settings.ValidateFixed(rules, Name); err != nil {
		return nil, err
	}
	rules.Repetition = cmp.Or(rules.Repetition, game.Asian)
	rules.NoCaptureLimit = cmp.Or(rules.NoCaptureLimit, defaultNoCaptureLimit)
	g := &ruleSet{rules: rules}
	var err error
	g.start, err = g.parse(StartFEN)
	return g, err
}

func (g *ruleSet) Name() string      { return Name }
func (g *ruleSet) Rules() game.Rules { return g.rules }
func (g *ruleSet) Start() game.State { return g.start.Clone() }

func (g *ruleSet) Parse(fen string) (game.State, error) {
	p, err := g.parse(fen)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (g *ruleSet) parse(fen string) (*Position, error) {
	p, err := ParseFEN(fen)
	if err != nil {
		return nil, err
	}
	p.chaseLoses = g.rules.Repetition == game.Asian
	p.noCaptureLimit = g.rules.NoCaptureLimit
	return p, nil
}

func (g *ruleSet) Encoder(name string) (game.Encoder, error) {
	if name != "" && name != encodingName {
		return nil, fmt.Errorf("xiangqi has no encoding %q: it may be from a newer version of Chuhe", name)
	}
	return new(encoder), nil
}
