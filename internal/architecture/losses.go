package architecture

import (
	"slices"

	"chuhe/internal/numeric/fastmath"
	"chuhe/internal/numeric/kernel"
	"chuhe/internal/numeric/layer"
)

// crossEntropy returns the loss of logits against a target that sums to 1 or
// to 0, and replaces them with their gradient.
func crossEntropy(logits, target []float32) float32 {
	var mass, expected float32
	top := 0
	for i, t := range target {
		mass += t
		expected += t * logits[i]
		if logits[i] > logits[top] {
			top = i
		}
	}
	topLogit := logits[top]
	fastmath.Softmax(logits, 1)
	logSum := topLogit - fastmath.Log(logits[top])
	for i, t := range target {
		logits[i] = mass*logits[i] - t
	}
	return mass*logSum - expected
}

// valueLoss is the value head and its mean loss. It reads the first columns of
// its first input, and adds the first columns of its second to the logits.
type valueLoss struct {
	batch *Batch
	// The forward pass saves each position's units, and the gradient of its logits.
	rectified, errors layer.Matrix
}

func (l *valueLoss) Forward(x layer.Operands) {
	heads, bypass := x.Inputs[0], x.Inputs[1]
	var sum float64
	for i := range heads.Rows {
		logits := l.errors.Row(i)
		kernel.Rectify(l.rectified.Row(i), heads.Row(i)[:x.Table.Columns])
		kernel.Dots(logits, l.rectified.Row(i), x.Table.Data, outcomeRows, 1)
		for k, term := range bypass.Row(i)[:Outcomes] {
			logits[k] += term
		}
		sum += float64(crossEntropy(logits, l.batch.entries[i].outcome[:]))
	}
	x.Output.Data[0] = float32(sum / float64(heads.Rows))
}

// Backward masks in place, so no other layer may read the same columns of the first input.
func (l *valueLoss) Backward(x, gradient layer.Operands) {
	scale := gradient.Output.Data[0] / float32(l.errors.Rows)
	for i := range l.errors.Rows {
		errors, out := l.errors.Row(i), gradient.Inputs[0].Row(i)[:x.Table.Columns]
		for k := range errors {
			errors[k] *= scale
			gradient.Inputs[1].Row(i)[k] += errors[k]
		}
		kernel.Scatter(l.rectified.Row(i), gradient.Table.Data, outcomeRows, errors)
		kernel.Gather(out, x.Table.Data, outcomeRows, errors)
		kernel.Mask(out, l.rectified.Row(i))
		out[len(out)-1] = 0
	}
}

// policyLoss is the policy head and its mean loss. It reads its input from firstColumn on.
type policyLoss struct {
	batch       *Batch
	firstColumn int
	// The forward pass saves the gradient of each logit, once for each of the move's features.
	errors         []float32
	logits, scaled []float32
}

func (l *policyLoss) part(heads layer.Matrix, i int) []float32 { return heads.Row(i)[l.firstColumn:] }

func (l *policyLoss) errorsOf(i int) []float32 {
	moves := l.batch.entries[i].moves
	return l.errors[moves.start*l.batch.PerMove : moves.end*l.batch.PerMove]
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (l *policyLoss) Forward(x layer.Operands) {
	b := l.batch
	l.errors = resized(l.errors, len(b.moveFeatures))
	var sum float64
	for i, entry := range b.entries {
		target := b.policies[entry.moves.start:entry.moves.end]
		if len(target) == 0 {
			continue
		}
		l.logits = resized(l.logits, len(target))
		kernel.Dots(l.logits, l.part(x.Inputs[0], i), x.Table.Data, b.moveFeaturesOf(i), b.PerMove)
		sum += float64(crossEntropy(l.logits, target))
		errors := l.errorsOf(i)
		for k := range b.PerMove {
			for move, e := range l.logits {
				errors[move*b.PerMove+k] = e
			}
		}
	}
	x.Output.Data[0] = float32(sum / float64(b.Len()))
}

func (l *policyLoss) Backward(x, gradient layer.Operands) {
	scale := []float32{gradient.Output.Data[0] / float32(l.batch.Len())}
	for i := range l.batch.Len() {
		clear(l.scaled)
		kernel.Gather(l.scaled, l.part(x.Inputs[0], i), kernel.FirstRow, scale)
		kernel.Scatter(l.scaled, gradient.Table.Data, l.batch.moveFeaturesOf(i), l.errorsOf(i))
	}
	for i := range l.batch.Len() {
		clear(l.scaled)
		kernel.Gather(l.scaled, x.Table.Data, l.batch.moveFeaturesOf(i), l.errorsOf(i))
		l.scaled[len(l.scaled)-1] = 0
		kernel.Gather(l.part(gradient.Inputs[0], i), l.scaled, kernel.FirstRow, scale)
	}
}
