package arena

// A Fault is a way to lose other than on the board.
type Fault string

// The faults. Journals and reports hold these values.
const (
	Crash       Fault = "crash"
	Hang        Fault = "hang"
	Flood       Fault = "flood"
	TimeLoss    Fault = "time loss"
	IllegalMove Fault = "illegal move"
)

// A forfeit is an error that costs a player one game, and lets the match go on.
type forfeit struct {
	fault  Fault
	detail string
}

func (f *forfeit) Error() string { return string(f.fault) + ": " + f.detail }
