package pipeline

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"chuhe/data"
	"chuhe/internal/learn/selfplay"
)

// A Pool is players on other machines.
type Pool interface {
	// Serve passes the hub's orders out and the games back, until ctx ends. An error ends the run.
	Serve(ctx context.Context, hub Hub) error
}

// A Hub is a run as its pool sees it.
type Hub interface {
	// Orders says what to play now.
	Orders() Orders
	// News yields when a network in the orders has changed.
	News() <-chan struct{}
	// AwaitRoom returns once training can use more games, or ctx has ended.
	AwaitRoom(ctx context.Context)
	// Take stores verified games, all or none, and learns from them.
	Take(Results) error
}

// Orders say what a pool is to play. A player picks each game's Stream and Deal.
type Orders struct {
	SelfPlay selfplay.Setup
	// Gate comes first while it is not nil. Nobody is assigned a pair: a trial takes
	// the first to come back, so a lost player delays nothing, and the rest are still trained on.
	Gate *selfplay.Setup
}

// Results are games from a pool, no more than fit one block of a shard.
type Results struct {
	Games []*data.Game
	// Pairs lists those of the games that were played for a trial of this call.
	Pairs []Pair
	// ForgoneReuse is the share of the usual training that these games are to go without.
	ForgoneReuse float64
	// Promise is called as by [data.Writer.AppendWhole].
	Promise func(data.Mark) error
}

// A Pair is the games of a gate.Pair, for the candidate of some generation.
type Pair struct {
	Generation int
	Games      [2]*data.Game
}

const (
	// reserveSteps of training are enough to keep the threads busy while a pool's results are stored.
	reserveSteps = 32
	// longestTrial is in generations. After that the pool's games are held back, so that
	// the local threads can stop training on them and finish the trial.
	longestTrial = 4
	roomInterval = 5 * time.Millisecond
)

// serve starts the pool, if there is one. The function returned ends the run's context and waits for it.
func (l *loop) serve(ctx context.Context, pool Pool) (stopPool func() error) {
	if pool == nil {
		return func() error { return nil }
	}
	served := make(chan error, 1)
	go func() {
		served <- pool.Serve(ctx, l)
		l.finish()
	}()
	return func() error {
		l.finish()
		return <-served
	}
}

func (l *loop) announce() {
	select {
	case l.news <- struct{}{}:
	default:
	}
}

func (l *loop) News() <-chan struct{} { return l.news }

func (l *loop) Orders() Orders {
	l.mu.Lock()
	defer l.mu.Unlock()
	orders := Orders{SelfPlay: l.selfPlaySetup()}
	if l.trial != nil && l.config.Cluster.RemoteGate {
		orders.Gate = new(l.trial.Setup())
	}
	return orders
}

func (l *loop) AwaitRoom(ctx context.Context) {
	for ctx.Err() == nil {
		if !l.hasRoom() {
			time.Sleep(roomInterval)
		} else if !l.backlog.feed(l.takeIn) {
			return
		}
	}
}

func (l *loop) hasRoom() bool {
	progress := l.learner.Progress()
	l.mu.Lock()
	defer l.mu.Unlock()
	overdue := progress.Positions > l.candidateAt+longestTrial*l.generationLength()
	if l.trial != nil && overdue {
		return false
	}
	return progress.Owed <= float64(reserveSteps*l.learner.BatchSize())
}

func (l *loop) Take(results Results) error {
	if err := l.recorder.store(results.Games, results.Promise); err != nil {
		return err
	}
	// Each game is replayed for the tally and for the window, which one thread could not do for many players.
	var replays errgroup.Group
	replays.SetLimit(runtime.GOMAXPROCS(0))
	for _, g := range results.Games {
		replays.Go(func() error {
			l.recorder.add(g)
			return l.learn(g, 1-results.ForgoneReuse)
		})
	}
	if err := replays.Wait(); err != nil {
		return err
	}
	if l.config.Cluster.RemoteGate {
		l.score(results.Pairs)
	}
	// The threads may be too busy training to see that a trial is due.
	_, err := l.currentTrial()
	return err
}

// score counts the pairs that belong to the trial under way.
func (l *loop) score(pairs []Pair) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, pair := range pairs {
		if l.trial == nil || l.trial.Candidate.Generation != pair.Generation {
			continue
		}
		if verdict := l.trial.Record(pair.Games); verdict != nil {
			l.conclude(l.trial.Candidate, *verdict)
		}
	}
}
