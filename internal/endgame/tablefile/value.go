package tablefile

// A Value is what a table says of a position, for the side to move.
//
// A win or a loss has a distance: the plies to the next capture or mate, when the winner hurries and the loser delays.
// Any other value is a draw, unless it says that a side may lose by a ruling on repetition. Such a result depends on
// how the game has gone, which a table cannot hold. A win too slow for the no-capture limit is marked in the same way.
type Value uint8

// The values without a distance. The two doubts may be combined.
const (
	Draw Value = iota
	MoverInDoubt
	OpponentInDoubt
	_
	// Illegal marks a number that stands for no position. Files hold anything there, whatever compresses best.
	Illegal

	firstDecided = 8
)

// NoCaptureLimit is the limit that tables are made for, and so the longest distance.
const NoCaptureLimit = 120

// Win returns the value of a win at a distance.
func Win(distance int) Value { return Value(firstDecided + 2*distance + 1) }

// Loss returns the value of a loss at a distance, which is 0 if there is no legal move.
func Loss(distance int) Value { return Value(firstDecided + 2*distance) }

// Undecided reports whether v is a draw or in doubt.
func (v Value) Undecided() bool { return v < Illegal }

// Wins reports whether the side to move wins.
func (v Value) Wins() bool { return v >= firstDecided && v&1 == 1 }

// Loses reports whether the side to move loses.
func (v Value) Loses() bool { return v >= firstDecided && v&1 == 0 }

// Distance is 0 for an undecided value.
func (v Value) Distance() int { return max(int(v)-firstDecided, 0) / 2 }

// MoverMayLose reports whether the side to move loses or is in doubt.
func (v Value) MoverMayLose() bool { return v.Loses() || v.Undecided() && v&MoverInDoubt != 0 }

// OpponentMayLose reports the same for the other side.
func (v Value) OpponentMayLose() bool { return v.Wins() || v.Undecided() && v&OpponentInDoubt != 0 }
