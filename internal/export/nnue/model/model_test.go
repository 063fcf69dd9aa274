package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"chuhe/internal/numeric/layer"
)

const batchSize = 6

type nnueSample struct {
	views  [2][]uint16
	target float32
}

// plainNNUE is the network as Shape states it, in float64.
func plainNNUE(tables []layer.Matrix, s nnueSample) float64 {
	input := tables[Input]
	var units []float64
	var material float64
	for side, features := range s.views {
		for column, bias := range input.Bias() {
			sum := float64(bias)
			for _, f := range features {
				sum += float64(input.Row(int(f))[column])
			}
			if column == input.Columns-1 {
				material += MaterialGain * sum * float64(1-2*side)
				sum = 1
			}
			units = append(units, min(max(sum, 0), 1))
		}
	}
	dot := func(row []float32) (sum float64) {
		for i, w := range row {
			sum += float64(w) * units[i]
		}
		return sum
	}
	for _, table := range tables[First:Output] {
		next := [denseWidth]float64{denseWidth - 1: 1}
		for unit := range table.Rows {
			next[unit] = min(max(dot(table.Row(unit)), 0), 1)
		}
		units = next[:]
	}
	return dot(tables[Output].Data) + material
}

func TestNNUEAgreesWithItsReferenceAndFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	shape := Shape{Inputs: 12, Width: 32}
	weights := shape.RandomWeights(random)
	tables := shape.Tables(weights)
	// Large enough that some units of every layer are clipped at each end.
	for i := range weights {
		weights[i] += float32(random.NormFloat64() * 0.2)
	}
	samples := make([]nnueSample, batchSize)
	g, err := NewGraph(shape, weights, len(samples))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := g.Backward(); err == nil {
		t.Error("an empty batch was run")
	}
	for i := range samples {
		s := &samples[i]
		for k := range 9 + i {
			s.views[k%2] = append(s.views[k%2], uint16(random.IntN(shape.Inputs)))
		}
		s.target = random.Float32()
		g.Batch.Add(s.views[0], s.views[1], s.target)
	}
	cost := func() (mean float64) {
		for _, s := range samples {
			mean += math.Pow(1/(1+math.Exp(-plainNNUE(tables, s)))-float64(s.target), 2) / batchSize
		}
		return mean
	}
	// The second pass must add to the first's gradient.
	const passes = 2
	for range passes {
		if loss, err := g.Backward(); err != nil || math.Abs(float64(loss)-cost()) > 1e-5 {
			t.Fatalf("the loss is %v (%v), want %v", loss, err, cost())
		}
	}
	for i, s := range samples {
		if got, want := float64(g.Outputs()[i]), plainNNUE(tables, s); math.Abs(got-want) > 1e-4 {
			t.Errorf("output %d is %v, want %v", i, got, want)
		}
	}
	for k, gradient := range shape.Tables(g.Gradient) {
		moved := false
		for i, got := range gradient.Data {
			w := &tables[k].Data[i]
			old, high, low := *w, *w+1e-5, *w-1e-5
			*w = high
			above := cost()
			*w = low
			want := passes * (above - cost()) / float64(high-low)
			*w = old
			if math.Abs(float64(got)-want) > 1e-5 {
				t.Fatalf("%s[%d] has the gradient %v, want %v", gradient.Name, i, got, want)
			}
			moved = moved || math.Abs(want) > 1e-3
		}
		if !moved {
			t.Errorf("%s has no gradient", gradient.Name)
		}
	}
}
