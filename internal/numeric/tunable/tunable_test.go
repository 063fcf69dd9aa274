package tunable

import (
	"fmt"
	"math"
	"testing"
)

type params struct {
	Margin int     `tune:"margin=-5 -20..200 8"`
	Weight float32 `tune:"weight=0.2 0.01..2 0"`
}

func TestTagsGiveDefaultsAndRanges(t *testing.T) {
	p := Defaults[params]()
	constants := List(&p)
	if got := fmt.Sprint(constants, constants[0].Step); p != (params{-5, 0.2}) || got != "[margin=-5 weight=0.2] 8" {
		t.Errorf("got %+v and %s, want the tags' values", p, got)
	}
	for _, c := range []struct {
		constant int
		value    float64
		ok       bool
	}{{0, 200, true}, {0, 201, false}, {0, 1.5, false}, {1, 0.01, true}, {1, 0, false}, {1, math.NaN(), false}} {
		if err := constants[c.constant].Set(c.value); (err == nil) != c.ok {
			t.Errorf("setting %s to %v gave %v, want it accepted: %t", constants[c.constant].Name, c.value, err, c.ok)
		}
	}
	if p != (params{200, 0.01}) {
		t.Errorf("got %+v, want only the accepted values", p)
	}
}
