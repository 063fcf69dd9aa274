package chuhe_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"chuhe"
)

func ExampleSearcher() {
	network, xiangqi, err := chuhe.Load("builtin")
	if err != nil {
		log.Fatal(err)
	}
	searcher, err := chuhe.NewSearcher(network, xiangqi, chuhe.SearcherOptions{})
	if err != nil {
		log.Fatal(err)
	}
	position, err := xiangqi.Parse("4k4/R8/8R/9/9/9/9/9/9/3K5 w")
	if err != nil {
		log.Fatal(err)
	}
	lines, err := searcher.Search(context.Background(), position, chuhe.Limits{Time: time.Second})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(position.MoveText(lines[0].Moves[0]), "mates in", lines[0].Mate)
	// Output: i7i9 mates in 1
}

func ExampleTrain() {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	_, err := chuhe.Train(ctx, "runs/mine", chuhe.TrainOptions{Progress: func(p chuhe.Progress) { fmt.Printf("\r%d games", p.Games) }})
	if cancel(); err != nil {
		log.Fatal(err)
	}
	result, err := chuhe.Match(context.Background(), "runs/mine", "builtin", chuhe.MatchOptions{Games: 200})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("\n%+.0f ± %.0f Elo\n", result.Elo, result.Margin)
}
