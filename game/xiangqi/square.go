package xiangqi

import "chuhe/game"

// The size of the board.
const (
	Files = 9
	Ranks = 10
)

// The two sides.
const (
	Red   = game.First
	Black = game.Second
)

// A Square is rank×16 + file, with file a and Red's back rank at 0. Any step
// off the board wraps around to a value that is no square, so walls need no tests.
type Square uint8

// noSquare holds captured pieces. Every step from it is off the board too.
const noSquare Square = 0xCC

// NewSquare returns the square on a file (0 to 8) and a rank (0 to 9).
func NewSquare(file, rank int) Square { return Square(rank<<4 | file) }

// File returns 0 for file a, up to 8 for file i.
func (s Square) File() int { return int(s & 15) }

// Rank returns 0 for Red's back rank, up to 9 for Black's.
func (s Square) Rank() int { return int(s >> 4) }

// String returns the square in ICCS, such as "h2".
func (s Square) String() string { return string([]byte{'a' + byte(s.File()), '0' + byte(s.Rank())}) }

func (s Square) onBoard() bool { return s.File() < Files && s.Rank() < Ranks }

// rankFor counts ranks from side's own back rank.
func (s Square) rankFor(side game.Seat) int {
	if side == Black {
		return Ranks - 1 - s.Rank()
	}
	return s.Rank()
}

func (s Square) inPalace(side game.Seat) bool {
	return s.onBoard() && s.File() >= 3 && s.File() <= 5 && s.rankFor(side) <= 2
}

func (s Square) onOwnHalf(side game.Seat) bool { return s.onBoard() && s.rankFor(side) <= 4 }

// Steps, to be added to a square. North is toward Black.
const (
	east  Square = 1
	west  Square = 256 - 1
	north Square = 16
	south Square = 256 - 16

	northEast Square = 17
	northWest Square = 15
	southEast Square = 256 - 15
	southWest Square = 256 - 17
)

var (
	straight = [4]Square{east, west, north, south}
	diagonal = [4]Square{northEast, northWest, southEast, southWest}
	forward  = [2]Square{north, south}

	// horseJumps are the two jumps over the leg in each straight direction.
	horseJumps = [4][2]Square{{18, 256 - 14}, {14, 256 - 18}, {33, 31}, {256 - 31, 256 - 33}}
	// horseOrigins are the two places, seen from a target, of the horses whose
	// leg lies in each diagonal direction.
	horseOrigins = [4][2]Square{{18, 33}, {14, 31}, {256 - 14, 256 - 31}, {256 - 18, 256 - 33}}
)

// NewMove returns the move between two squares, legal or not.
func NewMove(from, to Square) game.Move { return game.Move(from)<<8 | game.Move(to) }

// From returns the square that a move leaves.
func From(m game.Move) Square { return Square(m >> 8) }

// To returns the square that a move reaches.
func To(m game.Move) Square { return Square(m) }
