package train

import (
	"testing"

	"chuhe/configs"
	"chuhe/internal/store/checkpoint"
	"chuhe/internal/testing/errtest"
)

func TestWidthFollowsThePositions(t *testing.T) {
	c := configs.Default()
	c.Network.Hidden, c.Growth = 192, configs.Growth{Positions: 8_000_000, MaxHidden: 448}
	for positions, want := range map[int64]int{0: 192, 7_999_999: 192, 8_000_000: 256, 18_000_000: 384, 1e12: 448} {
		if got := ShapeAt(c, positions).Hidden; got != want {
			t.Errorf("%d positions: got a width of %d, want %d", positions, got, want)
		}
	}
}

func TestTheStrideDoublesAsTheSamplesQuadruple(t *testing.T) {
	for samples, want := range map[int64]int64{0: 1, 99: 1, 100: 2, 400: 4, 1599: 4, 1e12: 8} {
		if got := strideAt(configs.Train{StrideSamples: 100}, checkpoint.Progress{PriorSamples: samples}); got != want {
			t.Errorf("%d samples: got a stride of %d, want %d", samples, got, want)
		}
	}
}

func TestTrainingThatCannotFitIsRefused(t *testing.T) {
	c := configs.Default()
	if err := CheckMemory(c, 1); err != nil {
		t.Error(err)
	}
	c.Network.Hidden, c.Network.Value, c.Train.Batch = 4096, 4096, 16384
	errtest.Want(t, CheckMemory(c, 1<<16), "GB of memory")
}
