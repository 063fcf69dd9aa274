// Package record reads and writes xiangqi games in the formats that people and
// their tools use. It reads PGN, XQF, DhtmlXQ and CCBridge's files, and writes PGN and XQF; moves may be
// in ICCS, WXF or Chinese notation. PGN also holds the games with covered
// pieces, each ply with its reveals. docs/records.md describes them.
package record

import (
	"cmp"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/game/banqi"
)

// A Game is a record: its main line, with comments, signs and variations as in a [Line].
type Game struct {
	// Tags are in the record's order, under their PGN names. FEN, Result and
	// Format are only what a file said: WritePGN makes its own.
	Tags []Tag
	// Variant names the game if it has covered pieces, and is "" for xiangqi.
	Variant string
	// Start is the first position's FEN, or "" for the usual one.
	Start string
	// Moves include the outcomes of chance.
	Moves []game.Move
	// Result is what the record states, and game.Ongoing where it has none.
	Result game.Result
	// Comments[n] follows the first n plies, so Comments[0] opens the game. It may be nil.
	Comments   map[int]string
	Signs      map[int][]string
	Variations map[int][]Line
	// Doubts say where the record could be read in another way, and which variations are flawed. The writers ignore them.
	Doubts []error
}

// A Tag is a fact about a game, such as Event, Date, Red or Black.
type Tag struct{ Name, Value string }

// Final returns the position after the last move, or says which move is illegal.
func (g Game) Final() (game.State, error) {
	state, err := g.First()
	if err == nil {
		_, err = game.PlyTexts(state, g.Moves)
	}
	return state, err
}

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
	gameType, err := all.Find(g.Name(), game.Rules{})
	if err != nil {
		return nil, err
	}
	if g.Start == "" {
		return gameType.Start(), nil
	}
	return gameType.Parse(g.Start)
}

// PlayerTags returns the names of the tags for the first and second seat of a
// game. In banqi play decides the colours, so tags and results go by seat.
func PlayerTags(gameName string) [2]string {
	if gameName == banqi.Name {
		return [2]string{"First", "Second"}
	}
	return [2]string{"Red", "Black"}
}
