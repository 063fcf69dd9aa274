package ladder

import (
	"slices"
	"testing"
)

func upTo(last int) (generations []int) {
	for g := range last + 1 {
		generations = append(generations, g)
	}
	return generations
}

func TestSpread(t *testing.T) {
	if got := spread([]int{0, 3, 4}, 5); !slices.Equal(got, []int{0, 3, 4}) {
		t.Errorf("a short run became %v, want it whole", got)
	}
	before := spread(upTo(200), 16)
	if len(before) != 16 || before[0] != 0 || before[15] != 200 {
		t.Fatalf("got %v, want 16 generations from 0 to 200", before)
	}
	for i := 1; i < len(before); i++ {
		if before[i]+1 > 2*(before[i-1]+1) {
			t.Errorf("%v has a wide gap before %d", before, before[i])
		}
	}
	after := spread(upTo(230), 16)
	if added := slices.DeleteFunc(slices.Clone(after), func(g int) bool { return slices.Contains(before, g) }); len(added) > 3 {
		t.Errorf("the choice went from %v to %v, want at most 3 new generations", before, after)
	}
}
