package protocol

import "time"

// Limits end a search at the first of them to be reached. A zero field is no limit.
type Limits struct {
	Nodes, Depth int
	MoveTime     time.Duration
	// Own is the mover's clock, and Opponent the other player's.
	Own, Opponent Clock
}

// A Clock is one player's time. The zero Clock means that there is none.
type Clock struct {
	Left time.Duration
	// Increment is added after each move.
	Increment time.Duration
	// MovesToGo is the number of moves until more time is given, or 0 if none is.
	MovesToGo int
}

// Running reports whether there is a clock.
func (c Clock) Running() bool { return c != Clock{} }

const (
	// expectedMoves is how many more moves a clock is always made to last.
	expectedMoves = 25
	// leastTime keeps an allotment from being taken for "no limit".
	leastTime = 100 * time.Microsecond
)

// Allot returns how long to think about this move, which is always above zero.
// Overhead is the time kept back for the move to reach the referee.
func (c Clock) Allot(overhead time.Duration) time.Duration {
	moves := expectedMoves
	if c.MovesToGo > 0 {
		moves = min(c.MovesToGo, expectedMoves)
	}
	usable := c.Left - overhead
	share := usable/time.Duration(moves) + c.Increment/4*3
	return max(min(share, usable/4*3), leastTime)
}

// Timed reports whether any of the limits is of time.
func (l Limits) Timed() bool { return l.MoveTime > 0 || l.Own.Running() }

// Time returns how long to think under these limits, or 0 if none of them is of time.
func (l Limits) Time(overhead time.Duration) time.Duration {
	switch {
	case !l.Own.Running():
		return l.MoveTime
	case l.MoveTime == 0:
		return l.Own.Allot(overhead)
	}
	return min(l.MoveTime, l.Own.Allot(overhead))
}
