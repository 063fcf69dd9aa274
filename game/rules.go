package game

import "fmt"

// The values of Rules.Repetition.
const (
	// Asian is the WXF rule: perpetual check loses, and so does perpetual chase.
	Asian = "asian"
	// CheckOnly punishes perpetual check alone, as older engines do.
	CheckOnly = "check-only"
)

// MaxNoCaptureLimit is the largest value of Rules.NoCaptureLimit.
const MaxNoCaptureLimit = 10000

// Rules are the points on which referees differ. A zero field means the game's default.
type Rules struct {
	// Repetition is Asian or CheckOnly.
	Repetition string `json:"repetition" toml:"repetition"`
	// NoCaptureLimit is the number of plies without a capture that draws.
	NoCaptureLimit int `json:"no_capture_limit" toml:"no_capture_limit"`
	// RepetitionLimit is the occurrence of a position that draws. Only banqi has a choice.
	RepetitionLimit int `json:"repetition_limit,omitempty" toml:"repetition_limit"`
}

// Validate names the first field that is out of range.
func (r Rules) Validate() error {
	if r.Repetition != "" && r.Repetition != Asian && r.Repetition != CheckOnly {
		return fmt.Errorf("repetition is %q, not %q or %q", r.Repetition, Asian, CheckOnly)
	}
	if r.NoCaptureLimit < 0 || r.NoCaptureLimit > MaxNoCaptureLimit {
		return fmt.Errorf("no_capture_limit is %d, outside 0 to %d", r.NoCaptureLimit, MaxNoCaptureLimit)
	}
	if r.RepetitionLimit < 0 || r.RepetitionLimit == 1 || r.RepetitionLimit > MaxNoCaptureLimit {
		return fmt.Errorf("repetition_limit is %d, neither 0 nor from 2 to %d", r.RepetitionLimit, MaxNoCaptureLimit)
	}
	return nil
}
