package cli

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/nn"
)

func TestEnginePlaysTheGivenNetwork(t *testing.T) {
	path := filepath.Join(t.TempDir(), "n.safetensors")
	fails(t, exitFailed, "n.safetensors", "engine", "--net", path)

	g, _ := xiangqi.New(game.Rules{})
	network, err := nn.New(g, nn.Shape{Hidden: 32, Value: 32, Policy: 32}, rand.New(rand.NewPCG(1, 1)))
	if err == nil {
		err = network.Save(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	got := piped(t, "setoption name Hash value 1\ngo nodes 9 searchmoves h2e2", "engine", "--net", path)
	if got.status != exitDone || !strings.Contains(got.stdout, "bestmove h2e2") {
		t.Errorf("got %+v, want success and bestmove h2e2", got)
	}
}

func TestWithNoArgumentsOnAPipeItIsTheEngine(t *testing.T) {
	if bare, named := piped(t, "uci\n"), piped(t, "uci\n", "engine", "--net", "builtin"); bare != named || !strings.Contains(bare.stdout, "uciok") {
		t.Errorf("got %+v, want %+v", bare, named)
	}
}
