package rundir

import (
	"os"
	"slices"
	"testing"
)

func TestGainsOfVersion1(t *testing.T) {
	text, err := os.ReadFile("testdata/gains-v1.jsonl")
	want := Gain{1, 51, 314823, 37.700403, 31, 164113, [5]int{0, 0, 2, 0, 7}, [5]int{3}}
	if got := parseGains(append(text, `{"version":1,"gener`...)); err != nil || !slices.Equal(got, []Gain{want}) {
		t.Errorf("got %v and %+v, want %+v", err, got, want)
	}
}

func FuzzGains(f *testing.F) {
	f.Add([]byte(`{"version":1,"earlier_pairs":[-1,0,2]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, g := range parseGains(text) {
			if min(slices.Min(g.EarlierPairs[:]), slices.Min(g.BuiltinPairs[:])) < 0 {
				t.Errorf("a negative count in %+v", g)
			}
		}
	})
}
