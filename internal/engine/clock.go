package engine

import (
	"time"

	"chuhe/internal/protocol"
	"chuhe/mcts"
)

// A budget is the time for one move.
type budget struct {
	// usual is what a move of ordinary difficulty gets, and most is never passed.
	usual, most time.Duration
}

func newBudget(limits protocol.Limits, s settings) budget {
	if !limits.Own.Running() {
		return budget{limits.MoveTime, limits.MoveTime}
	}
	overhead := time.Duration(s.overheadMS) * time.Millisecond
	usual := limits.Own.Allot(overhead)
	most := max(usual, min(usual*5/2, (limits.Own.Left-overhead)/4))
	if s.ponder {
		// Some later moves will be found on the opponent's time.
		usual = min(usual*5/4, most)
	}
	if limits.MoveTime > 0 {
		usual, most = min(usual, limits.MoveTime), min(most, limits.MoveTime)
	}
	return budget{usual, most}
}

// decided reports whether the choice between the two best lines is made, after
// thinking for so long at so many simulations a second.
func (b budget) decided(best, second mcts.Line, thought time.Duration, speed float64) bool {
	// A rival with a better value and a fair share of the visits is on its way up.
	const fairShare = 8
	if second.Value > best.Value && second.Visits > best.Visits/fairShare {
		return thought >= b.most
	}
	return float64(best.Visits-second.Visits) >= (b.usual-thought).Seconds()*speed
}

// A clock ends a job's search in time. While the job ponders, it waits for the hit.
type clock struct {
	job    *job
	budget budget
	began  time.Time
	// started delivers the time from which the job's own time runs.
	started  chan time.Time
	since    time.Time
	released chan struct{}
}

func startClock(j *job, began time.Time) *clock {
	c := &clock{job: j, budget: newBudget(j.Limits, j.settings), began: began, started: make(chan time.Time, 1), released: make(chan struct{})}
	if j.timed() && !j.Infinite {
		go c.watch()
	}
	return c
}

func (c *clock) release() { close(c.released) }

func (c *clock) watch() {
	since := c.began
	if c.job.Ponder {
		select {
		case <-c.job.hit:
			since = time.Now()
		case <-c.released:
			return
		}
	}
	c.started <- since
	select {
	case <-time.After(c.budget.most - time.Since(since)):
		c.job.stop()
	case <-c.released:
	}
}

// enough reports whether the rest of the time is better saved for later moves.
func (c *clock) enough(tree *mcts.Tree, simulations int) bool {
	select {
	case c.since = <-c.started:
	default:
	}
	if c.since.IsZero() || !c.job.Own.Running() {
		return false
	}
	if len(c.job.only) == 1 {
		return true
	}
	var two [2]mcts.Line
	copy(two[:], tree.Lines(len(two)))
	speed := float64(simulations) / max(time.Since(c.began), time.Microsecond).Seconds()
	// The first steps say little about the speed, as they pay for moving the tree.
	thought := time.Since(c.since)
	return thought >= c.budget.usual/4 && c.budget.decided(two[0], two[1], thought, speed)
}
