package cli

import (
	"chuhe/game"
	"chuhe/game/all"
)

// positionFlags name a position of some game.
type positionFlags struct {
	Game string `default:"xiangqi" placeholder:"G" help:"xiangqi (default), banqi, banqi-simple or jieqi."`
	FEN  string `name:"fen" placeholder:"FEN" help:"The position (default: the start)."`
}

func (f positionFlags) state(rules game.Rules) (game.State, error) {
	g, err := all.Find(f.Game, rules)
	if err != nil {
		return nil, usageError{err}
	}
	if f.FEN == "" {
		return g.Start(), nil
	}
	return g.Parse(f.FEN)
}
