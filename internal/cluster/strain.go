package cluster

import "time"

const (
	strainSpan     = 5 * time.Second
	strainReminder = 10 * time.Minute
)

// A strain tells whether training is what limits the intake of games.
type strain struct {
	// held is the finding of the last whole span.
	held          bool
	began, toldAt time.Time
	waited        time.Duration
}

// note takes a wait for training, and reports whether it is time to tell the user.
func (s *strain) note(from, to time.Time) (tell bool) {
	if s.began.IsZero() {
		s.began = from
	}
	s.waited += to.Sub(from)
	span := to.Sub(s.began)
	if span < strainSpan {
		return false
	}
	s.held, s.began, s.waited = s.waited > span*3/4, to, 0
	if tell = s.held && to.Sub(s.toldAt) >= strainReminder; tell {
		s.toldAt = to
	}
	return tell
}
