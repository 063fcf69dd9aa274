package game

// A Result is how a game stands. Stored games hold these values.
type Result uint8

// The results of a game.
const (
	Ongoing Result = iota
	FirstWins
	SecondWins
	Draw
)

// WinFor returns the result in which seat wins.
func WinFor(seat Seat) Result { return FirstWins + Result(seat) }

// Score returns 1 if seat won, -1 if it lost, and otherwise 0.
func (r Result) Score(seat Seat) int {
	switch r {
	case WinFor(seat):
		return 1
	case WinFor(seat.Other()):
		return -1
	}
	return 0
}

// String returns the result as PGN writes it.
func (r Result) String() string {
	switch r {
	case FirstWins:
		return "1-0"
	case SecondWins:
		return "0-1"
	case Draw:
		return "1/2-1/2"
	}
	return "*"
}

// A Verdict is a result with its grounds. The zero Verdict means that play goes on.
type Verdict struct {
	Result Result
	// PathDependent marks a result that the same position, reached by other
	// moves, might not have. It proves nothing about the position.
	PathDependent bool
	// Reason is a few words for people, such as "perpetual check".
	Reason string
}

// Over reports whether the game has ended.
func (v Verdict) Over() bool { return v.Result != Ongoing }

// An Oracle knows the results of some states under best play, as endgame tables do. It is safe for concurrent use.
type Oracle interface {
	// Exact returns the result of a state that the rules have not ended, or Ongoing if that is not known.
	Exact(s State) Result
}
