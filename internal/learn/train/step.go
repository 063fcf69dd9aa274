package train

import (
	"context"
	"math"
	"math/rand/v2"

	"chuhe/internal/architecture/graph"
	"chuhe/internal/store/checkpoint"
)

// A step has two phases of one task for each shard: its gradient, and then its
// part of the weights' update. The thread that ends a phase begins the next, so
// no thread ever has to wait at a barrier: one that finds no task goes and plays.
type step struct {
	phase           phase
	taken, finished int
	settings        graph.Step
	number          int64
	// updates is false for a step that only adds to the gradient.
	updates bool
}

type phase uint8

const (
	idle phase = iota
	differentiating
	updating
)

// samplingStream keeps the samples' random streams distinct from the games'.
const samplingStream = 1 << 62

// The methods below are called with the lock held.

func (l *Learner) stepIsDue() bool {
	return l.step.phase == idle && l.progress.Owed >= float64(l.BatchSize()) && l.window.Len() > 0
}

func (l *Learner) taskIsFree() bool { return l.step.phase != idle && l.step.taken < len(l.shards) }

// announce tells the other threads of any change.
func (l *Learner) announce() {
	l.wanted.Store(l.stepIsDue() || l.taskIsFree() || l.progress.Owed > l.backlog || l.err != nil)
	l.changed.Broadcast()
}

// workUntil takes tasks, and when there is none, waits unless mayLeave says otherwise.
// Once ctx ends no step begins, but one under way is completed.
func (l *Learner) workUntil(ctx context.Context, mayLeave func() bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for worked := false; ; {
		switch {
		case l.taskIsFree():
			l.runTask()
			worked = true
		case l.err != nil || ctx.Err() != nil:
			return l.err
		case worked && mayLeave():
			// The next step goes to whoever comes first, so that no thread's game stalls.
			return nil
		case l.stepIsDue():
			l.beginStep()
		case l.step.phase == idle || mayLeave():
			return nil
		default:
			l.changed.Wait()
		}
	}
}

func (l *Learner) beginStep() {
	p, c := l.progress, l.config.Train
	if ShapeAt(l.config, p.Positions).Hidden > l.spec.Hidden {
		if l.err = l.adopt(l.state()); l.err != nil {
			return
		}
	}
	for _, s := range l.shards {
		l.deck.Deal(s.cards, l.windowSize(p.Positions))
	}
	stride := strideAt(c, p)
	lastDemanded := l.span > 0 && p.Owed < float64(2*l.BatchSize())
	l.step = step{
		phase: differentiating, number: p.Steps + 1, updates: (p.Steps+1)%stride == 0 || lastDemanded,
		settings: graph.Step{Number: p.Steps/stride + 1, Rate: Rate(c, p, len(l.shards)), WeightDecay: c.WeightDecay, Averaging: l.averaging(p)},
	}
}

// runTask frees the lock while it computes.
func (l *Learner) runTask() {
	s, i := l.step, l.step.taken
	l.step.taken++
	l.announce()
	l.mu.Unlock()
	var err error
	if s.phase == differentiating {
		err = l.differentiate(i, s)
	} else {
		l.solver.Apply(s.settings, l.graphs, i, len(l.shards))
	}
	l.mu.Lock()
	if err != nil {
		l.err = err
	}
	if l.step.finished++; l.step.finished == len(l.shards) {
		l.endPhase()
	}
	l.announce()
}

func (l *Learner) endPhase() {
	l.step.taken, l.step.finished = 0, 0
	if l.step.phase == differentiating && l.step.updates && l.err == nil {
		l.step.phase = updating
		return
	}
	l.step.phase = idle
	p := &l.progress
	p.Steps, p.Shards = p.Steps+1, len(l.shards)
	p.Samples += int64(l.BatchSize())
	p.Owed = max(p.Owed-float64(l.BatchSize()), 0)
	for _, s := range l.shards {
		weight := max(0.01, 1/float64(p.Steps))
		p.ValueLoss += weight * (float64(s.losses.Value) - p.ValueLoss)
		p.PolicyLoss += weight * (float64(s.losses.Policy) - p.PolicyLoss)
	}
}

// differentiate is called without the lock. Its samples do not depend on the thread that runs it.
func (l *Learner) differentiate(i int, st step) (err error) {
	s, g := l.shards[i], l.graphs[i]
	s.source.Seed(uint64(l.config.Seed), samplingStream+uint64(st.number)<<16+uint64(i))
	random := rand.New(&s.source)
	g.Batch.Reset()
	if s.exact != nil {
		for state, answer := range s.exact.Draw(l.config.Train.Batch-len(s.cards), random) {
			g.Batch.Add(s.encoder.Position(state, random.IntN(l.spec.Encoding.Symmetries)), nil, nil, answer.Chances(state.Mover()))
		}
	}
	for card, e := range s.sampler.Show(s.cards) {
		symmetry := int(card.Use % uint(l.spec.Encoding.Symmetries))
		g.Batch.Add(s.encoder.Position(e.State, symmetry), s.encoder.Moves(e.State, e.Moves, symmetry), e.Policy, e.Outcome)
	}
	if s.losses, err = g.Backward(); err != nil {
		return err
	}
	if sum := float64(s.losses.Value + s.losses.Policy); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return checkpoint.ErrDiverged
	}
	return nil
}
