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

// Features are a network's inputs for one state, seen by its mover.
type Features struct {
	// Position lists the active position features. One listed twice counts twice.
	Position []uint16
	// Moves lists Encoding.PerMove features for each move in turn.
	Moves []uint16
}

// An Encoder turns states into features. It is not safe for concurrent use.
type Encoder interface {
	Encoding() Encoding
	// Encode describes s, where a player is to move, and its legal moves. The
	// result is the encoder's own memory, good until the next call.
	Encode(s State, moves []Move, symmetry int) Features
}
