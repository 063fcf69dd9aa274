package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/gate"
	"chuhe/internal/learn/selfplay"
)

const (
	// batchInterval weighs the delay of a gate's verdict against the cost of a write to the learner's disk.
	batchInterval = 200 * time.Millisecond
	// drainTimeout is how long a worker that is told to stop waits for its last receipts.
	drainTimeout = 5 * time.Second
	idLength     = 16
)

// WorkerOptions say whom a worker plays for, and how much.
type WorkerOptions struct {
	Address Address
	Token   string
	Threads int
	// Games is how many to play, or 0 for no end.
	Games int64
	// Say shows a line to the user. Any thread may call it.
	Say func(string)
	// Stored, unless it is nil, is given each batch that the learner has acknowledged.
	Stored func(game.Game, []*data.Game) error
}

// A Worker plays games for a learner.
type Worker struct {
	options  WorkerOptions
	id       string
	follower *follower
	outbox   *outbox
	begun    atomic.Int64
	// streams numbers the games' random streams. It starts at random, so that no two workers play the same game.
	streams atomic.Uint64
}

// NewWorker returns a worker that has not yet joined.
func NewWorker(options WorkerOptions) (*Worker, error) {
	if options.Token == "" {
		return nil, fmt.Errorf("%s is not set: it must hold the learner's secret", TokenVariable)
	}
	w := &Worker{options: options, id: rand.Text()[:idLength], follower: newFollower(options.Say), outbox: newOutbox(machineName(), options.Threads)}
	w.streams.Store(mathrand.Uint64())
	return w, nil
}

// Tally counts the games so far. Any thread may call it.
func (w *Worker) Tally() Tally { return w.outbox.count() }

// Champion returns the generation that is playing, or false before the first orders. Any thread may call it.
func (w *Worker) Champion() (generation int, ok bool) {
	if a := w.follower.current.Load(); a != nil {
		return a.SelfPlay.Champion.Generation, true
	}
	return 0, false
}

// Work plays until ctx ends, its games are played or the learner refuses it. It waits out any outage.
func (w *Worker) Work(ctx context.Context) error {
	// The link outlasts ctx a little, to deliver the last games.
	linked, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(drainTimeout, hangUp) })()
	ctx, stopPlaying := context.WithCancel(ctx)
	defer stopPlaying()

	linkEnded := make(chan error, 1)
	go func() {
		d := dialer{Address: w.options.Address, user: workerUser, secret: w.options.Token, variable: TokenVariable}
		linkEnded <- d.stayConnected(linked, w.options.Say, w.session)
		stopPlaying()
		hangUp()
	}()
	players, ctx := errgroup.WithContext(ctx)
	for range w.options.Threads {
		players.Go(func() error { return w.play(ctx) })
	}
	err := players.Wait()
	if w.outbox.close(); err == nil {
		w.outbox.await(linked, w.outbox.isSettled)
	}
	hangUp()
	return cmp.Or(err, <-linkEnded)
}

// session follows the plan and sends games over one connection.
func (w *Worker) session(ctx context.Context, conn *nats.Conn) error {
	sender, err := newSender(conn, w.id)
	if err != nil {
		return err
	}
	follow := func(ctx context.Context) error { return w.follower.run(ctx, conn) }
	send := func(ctx context.Context) error { return w.send(ctx, sender) }
	return together(ctx, follow, send)
}

func (w *Worker) send(ctx context.Context, sender *sender) error {
	for {
		s, err := w.outbox.next(ctx)
		if err != nil {
			return err
		}
		due := time.Now().Add(batchInterval)
		r, err := sender.deliver(ctx, s.number, s.content)
		if err != nil {
			return err
		}
		w.outbox.pace(sender.sending)
		if err := w.settle(s, r); err != nil {
			return fatalError{err}
		}
		pause, cancel := context.WithDeadline(ctx, due)
		w.outbox.await(pause, w.outbox.isUrgent)
		cancel()
	}
}

func (w *Worker) settle(s *numberedBatch, r receipt) error {
	defer w.outbox.settle(r.Refusal == "")
	switch {
	case r.Refusal == "" && w.options.Stored != nil:
		return w.options.Stored(s.gameType, s.games)
	case r.Refusal == "":
		return nil
	case r.Stale:
		w.options.Say(fmt.Sprintf("The learner refused %d games: %s. Going on with its new orders.", len(s.games), r.Refusal))
		return nil
	}
	return fmt.Errorf("the learner refused batch %d, of %d games: %s", s.number, len(s.games), r.Refusal)
}

// play is one thread.
func (w *Worker) play(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-w.follower.begun:
	}
	var player *selfplay.Player
	var config configs.Config
	for w.outbox.await(ctx, w.outbox.hasRoom) {
		p := queuedGames{assignment: w.follower.current.Load()}
		setups := w.deal(p.assignment)
		if len(setups) == 0 {
			break
		}
		if player == nil || config != p.config {
			player, config = selfplay.NewPlayer(p.config, p.gameType), p.config
		}
		for _, setup := range setups {
			g, err := player.Play(ctx, setup, nil)
			if g == nil {
				return err
			}
			p.games = append(p.games, g)
		}
		w.outbox.add(p)
	}
	return nil
}

// deal returns a thread's next game, or pair of gate games, or nothing once all are begun.
func (w *Worker) deal(a *assignment) []selfplay.Setup {
	mayBegin := func() bool { return w.options.Games == 0 || w.begun.Add(1) <= w.options.Games }
	if !mayBegin() {
		return nil
	}
	stream := w.streams.Add(4)
	if a.Gate != nil && mayBegin() {
		pair := gate.Pair(*a.Gate, stream)
		return pair[:]
	}
	setup := a.SelfPlay
	setup.Stream, setup.Deal = stream, stream
	return []selfplay.Setup{setup}
}
