package fastmath

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestExpMatchesMath(t *testing.T) {
	for x := float32(0); x > -70; x -= 0.013 {
		if got, want := float64(Exp(x)), math.Exp(max(float64(x), -60)); math.Abs(got/want-1) > 1e-5 {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestSoftmax(t *testing.T) {
	logits := []float32{1000, 1000 + 2*math.Ln2, 1000}
	Softmax(logits, 0.5)
	for i, want := range []float64{0.25, 0.5, 0.25} {
		if math.Abs(float64(logits[i])-want) > 1e-4 {
			t.Errorf("got %v, want %v at index %d", logits, want, i)
		}
	}
}

func TestLogMatchesMath(t *testing.T) {
	for x := float32(1e-20); x < 1e6; x *= 1.013 {
		if got, want := float64(Log(x)), math.Log(float64(x)); math.Abs(got-want) > 1e-5 {
			t.Fatalf("Log(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestSoftmaxAgreesWithItsReference(t *testing.T) {
	const guard = 7
	random := rand.New(rand.NewPCG(1, 1))
	for n := 1; n <= 255; n++ {
		got := slices.Repeat([]float32{guard}, n+2)
		for i := range n {
			got[1+i] = float32(random.NormFloat64()) * float32(n%5*n%40)
		}
		want := slices.Clone(got)
		Softmax(got[1:][:n], 0.7)
		if softmaxGo(want[1:][:n], 0.7); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
