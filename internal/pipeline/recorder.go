package pipeline

import (
	"cmp"
	"sync"
	"time"

	"chuhe/data"
	"chuhe/internal/rundir"
)

// flushInterval bounds the games that a kill can lose.
const flushInterval = time.Second

// A recorder stores finished games in the background, so that players never
// wait for the disk. It is safe for concurrent use.
type recorder struct {
	tally

	queueMu sync.Mutex
	queue   []*data.Game
	err     error

	writerMu sync.Mutex
	writer   *data.Writer

	stop    chan struct{}
	stopped sync.WaitGroup
}

func newRecorder(dir *rundir.Dir) *recorder {
	r := &recorder{writer: dir.NewWriter(), stop: make(chan struct{})}
	r.stopped.Go(func() {
		ticker := time.NewTicker(flushInterval)
		defer ticker.Stop()
		for {
			select {
			case <-r.stop:
				return
			case <-ticker.C:
				_ = r.flush() // the next record or close returns it
			}
		}
	})
	return r
}

// record queues a game, or returns the error that has stopped the writing.
func (r *recorder) record(g *data.Game) error {
	r.add(g)
	r.queueMu.Lock()
	defer r.queueMu.Unlock()
	r.queue = append(r.queue, g)
	return r.err
}

// flush returns once every game recorded so far is on the disk.
func (r *recorder) flush() error {
	r.writerMu.Lock()
	defer r.writerMu.Unlock()
	r.queueMu.Lock()
	games := r.queue
	r.queue = nil
	r.queueMu.Unlock()

	err := r.writer.Append(games)

	r.queueMu.Lock()
	defer r.queueMu.Unlock()
	r.err = cmp.Or(r.err, err)
	return r.err
}

// store returns once all of the games are on the disk. See [data.Writer.AppendWhole].
func (r *recorder) store(games []*data.Game, promise func(data.Mark) error) error {
	r.writerMu.Lock()
	defer r.writerMu.Unlock()
	if err := r.writer.AppendWhole(games, promise); err != nil {
		return err
	}
	for _, g := range games {
		r.add(g)
	}
	return nil
}

func (r *recorder) close() error {
	close(r.stop)
	r.stopped.Wait()
	return cmp.Or(r.flush(), r.writer.Close())
}
