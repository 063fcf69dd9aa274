package engine

import (
	"context"
	"sync/atomic"
	"time"

	"chuhe/game"
	"chuhe/internal/protocol"
)

// A job is one "go", with all that was in force when it came.
type job struct {
	protocol.Go
	settings settings
	position position
	// only lists the moves that may be played.
	only []game.Move

	// stop ends the job now. Abandon says that no "stop" or "ponderhit" will come.
	stop, abandon context.CancelFunc
	// hit is closed by "ponderhit", once drawOnHit is set.
	hit       chan struct{}
	drawOnHit bool
	// answered is set before the last line goes out, and done is closed after.
	answered atomic.Bool
	done     chan struct{}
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
func (j *job) timed() bool     { return j.MoveTime > 0 || j.Own.Running() }

// needsStop reports whether the job waits for the GUI, or has no limit at all.
func (j *job) needsStop() bool {
	limited := j.timed() || j.Nodes > 0 || j.Depth > 0 || j.Mate > 0
	return j.Perft == 0 && (j.Infinite || j.pondering() || !limited)
}

const (
	// Work beyond these takes minutes or more, and is meant to be stopped.
	patientSimulations = 1 << 24
	patientPerft       = 6
	// patience is how long such work goes on when nothing can stop it any more.
	patience = 3 * time.Second
)

// windDown makes sure that an abandoned job ends.
func (j *job) windDown() {
	switch {
	case j.needsStop():
		j.stop()
	case j.Perft > patientPerft, j.Perft == 0 && !j.timed() && j.simulations() > patientSimulations:
		time.AfterFunc(patience, j.stop)
	}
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
