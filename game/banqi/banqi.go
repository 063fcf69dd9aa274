// Package banqi has the rules, text and feature encoding of Chinese dark chess,
// in its Taiwanese form and in a simpler one. docs/hidden-games.md states the rules.
package banqi

import (
	"cmp"
	"fmt"

	"chuhe/game"
	"chuhe/game/internal/settings"
)

// The games' names on the command line and in files.
const (
	Name       = "banqi"
	SimpleName = "banqi-simple"
)

const (
	startBoard = "XXXXXXXX/XXXXXXXX/XXXXXXXX/XXXXXXXX"
	fullPool   = "G1A2E2R2H2C2S5g1a2e2r2h2c2s5"

	defaultNoCaptureLimit  = 60
	defaultRepetitionLimit = 3
)

// A variant is one of the two games under fixed rules.
type variant struct {
	name  string
	rules game.Rules
	// simple marks banqi-simple, whose cannon does not jump.
	simple bool
	*captureTable
	start game.State
}

// New returns Taiwanese banqi. Its states are of type *Position.
func New(rules game.Rules) (game.Game, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	rules.RepetitionLimit = cmp.Or(rules.RepetitionLimit, defaultRepetitionLimit)
	return (&variant{name: Name, rules: rules, captureTable: newCaptureTable(true)}).startingWith("-")
}

// NewSimple returns banqi-simple. Its states are of type *Position.
func NewSimple(rules game.Rules) (game.Game, error) {
	if err := settings.ValidateFixed(rules, SimpleName); err != nil {
		return nil, err
	}
	return (&variant{name: SimpleName, rules: rules, simple: true, captureTable: newCaptureTable(false)}).startingWith("r")
}

func (v *variant) startingWith(colour string) (game.Game, error) {
	if v.rules.Repetition == game.CheckOnly {
		return nil, fmt.Errorf("%s has no check, and so no %q rules", v.name, game.CheckOnly)
	}
	v.rules.Repetition = ""
	v.rules.NoCaptureLimit = cmp.Or(v.rules.NoCaptureLimit, defaultNoCaptureLimit)
	var err error
	v.start, err = v.Parse(startBoard + " " + colour + " " + fullPool)
	return v, err
}

func (v *variant) Name() string      { return v.name }
func (v *variant) Rules() game.Rules { return v.rules }
func (v *variant) Start() game.State { return v.start.Clone() }

func (v *variant) Encoder(name string) (game.Encoder, error) {
	if name != "" && name != encodingName {
		return nil, fmt.Errorf("%s has no encoding %q: it may be from a newer version of Chuhe", v.name, name)
	}
	return new(encoder), nil
}
