// Package record reads and writes xiangqi games in the formats that people and
// their tools use. It reads PGN, XQF and DhtmlXQ, and writes PGN; moves may be
// in ICCS, WXF or Chinese notation. PGN also holds the games with covered
// pieces, each ply with its reveals. docs/records.md describes them.
package record

import "chuhe/game"

// A Game is the main line of a record.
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
	// Result is the record's word, and game.Ongoing where it has none.
	Result game.Result
	// Comments[n] follows the first n plies, so Comments[0] opens the game. It may be nil.
	Comments map[int]string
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
