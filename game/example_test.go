package game_test

import (
	"fmt"
	"log"

	"chuhe/game"
	"chuhe/game/all"
)

// Two cannons mate in four moves.
func Example() {
	g, err := all.Find("xiangqi", game.Rules{})
	if err != nil {
		log.Fatal(err)
	}
	state := g.Start()
	fmt.Println(len(state.AppendMoves(nil)), "legal moves")

	for _, text := range []string{"h2e2", "a9a8", "e2e6", "a8a7", "b2b4", "i9i8", "b4e4"} {
		move, err := state.ParseMove(text)
		if err != nil {
			log.Fatal(err)
		}
		state.Play(move)
	}
	verdict := game.Judge(state)
	fmt.Println(verdict.Result, verdict.Reason)
	// Output:
	// 44 legal moves
	// 1-0 checkmate
}

// A flip is two moves: the player's, and then what chance shows.
func ExampleChanceState() {
	g, err := all.Find("banqi", game.Rules{})
	if err != nil {
		log.Fatal(err)
	}
	state := g.Start().(game.ChanceState)
	state.Play(state.AppendMoves(nil)[0])

	soldier, err := state.ParseMove("S")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(state.Mover() == game.Chance, 32*state.Odds(soldier), "in 32")
	// Output: true 5 in 32
}
