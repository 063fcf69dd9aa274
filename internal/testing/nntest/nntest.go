// Package nntest makes networks for tests.
package nntest

import (
	"math/rand/v2"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/nn"
)

// Small returns the named game, and the narrowest network for it, with seeded random weights.
func Small(t testing.TB, name string) (game.Game, *nn.Network) {
	t.Helper()
	g, err := all.Find(name, game.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	network, err := nn.New(g, nn.Shape{Hidden: 32, Value: 32, Policy: 32}, rand.New(rand.NewPCG(1, 0)))
	if err != nil {
		t.Fatal(err)
	}
	return g, network
}
