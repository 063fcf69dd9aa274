package pipeline

import (
	"cmp"
	"context"
	"sync"
	"time"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/selfplay"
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

func newRecorder(writer *data.Writer, config configs.SelfPlay, gameType game.Game) *recorder {
	r := &recorder{tally: tally{config: config, gameType: gameType}, writer: writer, stop: make(chan struct{})}
	r.stopped.Go(func() {
		ticker := time.NewTicker(flushInterval)
		defer ticker.Stop()
		for {
			select {
			case <-r.stop:
				return
			case <-ticker.C:
				_ = r.flush() // the next play or close returns it
			}
		}
	})
	return r
}

// play plays a game and queues it. It returns no game if ctx ends first, or if the writing has failed.
func (r *recorder) play(ctx context.Context, player *selfplay.Player, setup selfplay.Setup, between func(context.Context) error) (*data.Game, error) {
	return r.playOnce(ctx, player, setup, between, nil)
}

// playOnce is play, but neither queues nor counts a game that is stored already.
func (r *recorder) playOnce(ctx context.Context, player *selfplay.Player, setup selfplay.Setup, between func(context.Context) error, stored *repeats) (g *data.Game, err error) {
	if g, err = player.Play(ctx, setup, between); g == nil || stored.has(g) {
		return g, err
	}
	r.add(g)
	r.queueMu.Lock()
	defer r.queueMu.Unlock()
	r.queue = append(r.queue, g)
	if r.err != nil {
		return nil, r.err
	}
	return g, nil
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

// store returns once all of the games are on the disk, and leaves them for the caller to count. See [data.Writer.AppendWhole].
func (r *recorder) store(games []*data.Game, promise func(data.Mark) error) error {
	r.writerMu.Lock()
	defer r.writerMu.Unlock()
	return r.writer.AppendWhole(games, promise)
}

func (r *recorder) close() error {
	close(r.stop)
	r.stopped.Wait()
	return cmp.Or(r.flush(), r.writer.Close())
}
