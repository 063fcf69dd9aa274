// Package train is the training stage: it turns games into candidate networks.
package train

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/architecture"
	"chuhe/internal/architecture/graph"
	"chuhe/internal/endgame"
	"chuhe/internal/learn/replay"
	"chuhe/internal/store/checkpoint"
	"chuhe/nn"
)

// A Learner trains a network on the games that it is given. It has no threads
// of its own: any thread that calls Work takes a shard of the step that is due.
// It is safe for concurrent use.
type Learner struct {
	config    configs.Config
	gameType  game.Game
	inherited int64
	window    *replay.Window
	deck      *replay.Deck
	// windowLimit is how many positions the window's memory allows.
	windowLimit int
	shards      []*shard
	// These three change only between steps, when the network grows.
	spec   architecture.Spec
	solver *graph.Solver
	graphs []*graph.Graph
	// backlog is how many samples may be owed before players must wait.
	backlog float64
	// wanted is false when Work would find nothing to do, and is read without the lock.
	wanted atomic.Bool

	mu       sync.Mutex
	changed  sync.Cond
	progress checkpoint.Progress
	span     int // the least number of newest positions to draw from
	step     step
	err      error
}

// A shard is one thread's part of a step's batch.
type shard struct {
	sampler *replay.Sampler
	// cards are the step's positions from the window. The endgame tables fill the rest of the batch.
	cards []replay.Card
	// exact is nil for a game without endgame tables.
	exact   *endgame.Sampler
	encoder game.Encoder
	source  rand.PCG
	losses  graph.Losses
}

// NewLearner returns a learner that resumes from a checkpoint, whose memory it takes over. inherited counts the positions
// behind the network that the run began from. A step is split into the given number of shards, each of config.Train.Batch positions.
func NewLearner(config configs.Config, gameType game.Game, from *checkpoint.Checkpoint, inherited int64, shards int) (*Learner, error) {
	c := config.Train
	l := &Learner{
		config: config, gameType: gameType, inherited: inherited, progress: from.Progress,
		window: replay.NewWindow(gameType, 0, c.Targets()), windowLimit: windowLimit(c, gameType),
		backlog: float64(shards) * (4*float64(c.Batch) + 1000*c.Reuse),
	}
	l.changed.L = &l.mu
	l.window.Resize(l.windowSize(from.Positions))
	l.deck = l.window.NewDeck(rand.NewPCG(uint64(config.Seed), uint64(from.Steps)).Uint64())
	for range shards {
		encoder, err := from.Spec.NewEncoder(gameType)
		if err != nil {
			return nil, err
		}
		s := &shard{sampler: l.window.NewSampler(), cards: make([]replay.Card, c.Batch), exact: endgame.Builtin(gameType).NewSampler(), encoder: encoder}
		if s.exact != nil {
			s.cards = s.cards[int(math.Round(c.TableShare*float64(c.Batch))):]
		}
		l.shards = append(l.shards, s)
	}
	return l, l.adopt(from)
}

// adopt makes the graphs for a checkpoint's network, widened as far as is due.
func (l *Learner) adopt(c *checkpoint.Checkpoint) error {
	c = c.Widened(ShapeAt(l.config, c.Positions), uint64(l.config.Seed))
	l.spec, l.solver, l.graphs = c.Spec, (*graph.Solver)(&c.Solver), nil
	for range l.shards {
		g, err := graph.New(l.spec, l.solver.Weights, l.config.Train.Batch, l.config.Train.ValueWeight)
		if err != nil {
			return err
		}
		l.graphs = append(l.graphs, g)
	}
	return nil
}

// Learn takes in a new game, and adds its positions × the reuse ratio to the samples owed.
func (l *Learner) Learn(g *data.Game) error { return l.LearnShare(g, 1) }

// LearnShare is Learn with only a share of the reuse ratio.
func (l *Learner) LearnShare(g *data.Game, share float64) error {
	n := int64(g.Positions())
	l.update(func(p *checkpoint.Progress) { l.window.Resize(l.windowSize(p.Positions + n)) })
	if err := l.window.Add(g); err != nil {
		return err
	}
	l.update(func(p *checkpoint.Progress) {
		p.Positions += n
		p.Owed += share * l.reuse(p.Positions) * float64(n)
	})
	return nil
}

// Refill puts in the window a game that is counted already, and is newer than those held.
func (l *Learner) Refill(g *data.Game) error {
	defer l.update(func(*checkpoint.Progress) {})
	return l.window.Add(g)
}

// RefillOldest is Refill for a game that is older than those held. It reports whether there is room for more.
func (l *Learner) RefillOldest(g *data.Game) (room bool, err error) {
	defer l.update(func(*checkpoint.Progress) {})
	return l.window.AddOldest(g)
}

// Demand sets how many positions count as taken in and how many steps are owed,
// whatever the reuse ratio says. The window then has room for at least span positions.
func (l *Learner) Demand(positions int64, steps, span int) {
	l.update(func(p *checkpoint.Progress) {
		p.Positions, p.Owed, l.span = positions, float64(steps*l.BatchSize()), span
		l.window.Resize(l.windowSize(positions))
	})
}

func (l *Learner) update(change func(*checkpoint.Progress)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.progress)
	l.announce()
}

// BatchSize returns the number of samples in a step.
func (l *Learner) BatchSize() int { return l.config.Train.Batch * len(l.shards) }

// Progress returns the counters as they stand.
func (l *Learner) Progress() checkpoint.Progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.progress
}

// Work takes the free tasks of the step that is under way or due, if there is one.
// While training lags too far behind the games, it waits for tasks too, which
// keeps players from running ahead of the reuse ratio.
func (l *Learner) Work(ctx context.Context) error {
	if !l.wanted.Load() {
		return nil
	}
	return l.workUntil(ctx, func() bool { return l.progress.Owed <= l.backlog })
}

// Finish works, or waits for the other threads, until no whole step is owed.
func (l *Learner) Finish(ctx context.Context) error {
	return l.workUntil(ctx, func() bool { return l.step.phase == idle && !l.stepIsDue() })
}

// Candidate returns the averaged weights as a network.
func (l *Learner) Candidate(generation int) (*nn.Network, error) {
	l.lockBetweenUpdates()
	defer l.mu.Unlock()
	if !architecture.InRange(l.solver.Average) {
		return nil, checkpoint.ErrDiverged
	}
	n := l.state().Averaged()
	n.Generation, n.Positions = generation, l.inherited+l.progress.Positions
	return n, nil
}

// Checkpoint returns a copy of the learner's state.
func (l *Learner) Checkpoint() (*checkpoint.Checkpoint, error) {
	l.lockBetweenUpdates()
	defer l.mu.Unlock()
	return l.state().Clone(), l.err
}

// state shares the learner's memory.
func (l *Learner) state() *checkpoint.Checkpoint {
	return &checkpoint.Checkpoint{Progress: l.progress, Spec: l.spec, Solver: checkpoint.Solver(*l.solver), Config: string(l.config.Encode())}
}

// lockBetweenUpdates takes the lock at a moment when no update is half applied.
func (l *Learner) lockBetweenUpdates() {
	l.mu.Lock()
	for l.step.phase == updating {
		l.changed.Wait()
	}
}
