// Package game is all that search, training and the arena know about a game:
// two seats, moves, chance, a verdict, and features for a network.
//
// Chance is explicit, as in OpenSpiel (Lanctot et al., 2019). A move that
// reveals a piece leaves a state whose mover is [Chance], and the outcome is
// played like any other move. Nothing may assume that seats alternate.
package game

// A Move is a player's action or an outcome of chance. Its bits belong to the
// game, and they never change, since stored games hold them.
type Move uint16

// MaxMoves bounds the number of moves in any state of any game.
const MaxMoves = 255

// A Seat is one of the two players. It need not be a colour: in banqi the first
// flip decides which colour a seat has.
type Seat uint8

const (
	// First is the seat that opens the game from its usual start: Red in xiangqi.
	First Seat = iota
	// Second is the other player.
	Second
	// Chance is the mover while an outcome is pending.
	Chance
)

// Other returns a player's opponent.
func (s Seat) Other() Seat { return s ^ 1 }

// A Game makes states under fixed [Rules]. It is safe for concurrent use.
type Game interface {
	// Name is the game's name on the command line and in files.
	Name() string
	// Rules returns the rules in force, with every default filled in.
	Rules() Rules
	// Start returns the usual starting state.
	Start() State
	// Parse reads a position in the game's FEN.
	Parse(position string) (State, error)
	// Encoder returns a new encoder by name, or the game's best one for "".
	Encoder(name string) (Encoder, error)
}

// A State is a position and the moves that led to it. It is not safe for
// concurrent use, even by readers.
type State interface {
	// Mover returns who acts next.
	Mover() Seat
	// AppendMoves appends the legal moves, or the possible outcomes of chance.
	// It ignores draws by rule, and allocates nothing if dst has room for
	// MaxMoves more.
	AppendMoves(dst []Move) []Move
	// Play makes a move that AppendMoves returned.
	Play(m Move)
	// Undo takes back the last move.
	Undo()
	// Judge says how the game stands when a player is to move. A search passes
	// its distance from the root as lookahead, and a repetition within those plies
	// ends the line at once if it is a draw. A referee passes 0.
	Judge(lookahead int) Verdict
	// Key hashes the position without its history, and with only what the features
	// show of its counters. States with equal keys have equal features.
	Key() uint64

	// Clone returns an independent copy, history included.
	Clone() State
	// CopyFrom makes this state equal to src, a state of the same game, reusing memory.
	CopyFrom(src State)
	// AppendSnapshot appends what an encoder needs of the position. A game's
	// snapshots all have one length. They are for memory, not for files.
	AppendSnapshot(dst []byte) []byte
	// Restore sets the state to a snapshot, with no history. AppendMoves then
	// gives the same moves in the same order as it did for the original.
	Restore(snapshot []byte)

	// FEN returns the position as text that Game.Parse reads.
	FEN() string
	// MoveText returns the text of a move in this state.
	MoveText(m Move) string
	// ParseMove reads a legal move; the error says why any other is refused.
	ParseMove(text string) (Move, error)
}

// A CheckingState is the state of a game with checks, no chance, and seats that
// alternate. Search follows its checks to find forced wins.
type CheckingState interface {
	State
	// ChecksFirst reorders the legal moves so that those that check come first, and counts those.
	ChecksFirst(moves []Move) int
}

// A ChanceState is the state of a game with chance. It never holds the deal, so
// a search cannot see it.
type ChanceState interface {
	State
	// Odds returns the probability of an outcome while Chance is the mover.
	Odds(outcome Move) float32
	// Dealt returns the pending outcome under the shuffle that deal numbers.
	Dealt(deal uint64) Move
}

// A PrivateState is the referee's state of a game whose players know different things.
type PrivateState interface {
	ChanceState
	// View returns a copy that holds only what seat knows.
	View(seat Seat) State
	// Seen returns what to play on seat's view when m is about to be played here.
	Seen(m Move, seat Seat) Move
}

// A ColouredState is the state of a game in which play decides who is Red.
type ColouredState interface {
	State
	// RedSeat returns the seat that has the red pieces, or First while none has.
	RedSeat() Seat
}

// RedSeat returns the seat that has the red pieces.
func RedSeat(s State) Seat {
	if coloured, ok := s.(ColouredState); ok {
		return coloured.RedSeat()
	}
	return First
}

// View returns a copy of s that holds only what seat knows.
func View(s State, seat Seat) State {
	if private, ok := s.(PrivateState); ok {
		return private.View(seat)
	}
	return s.Clone()
}

// Seen returns what seat sees of the move m that is about to be played on s.
func Seen(s State, m Move, seat Seat) Move {
	if private, ok := s.(PrivateState); ok {
		return private.Seen(m, seat)
	}
	return m
}

// Judge returns a referee's verdict on s. No game ends while chance is to move.
func Judge(s State) Verdict {
	if s.Mover() == Chance {
		return Verdict{}
	}
	return s.Judge(0)
}
