package external

import (
	"slices"
	"testing"
)

func TestSplitWords(t *testing.T) {
	got, err := splitWords(`"C:\My Engines\e.exe"  -n 'it "is"' ""`)
	if want := []string{`C:\My Engines\e.exe`, "-n", `it "is"`, ""}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func FuzzSplitWords(f *testing.F) {
	f.Add(`"a b" 'c'`)
	f.Fuzz(func(t *testing.T, line string) {
		if words, err := splitWords(line); err == nil && len(words) == 0 {
			t.Errorf("%q gave no words, want a program or an error", line)
		}
	})
}
