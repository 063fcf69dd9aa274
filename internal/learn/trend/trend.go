// Package trend measures whether a run is still improving, by matches of its champion against its own past and the built-in network.
package trend

import (
	"errors"
	"fmt"
	"time"

	"chuhe/internal/match/rating"
	"chuhe/internal/store/rundir"
)

// A Report is a run's latest measurement. Its pointers are nil while there is none.
type Report struct {
	// Gain is the champion's Elo over the run at half its positions, and GainError the 95% margin.
	Gain      *float64     `json:"recent_gain"`
	GainError *float64     `json:"recent_gain_error"`
	GainBound rating.Bound `json:"recent_gain_bound,omitempty"`
	// Generation is the champion that was measured, and Earlier its opponent.
	Generation *int `json:"measured_generation"`
	Earlier    *int `json:"measured_against"`
	// Builtin is its Elo over the built-in network.
	Builtin      *float64     `json:"builtin_elo"`
	BuiltinError *float64     `json:"builtin_elo_error"`
	BuiltinBound rating.Bound `json:"builtin_elo_bound,omitempty"`
	// BuiltinReplaced says that the match was against another version's built-in network.
	BuiltinReplaced bool  `json:"builtin_replaced,omitzero"`
	Trend           Trend `json:"trend,omitempty"`
	// GenerationsSince and CPUSecondsSince are the measurement's age. Only [Now] sets them, and only once the champion has changed.
	GenerationsSince int     `json:"generations_since_measured,omitzero"`
	CPUSecondsSince  float64 `json:"cpu_seconds_since_measured,omitzero"`

	last rundir.Gain
}

// A Trend is what the measurements show. It is "" while they show nothing.
type Trend string

// The trends.
const (
	Gaining Trend = "gaining"
	Stalled Trend = "stalled"
	Sliding Trend = "sliding"
)

// stallMargin is the widest margin under which a lack of gain means something.
const stallMargin = 75

func lead(pairs [5]int) rating.Interval { return rating.Pentanomial(pairs).Estimate().AsLead() }

// Now is the latest measurement of a run, with its age.
func Now(dir *rundir.Dir) Report {
	r := Of(dir.Gains())
	if r.Generation != nil && dir.State.Champion > *r.Generation {
		r.GenerationsSince, r.CPUSecondsSince = dir.State.Generation-*r.Generation, max(dir.State.CPUSeconds-r.last.CPUSeconds, 0)
	}
	return r
}

// Of sums up a run's measurements.
func Of(gains []rundir.Gain) Report {
	if len(gains) == 0 {
		return Report{}
	}
	last := gains[len(gains)-1]
	gain, builtin := lead(last.EarlierPairs), lead(last.BuiltinPairs)
	r := Report{
		Gain: &gain.Elo, GainError: new(gain.Margin()), GainBound: gain.Bound, Generation: &last.Generation, Earlier: &last.Earlier,
		Builtin: &builtin.Elo, BuiltinError: new(builtin.Margin()), BuiltinBound: builtin.Bound, BuiltinReplaced: last.BuiltinReplaced, last: last,
	}
	switch {
	case gain.Bound != rating.AtMost && gain.Low > 0:
		r.Trend = Gaining
	case gain.Bound != rating.AtLeast && gain.High < 0:
		r.Trend = Sliding
	case len(gains) > 1 && flat(last) && flat(gains[len(gains)-2]):
		r.Trend = Stalled
	}
	return r
}

// flat reports whether a measurement could have shown a gain, and showed none. A run that began from a trained network
// has added little to it until it has played as many positions as that had, so no gain is due before then.
func flat(g rundir.Gain) bool {
	gain := lead(g.EarlierPairs)
	return g.Positions >= g.Inherited && gain.Elo < gain.Margin()/2 && gain.Margin() < stallMargin
}

// opponent describes the earlier generation.
func (r Report) opponent() string {
	if r.last.Inherited > 0 {
		return fmt.Sprintf("generation %d, from halfway through this run", *r.Earlier)
	}
	return fmt.Sprintf("generation %d, which had half its positions", *r.Earlier)
}

// String says what was measured, or returns "" if nothing was.
func (r Report) String() string {
	if r.Gain == nil {
		return ""
	}
	text := fmt.Sprintf("generation %d %s against %s", *r.Generation, outcome(r.last.EarlierPairs), r.opponent())
	if r.last.BuiltinPairs != [5]int{} {
		text += fmt.Sprintf(", and %s against the built-in network", outcome(r.last.BuiltinPairs))
		if r.BuiltinReplaced {
			text += " of another version"
		}
	}
	if r.GenerationsSince > 0 {
		since := time.Duration(r.CPUSecondsSince+0.5) * time.Second
		text += fmt.Sprintf("; that was an earlier champion, %d generations and %v of processor time ago", r.GenerationsSince, since)
	}
	return text
}

// outcome gives a sweep as the games themselves, which say more than a bound on the Elo does.
func outcome(pairs rating.Pentanomial) string {
	switch n := pairs.Pairs(); {
	case n > 0 && pairs[0] == n:
		return fmt.Sprintf("lost all %d games", 2*n)
	case n > 0 && pairs[4] == n:
		return fmt.Sprintf("won all %d games", 2*n)
	}
	return fmt.Sprintf("scored %s Elo", lead(pairs).Rounded())
}

// Warning returns nil unless the run has stopped gaining or slid back.
func (r Report) Warning() error {
	switch r.Trend {
	case Sliding:
		return fmt.Errorf("the run has slid back: generation %d is weaker than %s", *r.Generation, r.opponent())
	case Stalled:
		return errors.New("the run seems to have stopped gaining: twice in a row, its champion was not measurably stronger than at half its positions; a wider network or a lower train.rate may help")
	}
	return nil
}
