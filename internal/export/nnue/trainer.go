package nnue

import (
	"errors"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"

	"chuhe/data"
	"chuhe/internal/export"
	"chuhe/internal/export/nnue/model"
	"chuhe/internal/safetensors"
	"chuhe/nn"
	"chuhe/nn/graph"
)

const (
	// A step's samples go through the graph in passes whose matrices fit the cache.
	stepSamples = 4096
	passSamples = 128
	// Each thread has a whole gradient to be summed, so more would only slow the step.
	maxThreads = 16

	peakRate    = 0.002
	warmupSteps = 100
	weightDecay = 0.02
	// The file gets a running average of the weights, in case training stops while the rate is high.
	averaging = 0.05

	poolLessons = 1 << 20
	// drawsPerPass positions give about a third of a pass in new lessons.
	drawsPerPass = 24
)

var errNoLessons = errors.New("none of its positions is quiet, so there is nothing to train on")

// A trainer fits an NNUE to a teacher's lessons, with a student on each thread.
type trainer struct {
	shape     model.Shape
	scale     export.Scale
	solver    *graph.Solver
	students  []*student
	gradients [][]float32
	passes    int // of each student in a step

	steps int64
	loss  float64 // a running mean
}

type student struct {
	teacher
	pool  *pool
	graph *model.Graph
	loss  float64
}

func newTrainer(run *export.Run, window *data.Window, o Options) (*trainer, error) {
	threads := min(o.Threads, maxThreads)
	t := &trainer{shape: model.Shape{Inputs: kingSquares * blockRows, Width: o.Width}, scale: o.Scale, passes: stepSamples / passSamples / threads}
	newRandom := func(stream int) *rand.Rand { return rand.New(rand.NewPCG(uint64(run.Config.Seed), uint64(stream))) }
	weights := t.shape.RandomWeights(newRandom(threads))
	// No square of the king differs from home until the lessons say so.
	clear(t.shape.Tables(weights)[model.Input].Data[blockRows*o.Width:])
	t.solver = graph.NewSolver(weights)
	for i := range threads {
		champion, err := nn.NewEvaluator(run.Network, run.Rules)
		if err != nil {
			return nil, err
		}
		g, err := model.NewGraph(t.shape, t.solver.Weights, passSamples)
		if err != nil {
			return nil, err
		}
		t.gradients = append(t.gradients, g.Gradient)
		t.students = append(t.students, &student{
			teacher: teacher{sampler: window.NewSampler(), champion: champion, random: newRandom(i)},
			pool:    newPool(poolLessons / threads), graph: g,
		})
	}
	return t, nil
}

func (t *trainer) samples() int64 { return t.steps * int64(t.passes*passSamples*len(t.students)) }

// step makes one update. The rate falls to zero with the share of the budget that is left.
func (t *trainer) step(left float64) error {
	if err := t.inParallel(func(i int) error { return t.students[i].study(t.passes) }); err != nil {
		return err
	}
	t.steps++
	settings := graph.Step{
		Number: t.steps, Rate: peakRate * min(float64(t.steps)/warmupSteps, left),
		WeightDecay: weightDecay, Averaging: max(averaging, 1/float64(t.steps)),
	}
	err := t.inParallel(func(i int) error {
		t.solver.ApplyGradients(settings, t.gradients, i, len(t.students))
		return nil
	})
	limitWeights(t.shape.Tables(t.solver.Weights), t.scale)
	var loss float64
	for _, s := range t.students {
		loss += s.loss / float64(len(t.students))
	}
	t.loss += settings.Averaging * (loss - t.loss)
	return err
}

func (t *trainer) inParallel(task func(i int) error) error {
	var group errgroup.Group
	for i := range t.students {
		group.Go(func() error { return task(i) })
	}
	return group.Wait()
}

func (t *trainer) network() (*Network, error) {
	if !safetensors.Finite(t.solver.Average) {
		return nil, errors.New("training diverged: the weights are not finite")
	}
	return quantise(t.shape.Tables(t.solver.Average), t.scale), nil
}

// study adds the gradient of some passes to the student's graph.
func (s *student) study(passes int) error {
	if s.teach(passes*drawsPerPass, s.pool.add); s.pool.added == 0 {
		return errNoLessons
	}
	s.loss = 0
	var lessons [passSamples]lesson
	var rows [2][2 * maxPieces]uint16
	for range passes {
		s.pool.draw(lessons[:], s.random)
		s.graph.Batch.Reset()
		for i, l := range lessons {
			if i%2 == 1 {
				l.view = l.mapped(&mirrored)
			}
			opponent := l.opponents()
			s.graph.Batch.Add(l.appendRows(rows[0][:0]), opponent.appendRows(rows[1][:0]), l.target)
		}
		loss, err := s.graph.Backward()
		if err != nil {
			return err
		}
		s.loss += float64(loss) / float64(passes)
	}
	return nil
}
