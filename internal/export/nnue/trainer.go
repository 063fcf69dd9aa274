package nnue

import (
	"errors"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"

	"chuhe/internal/architecture/graph"
	"chuhe/internal/export"
	"chuhe/internal/export/nnue/model"
	"chuhe/internal/learn/replay"
	"chuhe/internal/store/safetensors"
	"chuhe/nn"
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

	bufferExamples = 1 << 20
	// drawsPerPass positions give about a third of a pass in new examples.
	drawsPerPass = 24
)

var errNoExamples = errors.New("none of its positions is quiet, so there is nothing to train on")

// A trainer fits an NNUE to a labeler's examples, with a shard on each thread.
type trainer struct {
	shape     model.Shape
	scale     export.Scale
	solver    *graph.Solver
	shards    []*shard
	gradients [][]float32
	passes    int // of each shard in a step

	steps int64
	loss  float64 // a running mean
}

type shard struct {
	labeler
	buffer *buffer
	graph  *model.Graph
	loss   float64
}

func newTrainer(run *export.Run, window *replay.Window, o Options) (*trainer, error) {
	threads := min(o.Threads, maxThreads)
	t := &trainer{shape: model.Shape{Inputs: kingSquares * blockRows, Width: o.Width}, scale: o.Scale, passes: stepSamples / passSamples / threads}
	newRandom := func(stream int) *rand.Rand { return rand.New(rand.NewPCG(uint64(run.Config.Seed), uint64(stream))) }
	weights := t.shape.RandomWeights(newRandom(threads))
	// Every king square starts with the weights of the home square.
	clear(t.shape.Tables(weights)[model.Input].Data[blockRows*o.Width:])
	t.solver = graph.NewSolver(weights)
	for i := range threads {
		champion, err := nn.NewEvaluator(run.Network, run.GameType)
		if err != nil {
			return nil, err
		}
		g, err := model.NewGraph(t.shape, t.solver.Weights, passSamples)
		if err != nil {
			return nil, err
		}
		t.gradients = append(t.gradients, g.Gradient)
		t.shards = append(t.shards, &shard{
			labeler: labeler{sampler: window.NewSampler(), champion: champion, random: newRandom(i)},
			buffer:  newBuffer(bufferExamples / threads), graph: g,
		})
	}
	return t, nil
}

func (t *trainer) samples() int64 { return t.steps * int64(t.passes*passSamples*len(t.shards)) }

// step makes one update. The rate falls to zero with the share of the budget that is left.
func (t *trainer) step(left float64) error {
	if err := t.inParallel(func(i int) error { return t.shards[i].differentiate(t.passes) }); err != nil {
		return err
	}
	t.steps++
	settings := graph.Step{
		Number: t.steps, Rate: peakRate * min(float64(t.steps)/warmupSteps, left),
		WeightDecay: weightDecay, Averaging: max(averaging, 1/float64(t.steps)),
	}
	err := t.inParallel(func(i int) error {
		t.solver.ApplyGradients(settings, t.gradients, i, len(t.shards))
		return nil
	})
	limitWeights(t.shape.Tables(t.solver.Weights), t.scale)
	var loss float64
	for _, s := range t.shards {
		loss += s.loss / float64(len(t.shards))
	}
	t.loss += settings.Averaging * (loss - t.loss)
	return err
}

func (t *trainer) inParallel(task func(i int) error) error {
	var group errgroup.Group
	for i := range t.shards {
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

// differentiate adds the gradient of some passes to the shard's graph.
func (s *shard) differentiate(passes int) error {
	if s.label(passes*drawsPerPass, s.buffer.add); s.buffer.added == 0 {
		return errNoExamples
	}
	s.loss = 0
	var examples [passSamples]example
	var rows [2][2 * maxPieces]uint16
	for range passes {
		s.buffer.draw(examples[:], s.random)
		s.graph.Batch.Reset()
		for i, l := range examples {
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
