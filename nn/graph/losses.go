package graph

import (
	"slices"

	"chuhe/internal/fastmath"
	"chuhe/internal/kernel"
	"chuhe/nn"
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

// valueLoss is the value head and its mean loss.
type valueLoss struct {
	batch *Batch
	shape nn.Shape
	mean  float32
	// Notes of the forward pass, a row for each position.
	rectified, errors nn.Table
}

func newValueLoss(batch *Batch, shape nn.Shape, size int) *valueLoss {
	table := func(columns int) nn.Table {
		return nn.Table{Rows: size, Columns: columns, Data: make([]float32, size*columns)}
	}
	return &valueLoss{batch: batch, shape: shape, rectified: table(shape.Value), errors: table(nn.Outcomes)}
}

var outcomeRows = []uint16{0, 1, 2}

func (l *valueLoss) bypass(heads []float32) []float32 {
	return heads[l.shape.Value+l.shape.Policy:][:nn.Outcomes]
}

func (l *valueLoss) Forward(loss, table, heads nn.Table) {
	var sum float64
	for i := range heads.Rows {
		logits := l.errors.Row(i)
		kernel.Rectify(l.rectified.Row(i), heads.Row(i)[:l.shape.Value])
		kernel.Dots(logits, l.rectified.Row(i), table.Data, outcomeRows, 1)
		for k, x := range l.bypass(heads.Row(i)) {
			logits[k] += x
		}
		sum += float64(crossEntropy(logits, l.batch.entries[i].outcome[:]))
	}
	l.mean = float32(sum / float64(heads.Rows))
	loss.Data[0] = l.mean
}

func (l *valueLoss) logitGradient(i int, lossGradient nn.Table) [nn.Outcomes]float32 {
	scale, errors := lossGradient.Data[0]/float32(l.errors.Rows), l.errors.Row(i)
	return [...]float32{scale * errors[0], scale * errors[1], scale * errors[2]}
}

func (l *valueLoss) TableGradient(gradient, heads, lossGradient nn.Table) {
	for i := range heads.Rows {
		scales := l.logitGradient(i, lossGradient)
		kernel.Scatter(l.rectified.Row(i), gradient.Data, outcomeRows, scales[:])
	}
}

func (l *valueLoss) InputGradient(gradient, table, heads, lossGradient nn.Table) {
	clear(gradient.Data)
	for i := range heads.Rows {
		scales, out := l.logitGradient(i, lossGradient), gradient.Row(i)[:l.shape.Value]
		kernel.Gather(out, table.Data, outcomeRows, scales[:])
		kernel.Mask(out, l.rectified.Row(i))
		out[len(out)-1] = 0
		copy(l.bypass(gradient.Row(i)), scales[:])
	}
}

// policyLoss is the policy head and its mean loss.
type policyLoss struct {
	batch *Batch
	shape nn.Shape
	mean  float32
	// errors is the forward pass's note of each logit's gradient, once for each of the move's features.
	errors []float32
	logits []float32
	scaled []float32
}

func (l *policyLoss) part(heads nn.Table, i int) []float32 {
	return heads.Row(i)[l.shape.Value:][:l.shape.Policy]
}

func (l *policyLoss) errorsOf(i int) []float32 {
	moves := l.batch.entries[i].moves
	return l.errors[moves.start*l.batch.perMove : moves.end*l.batch.perMove]
}

func resized(s []float32, n int) []float32 { return slices.Grow(s[:0], n)[:n] }

func (l *policyLoss) Forward(loss, table, heads nn.Table) {
	b := l.batch
	l.errors = resized(l.errors, len(b.moveFeatures))
	var sum float64
	for i, entry := range b.entries {
		target := b.policies[entry.moves.start:entry.moves.end]
		l.logits = resized(l.logits, len(target))
		kernel.Dots(l.logits, l.part(heads, i), table.Data, b.moveFeaturesOf(i), b.perMove)
		sum += float64(crossEntropy(l.logits, target))
		errors := l.errorsOf(i)
		for k := range b.perMove {
			for move, e := range l.logits {
				errors[move*b.perMove+k] = e
			}
		}
	}
	l.mean = float32(sum / float64(heads.Rows))
	loss.Data[0] = l.mean
}

func (l *policyLoss) TableGradient(gradient, heads, lossGradient nn.Table) {
	l.scaled = resized(l.scaled, l.shape.Policy)
	scale := []float32{lossGradient.Data[0] / float32(heads.Rows)}
	for i := range heads.Rows {
		clear(l.scaled)
		kernel.Gather(l.scaled, l.part(heads, i), kernel.FirstRow, scale)
		kernel.Scatter(l.scaled, gradient.Data, l.batch.moveFeaturesOf(i), l.errorsOf(i))
	}
}

func (l *policyLoss) InputGradient(gradient, table, heads, lossGradient nn.Table) {
	clear(gradient.Data)
	l.scaled = resized(l.scaled, l.shape.Policy)
	scale := []float32{lossGradient.Data[0] / float32(heads.Rows)}
	for i := range heads.Rows {
		clear(l.scaled)
		kernel.Gather(l.scaled, table.Data, l.batch.moveFeaturesOf(i), l.errorsOf(i))
		l.scaled[len(l.scaled)-1] = 0
		kernel.Gather(l.part(gradient, i), l.scaled, kernel.FirstRow, scale)
	}
}
