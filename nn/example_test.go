package nn_test

import (
	"fmt"
	"log"
	"slices"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/nn"
)

// A network judges a position at a glance, with no search. Here a rook can take a rook.
func Example() {
	network, err := nn.Load("../internal/store/builtin/xiangqi.safetensors") // or runs/xiangqi/champion.safetensors
	if err != nil {
		log.Fatal(err)
	}
	g, err := all.Find(network.Game, game.Rules{})
	if err != nil {
		log.Fatal(err)
	}
	evaluator, err := nn.NewEvaluator(network, g)
	if err != nil {
		log.Fatal(err)
	}
	state, err := g.Parse("1nbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/r8/RNBAKABNR w")
	if err != nil {
		log.Fatal(err)
	}

	value, _ := evaluator.Value(state)
	moves := state.AppendMoves(nil)
	logits := make([]float32, len(moves))
	evaluator.Policy(state, moves, logits)
	best := moves[slices.Index(logits, slices.Max(logits))]
	fmt.Println(state.MoveText(best), "and ahead:", value > 0)
	// Output: a0a1 and ahead: true
}
