// Package data keeps games with their search targets: on disk in shards, and in
// memory in the replay window that training samples.
//
// Games are stored as moves, not as features, so old games can train a new
// architecture. docs/formats.md describes the files.
package data

import "chuhe/game"

// A Source says where a game came from. Stored games hold these values.
type Source uint8

// The sources of games.
const (
	// SelfPlay is the champion against itself.
	SelfPlay Source = iota
	// Gate is a candidate against the champion.
	Gate
	// Imported is a game from outside. It has no search values.
	Imported
)

// An Ending says what stopped a game. Stored games hold these values.
type Ending uint8

// The ways in which a game stops.
const (
	// ByRule means that replaying the moves gives the result.
	ByRule Ending = iota
	// Resigned means that search saw a lost position.
	Resigned
	// TooLong is a draw declared at the limit on a game's length.
	TooLong
	// Stated means that the result, which may be game.Ongoing, is a record's word.
	Stated
)

// MaxPlies bounds the length of a stored game.
const MaxPlies = 1 << 14

// A Game is one game as training needs it.
type Game struct {
	// Start is the first position's FEN, or "" for the usual one.
	Start  string
	Plies  []Ply
	Result game.Result
	Ending Ending
	Source Source
	// Generation numbers the champion that played.
	Generation int
}

// A Ply is a move, with what search thought of the position before it.
type Ply struct {
	Move game.Move
	// Value is the mover's chance to win less its chance to lose, and Draw its chance to draw.
	Value, Draw float32
	// Policy is empty for a ply that teaches nothing: a forced opening move, or an outcome of chance.
	Policy Policy
}

// Positions counts the plies that carry targets.
func (g *Game) Positions() int {
	n := 0
	for i := range g.Plies {
		if g.Plies[i].Policy.Len > 0 {
			n++
		}
	}
	return n
}
