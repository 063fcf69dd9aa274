package engine

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
)

// A job is one search or count, with the settings that were in force when it came.
type job struct {
	protocol.Go
	settings settings
	// began is when its clock started.
	began time.Time
	// perft, if not 0, is the depth of a count, which takes the place of the search.
	perft int

	// stop ends the job now. Abandon says that no "stop" or "ponderhit" will come.
	stop, abandon context.CancelFunc
	// hit is closed by "ponderhit", once drawOnHit is set.
	hit       chan struct{}
	drawOnHit bool
	// answered is set before the answer goes out, and done is closed after.
	answered atomic.Bool
	done     chan struct{}
}

// request returns the job's search. Random decides the moves of a limited skill level.
func (j *job) request(random *rand.Rand) search.Request {
	if j.Infinite {
		// Analysis has no clock, and is always at full strength.
		return search.Request{Limits: protocol.Limits{Nodes: j.Nodes, Depth: j.Depth}, Mate: j.Mate, Only: j.Only, Lines: j.settings.multiPV, Began: j.began}
	}
	r := search.Request{
		Limits: j.Limits, Mate: j.Mate, Only: j.Only, Lines: j.settings.multiPV, Level: j.settings.level(), Random: random, Began: j.began,
		Overhead: time.Duration(j.settings.overheadMS) * time.Millisecond, Ponders: j.settings.ponder,
	}
	if j.Ponder {
		r.Hit = j.hit
	}
	return r
}

func (j *job) wasHit() bool {
	select {
	case <-j.hit:
		return true
	default:
		return false
	}
}

func (j *job) pondering() bool { return j.Ponder && !j.wasHit() }

const (
	// Work beyond these takes minutes or more, and is meant to be stopped.
	longSimulations = 1 << 24
	longDepth       = 24
	longPerft       = 6
	// abandonedGrace is how long such work goes on when nothing can stop it any more.
	abandonedGrace = 3 * time.Second
)

// windDown makes sure that an abandoned job ends.
func (j *job) windDown() {
	g := j.Go
	g.Ponder = j.pondering()
	switch {
	case j.perft == 0 && g.NeedsStop():
		j.stop()
	case j.perft > longPerft, j.perft == 0 && !j.Timed() && j.isLong():
		time.AfterFunc(abandonedGrace, j.stop)
	}
}

func (j *job) isLong() bool {
	r := j.request(nil)
	if r.Level.Nodes > 0 {
		return false
	}
	if j.settings.searchConfig().UsesAlphaBeta() {
		return (r.Depth == 0 || r.Depth > longDepth) && (r.Nodes == 0 || r.Nodes > longSimulations)
	}
	return r.Simulations() > longSimulations
}

// hold waits until the protocol lets the job answer.
func (j *job) hold(ctx context.Context) {
	switch {
	case j.Infinite:
		<-ctx.Done()
	case j.Ponder:
		select {
		case <-ctx.Done():
		case <-j.hit:
		}
	}
}
