package bench

import (
	"testing"

	"chuhe/game"
	"chuhe/game/all"
)

// A commit that changes one of these says why.
func TestSignatures(t *testing.T) {
	for name, want := range map[string]string{
		"xiangqi": "5108df3a38f452a2", "banqi": "ad22201035779900", "banqi-simple": "72e07ef48209361c", "jieqi": "e4f254a1aa8e59e8",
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
