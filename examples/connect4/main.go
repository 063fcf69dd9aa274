// Connect4 teaches Chuhe a game that it does not know, and then rates what it has learned.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"chuhe"
)

func main() {
	folder := flag.String("dir", "runs/connect4", "the run folder")
	budget := flag.Duration("time", 30*time.Second, "how long to train")
	flag.Parse()
	if err := run(*folder, *budget); err != nil {
		log.Fatal(err)
	}
}

func run(folder string, budget time.Duration) error {
	ctx := context.Background()
	training, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	champion, err := chuhe.Train(training, folder, options())
	if err != nil {
		return err
	}
	fmt.Printf("The champion is generation %d.\n", champion.Generation)

	result, err := chuhe.Match(ctx, folder+",nodes=50", "random", chuhe.MatchOptions{})
	if err != nil {
		return err
	}
	fmt.Printf("Against random: %d won, %d drawn, %d lost.\n", result.Wins, result.Draws, result.Losses)

	rungs, err := chuhe.Ladder(ctx, folder, chuhe.LadderOptions{Generations: 6, Nodes: 16})
	for _, rung := range rungs {
		fmt.Printf("Generation %3d: %+5.0f ± %.0f Elo %s\n", rung.Generation, rung.Elo, rung.Margin, rung.Bound)
	}
	return err
}

func options() chuhe.TrainOptions {
	return chuhe.TrainOptions{Game: name, Set: []string{"network.hidden=64", "growth.max_hidden=0", "selfplay.noise_plies=10"}, Warn: func(err error) { log.Print(err) }}
}
