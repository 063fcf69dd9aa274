package engine

import (
	"context"
	"time"
)

// maxQueued bounds the memory that a long script can take.
const maxQueued = 64

// A queue runs jobs in order. A GUI waits for each answer, but a script does not.
type queue struct {
	// ctx ends every job.
	ctx     context.Context
	pending []*job
	// lastEnd is when the last job ended. Only the running job touches it.
	lastEnd time.Time
}

// add runs work when the earlier jobs are over, and then the answer that it returns.
func (q *queue) add(j *job, work func(context.Context) (answer func())) {
	var previous *job
	if !q.idle() {
		previous = q.last()
		previous.abandon()
	}
	if len(q.pending) >= maxQueued {
		<-q.pending[0].done
	}
	var attended, ctx context.Context
	attended, j.abandon = context.WithCancel(context.Background())
	ctx, j.stop = context.WithCancel(q.ctx)
	j.hit, j.done = make(chan struct{}), make(chan struct{})
	q.pending = append(q.pending, j)
	go func() {
		defer close(j.done)
		defer j.stop()
		if previous != nil {
			<-previous.done
		}
		// A script's search that has waited its turn still gets its whole time.
		j.began = later(j.began, q.lastEnd)
		unwatch := context.AfterFunc(attended, j.windDown)
		defer unwatch()
		answer := work(ctx)
		q.lastEnd = time.Now()
		j.answered.Store(true)
		answer()
	}()
}

// idle reports whether every job is over. It is true for any command sent in
// reply to the last answer.
func (q *queue) idle() bool {
	for len(q.pending) > 0 && q.pending[0].answered.Load() {
		<-q.pending[0].done
		q.pending = q.pending[1:]
	}
	return len(q.pending) == 0
}

func (q *queue) last() *job { return q.pending[len(q.pending)-1] }

func (q *queue) Stop(grace time.Duration) bool {
	busy := !q.idle()
	for _, j := range q.pending {
		if grace > 0 {
			time.AfterFunc(grace, j.stop)
		} else {
			j.stop()
		}
	}
	return busy
}

func (q *queue) PonderHit(drawOffered bool) {
	if !q.idle() && q.last().pondering() {
		q.last().drawOnHit = drawOffered
		close(q.last().hit)
	}
}

func (q *queue) Wait() {
	if !q.idle() {
		q.last().abandon()
		<-q.last().done
	}
}
