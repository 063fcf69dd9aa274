package bench

import (
	"testing"

	"chuhe/game"
	"chuhe/game/all"
)

// A commit that changes one of these says why.
func TestSignatures(t *testing.T) {
	for name, want := range map[string]string{
		"xiangqi": "?", "banqi": "?", "banqi-simple": "?", "jieqi": "?",
	} {
		rules, err := all.Find(name, game.Rules{})
		if err != nil {
			t.Fatal(err)
		}
		if got := Signature(rules); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
