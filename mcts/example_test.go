package mcts_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/mcts"
	"chuhe/nn"
)

// A real program would take its network from [nn.Load].
func Example() {
	rules, err := all.Find("xiangqi", game.Rules{})
	if err != nil {
		log.Fatal(err)
	}
	network, err := nn.New(rules, nn.Shape{Hidden: 32, Value: 32, Policy: 32}, rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		log.Fatal(err)
	}
	evaluator, err := nn.NewEvaluator(network, rules)
	if err != nil {
		log.Fatal(err)
	}
	state, err := rules.Parse("4k4/R8/9/9/9/9/9/9/9/3K4R w")
	if err != nil {
		log.Fatal(err)
	}

	tree := mcts.New(mcts.PlayParams(), 16<<20)
	tree.Reset(state)
	found := tree.Search(context.Background(), mcts.Limits{Simulations: 800}, evaluator)
	fmt.Println(state.MoveText(found.Move), "mates in", found.Mate)
	// Output: i0i9 mates in 1
}
