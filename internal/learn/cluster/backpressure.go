package cluster

import (
	"fmt"
	"math"
	"time"
)

const (
	backpressureSpan     = 5 * time.Second
	backpressureReminder = 10 * time.Minute
	// Each step of relief takes a fifth off the reuse. The last leaves about a quarter of it.
	reliefStep = 0.8
	mostRelief = 6
)

// A backpressure follows how long the intake waits for training. While that is most of the time, it lowers the
// reuse: at one rate of training, new positions teach more than repeated ones. Only at the least reuse do workers wait.
type backpressure struct {
	relief int
	// held is set if the workers are waiting even at the least reuse.
	held          bool
	began, toldAt time.Time
	waited        time.Duration
}

// forgoneReuse is the share of train.reuse that new positions go without.
func (s *backpressure) forgoneReuse() float64 { return 1 - math.Pow(reliefStep, float64(s.relief)) }

// note records a wait for training, and returns anything that the user should now be told.
func (s *backpressure) note(from, to time.Time) (news string) {
	if s.began.IsZero() {
		s.began = from
	}
	s.waited += to.Sub(from)
	span := to.Sub(s.began)
	if span < backpressureSpan {
		return ""
	}
	strained, easy, wasHeld := s.waited > span*3/4, s.waited < span/2, s.held
	s.held, s.began, s.waited = strained && s.relief == mostRelief, to, 0
	if easy {
		s.relief = max(s.relief-1, 0)
	} else if strained {
		s.relief = min(s.relief+1, mostRelief)
	}
	if !strained || to.Sub(s.toldAt) < backpressureReminder && (wasHeld || !s.held) {
		return ""
	}
	s.toldAt = to
	news = fmt.Sprintf("Games arrive faster than training can use them, so positions now get %.0f%% of train.reuse", 100*(1-s.forgoneReuse()))
	if s.held {
		news += ", and the workers are held back"
	}
	return news + ". Give the learner more threads, or spend the surplus on deeper searches with --set selfplay.simulations=N."
}
