package game

// An Encoding is the shape of a game's features. Networks name the encoding
// that they were trained on, so a released one never changes.
type Encoding struct {
	Name string
	// Inputs is the number of position features.
	Inputs int
	// MoveInputs is the number of move features, and PerMove how many each move has.
	MoveInputs, PerMove int
	// Symmetries is the number of equivalent views of a position; view 0 is the plain one.
	Symmetries int
}

// An Encoder turns a state in which a player is to move into a network's
// inputs, as that player sees it. It is not safe for concurrent use, and each
// result is its own memory, good until the same method is called again.
type Encoder interface {
	Encoding() Encoding
	// Position lists the active position features. One listed twice counts twice.
	Position(s State, symmetry int) []uint16
	// Moves lists Encoding.PerMove features for each of the legal moves in turn.
	Moves(s State, moves []Move, symmetry int) []uint16
}
