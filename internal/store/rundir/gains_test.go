package rundir

import (
	"errors"
	"os"
	"slices"
	"testing"

	"chuhe/internal/store/builtin"
)

func TestGainsOfVersion1(t *testing.T) {
	text, err := os.ReadFile("testdata/gains-v1.jsonl")
	want := Gain{
		Version: 1, Generation: 51, Positions: 314823, CPUSeconds: 37.700403, Earlier: 31, EarlierPositions: 164113,
		EarlierPairs: [5]int{0, 0, 2, 0, 7}, BuiltinPairs: [5]int{3},
	}
	if got := parseGains(append(text, `{"version":1,"gener`...)); err != nil || !slices.Equal(got, []Gain{want}) {
		t.Errorf("got %v and %+v, want %+v", err, got, want)
	}
}

func TestGainsTellAReplacedBuiltinNetwork(t *testing.T) {
	dir := &Dir{Path: t.TempDir()}
	dir.Config.Game = "xiangqi"
	if err := errors.Join(appendLine(dir.file(gainsFile), Gain{Version: 1, BuiltinEdition: builtin.Edition("xiangqi") - 1}), dir.AddGain(Gain{})); err != nil {
		t.Fatal(err)
	}
	if gains := dir.Gains(); len(gains) != 2 || !gains[0].BuiltinReplaced || gains[1].BuiltinReplaced {
		t.Errorf("got %+v, want only the first against a replaced network", gains)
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
