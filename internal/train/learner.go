// Package train is the training stage: it turns games into candidate networks.
package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/safetensors"
	"chuhe/nn"
	"chuhe/nn/graph"
)

// ErrNotFinite stops training that has diverged.
var ErrNotFinite = errors.New("training diverged: the weights are not finite, so they were not stored; lower train.rate")

// Progress is what a learner has done.
type Progress struct {
	// Positions counts those taken in, and Samples the times that one was trained on.
	Positions int64 `json:"positions"`
	Samples   int64 `json:"samples"`
	Steps     int64 `json:"steps"`
	// Owed is how many samples the reuse ratio asks for and no step has yet taken.
	Owed float64 `json:"owed"`
	// The losses are running means.
	ValueLoss  float64 `json:"value_loss"`
	PolicyLoss float64 `json:"policy_loss"`
}

// A Learner trains a network on the games that it is given. It has no threads
// of its own: any thread that calls Work takes a share of the step that is due.
// It is safe for concurrent use.
type Learner struct {
	config       configs.Train
	seed         uint64
	architecture nn.Architecture
	window       *data.Window
	solver       *graph.Solver
	shares       []*share
	graphs       []*graph.Graph
	// backlog is how many samples may be owed before players must wait.
	backlog float64
	// wanted is false when Work would find nothing to do, and is read without the lock.
	wanted atomic.Bool

	mu       sync.Mutex
	changed  sync.Cond
	progress Progress
	span     int // the least number of newest positions to draw from
	step     step
	err      error
}

// A share is one thread's part of a step's batch.
type share struct {
	graph   *graph.Graph
	sampler *data.Sampler
	encoder game.Encoder
	source  rand.PCG
	losses  graph.Losses
}

// NewLearner returns a learner that goes on from a checkpoint, whose memory it takes over.
// A step is split into the given number of shares, each of config.Train.Batch positions.
func NewLearner(config configs.Config, rules game.Game, from *Checkpoint, shares int) (*Learner, error) {
	l := &Learner{
		config: config.Train, seed: uint64(config.Seed), architecture: from.architecture,
		window: data.NewWindow(rules, config.Train.WindowMax, config.Train.SearchWeight),
		solver: from.solver, progress: from.Progress,
		backlog: float64(shares) * (4*float64(config.Train.Batch) + 1000*config.Train.Reuse),
	}
	l.changed.L = &l.mu
	for range shares {
		encoder, err := l.architecture.NewEncoder(rules)
		if err != nil {
			return nil, err
		}
		g, err := graph.New(l.architecture, l.solver.Weights, l.config.Batch, l.config.ValueWeight)
		if err != nil {
			return nil, err
		}
		l.graphs = append(l.graphs, g)
		l.shares = append(l.shares, &share{graph: g, sampler: l.window.NewSampler(), encoder: encoder})
	}
	return l, nil
}

// Learn takes in a new game, and owes it its samples.
func (l *Learner) Learn(g *data.Game) error {
	if err := l.window.Add(g); err != nil {
		return err
	}
	l.update(func(p *Progress) {
		p.Positions += int64(g.Positions())
		p.Owed += l.config.Reuse * float64(g.Positions())
	})
	return nil
}

// Recall puts back in the window a game that was counted before the checkpoint.
func (l *Learner) Recall(g *data.Game) error {
	defer l.update(func(*Progress) {})
	return l.window.Add(g)
}

// Demand sets how many positions count as taken in and how many steps are owed,
// whatever the reuse ratio says. Samples then come from at least the newest span positions.
func (l *Learner) Demand(positions int64, steps, span int) {
	l.update(func(p *Progress) {
		p.Positions, p.Owed, l.span = positions, float64(steps*l.BatchSize()), span
	})
}

func (l *Learner) update(change func(*Progress)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.progress)
	l.announce()
}

// BatchSize returns the number of samples in a step.
func (l *Learner) BatchSize() int { return l.config.Batch * len(l.shares) }

// Progress returns the counters as they stand.
func (l *Learner) Progress() Progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.progress
}

// Rate returns the learning rate at some progress. Larger batches bear a larger one.
func (l *Learner) Rate(p Progress) float64 {
	c := l.config
	warmth := min(float64(p.Steps+1)/float64(c.WarmupSteps+1), 1)
	return c.Rate * warmth * math.Sqrt(float64(len(l.shares))/(1+float64(p.Samples)/float64(c.RateSamples)))
}

// WindowSize returns how many of the newest positions samples come from.
func WindowSize(c configs.Train, positions int64) int {
	return min(c.WindowBase+int(c.WindowShare*float64(positions)), c.WindowMax)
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
	return l.workUntil(ctx, func() bool { return l.step.phase == resting && !l.stepIsDue() })
}

// Candidate returns the averaged weights as a network.
func (l *Learner) Candidate(generation int) (*nn.Network, error) {
	l.lockBetweenUpdates()
	defer l.mu.Unlock()
	if !safetensors.Finite(l.solver.Average) {
		return nil, ErrNotFinite
	}
	n := l.architecture.Network(l.solver.Average)
	n.Generation = generation
	return n, nil
}

// lockBetweenUpdates takes the lock at a moment when the weights are whole.
func (l *Learner) lockBetweenUpdates() {
	l.mu.Lock()
	for l.step.phase == updating {
		l.changed.Wait()
	}
}
