package record

import (
	"cmp"

	"chuhe/data/record/internal/draft"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/game/banqi"
)

// Name returns the name of the game that was played.
func (g Game) Name() string { return cmp.Or(g.Variant, all.Default) }

// SetGame says by name which game was played.
func (g *Game) SetGame(name string) {
	if g.Variant = name; name == all.Default {
		g.Variant = ""
	}
}

// First returns the state before the first move, under the game's default rules.
func (g Game) First() (game.State, error) {
	rules, err := all.Find(g.Name(), game.Rules{})
	if err != nil {
		return nil, err
	}
	if g.Start == "" {
		return rules.Start(), nil
	}
	return rules.Parse(g.Start)
}

// PlayerTags returns the names of the tags for the first and second seat of a
// game. In banqi play decides the colours, so tags and results go by seat.
func PlayerTags(gameName string) [2]string {
	if gameName == banqi.Name {
		return [2]string{"First", "Second"}
	}
	return [2]string{"Red", "Black"}
}

// replayVariant plays the words of a game with covered pieces.
func replayVariant(d *draft.Draft) (r replay) {
	usual, _ := Game{Variant: d.Variant}.First()
	state, err := Game{Variant: d.Variant, Start: d.FEN}.First()
	if err != nil {
		return replay{start: d.FEN, err: err}
	}
	if start := state.FEN(); start != usual.FEN() {
		r.start = start
	}
	for i, word := range d.Words {
		if r.moves, r.err = game.PlayPly(state, word, r.moves); r.err != nil {
			r.failedPly = i + 1
			break
		}
	}
	return r
}
