package ladder

import (
	"fmt"
	"slices"
	"testing"
)

func TestParseEngine(t *testing.T) {
	for text, want := range map[string][]string{
		"fish":                     {"fish,nodes=10: fish 10", "fish,nodes=50: fish 50"},
		"engine=./fish,name=Fish":  {"Fish,nodes=10: ./fish 10", "Fish,nodes=50: ./fish 50"},
		"fish,nodes=800":           {"fish,nodes=800: fish 800"},
		"fish,hash=8,movetime=5ms": {"fish,hash=8,movetime=5ms: fish 0"},
		"":                         nil,
		"fish,speed=2":             nil,
	} {
		specs, err := ParseEngine(text, []int{10, 50})
		var got []string
		for _, s := range specs {
			got = append(got, fmt.Sprintf("%s: %s %d", s.Name, s.Engine, s.Nodes))
		}
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %q and %v, want %q", text, got, err, want)
		}
	}
}

func FuzzParseEngine(f *testing.F) {
	f.Add(`engine="my fish" -q,option.Skill Level=3,depth=2`)
	f.Fuzz(func(t *testing.T, text string) {
		specs, err := ParseEngine(text, []int{10, 50})
		if (err == nil) != (len(specs) > 0) {
			t.Fatalf("got %v and %v, want either specs or an error", specs, err)
		}
		for _, s := range specs {
			if s.Engine == "" || s.Name == "" {
				t.Errorf("%+v is not a named engine", s)
			}
		}
	})
}
