package bench

import (
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/play/search"
)

// A commit that changes one of these says why.
func TestSignatures(t *testing.T) {
	for name, want := range map[string]string{
		"xiangqi": search.MCTSSignature, "banqi": "0eb22dbfc2f99c80", "banqi-simple": "dd62532dfbc0f5c6", "jieqi": "5486e9b2c5a6aab5",
	} {
		rules, err := all.Find(name, game.Rules{})
		if err != nil {
			t.Fatal(err)
		}
		if got := Signature(rules); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		if name == "xiangqi" {
			if got, err := AlphaBetaSignature(rules); got != search.AlphaBetaSignature {
				t.Errorf("alpha-beta: got %s, %v; want %s", got, err, search.AlphaBetaSignature)
			}
		}
	}
}
