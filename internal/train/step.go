package train

import (
	"context"
	"math"
	"math/rand/v2"

	"chuhe/nn/graph"
)

// A step has two phases of one task for each share: its gradient, and then its
// part of the weights' update. The thread that ends a phase begins the next, so
// no thread ever has to wait at a barrier: one that finds no task goes and plays.
type step struct {
	phase           phase
	taken, finished int
	settings        graph.Step
	newest          int
}

type phase uint8

const (
	resting phase = iota
	differentiating
	updating
)

// samplingStream sets the samples' random numbers apart from the games'.
const samplingStream = 1 << 62

// The methods below are called with the lock held.

func (l *Learner) stepIsDue() bool {
	return l.step.phase == resting && l.progress.Owed >= float64(l.BatchSize()) && l.window.Len() > 0
}

func (l *Learner) taskIsFree() bool { return l.step.phase != resting && l.step.taken < len(l.shares) }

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
		case l.step.phase == resting || mayLeave():
			return nil
		default:
			l.changed.Wait()
		}
	}
}

func (l *Learner) beginStep() {
	p := &l.progress
	l.step = step{
		phase:  differentiating,
		newest: max(WindowSize(l.config, p.Positions), l.span),
		settings: graph.Step{
			Number: p.Steps + 1, Rate: l.Rate(*p), WeightDecay: l.config.WeightDecay,
			Averaging: min(1/(l.config.AverageBase/float64(len(l.shares))+l.config.AverageShare*float64(p.Steps)), 1),
		},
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
		l.solver.Apply(s.settings, l.graphs, i, len(l.shares))
	}
	l.mu.Lock()
	if err != nil {
		l.err = err
	}
	if l.step.finished++; l.step.finished == len(l.shares) {
		l.endPhase()
	}
	l.announce()
}

func (l *Learner) endPhase() {
	l.step.taken, l.step.finished = 0, 0
	if l.step.phase == differentiating && l.err == nil {
		l.step.phase = updating
		return
	}
	l.step.phase = resting
	p := &l.progress
	p.Steps++
	p.Samples += int64(l.BatchSize())
	p.Owed = max(p.Owed-float64(l.BatchSize()), 0)
	for _, s := range l.shares {
		weight := max(0.01, 1/float64(p.Steps))
		p.ValueLoss += weight * (float64(s.losses.Value) - p.ValueLoss)
		p.PolicyLoss += weight * (float64(s.losses.Policy) - p.PolicyLoss)
	}
}

// differentiate is called without the lock. Its samples depend only on the step and the window.
func (l *Learner) differentiate(i int, st step) (err error) {
	s := l.shares[i]
	s.source.Seed(l.seed, samplingStream+uint64(st.settings.Number)<<16+uint64(i))
	random := rand.New(&s.source)
	s.graph.Batch.Reset()
	for e := range s.sampler.Draw(l.config.Batch, st.newest, random) {
		symmetry := random.IntN(l.architecture.Encoding.Symmetries)
		s.graph.Batch.Add(s.encoder.Position(e.State, symmetry), s.encoder.Moves(e.State, e.Moves, symmetry), e.Policy, e.Outcome)
	}
	if s.losses, err = s.graph.Backward(); err != nil {
		return err
	}
	if sum := float64(s.losses.Value + s.losses.Policy); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return ErrNotFinite
	}
	return nil
}
