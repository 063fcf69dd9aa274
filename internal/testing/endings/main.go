// Endings prints random xiangqi endgames, as openings for the matches that measure the endgame tables.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"strings"
	"unicode"

	"chuhe"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame"
	"chuhe/internal/store/builtin"
)

func main() {
	kind := flag.String("kind", "won", "won by the side to move or drawn, as a table says; or balanced, with 10 to 14 pieces")
	count := flag.Int("n", 500, "how many to print")
	folder := flag.String("tables", "", "the folder of the larger tables")
	flag.Parse()
	g := must(xiangqi.New(game.Rules{}))
	random := rand.New(rand.NewPCG(1, 1))
	var next func() game.State
	switch *kind {
	case "won", "drawn":
		next = fromTables(must(endgame.Open(g, *folder)).NewSampler(), *kind == "won", random)
	case "balanced":
		next = balanced(g, random)
	default:
		log.Fatalf("-kind is %q: use won, drawn or balanced", *kind)
	}
	for printed := 0; printed < *count; {
		if s := next(); s != nil {
			if parsed, err := g.Parse(s.FEN()); err == nil && !game.Judge(parsed).Over() {
				fmt.Println(parsed.FEN())
				printed++
			}
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// fromTables returns a function that draws a position, and gives nil if that has another result.
func fromTables(sampler *endgame.Sampler, won bool, random *rand.Rand) func() game.State {
	return func() game.State {
		for s, answer := range sampler.Draw(1, random) {
			if won && answer.Result == game.WinFor(s.Mover()) || !won && answer.Result == game.Draw {
				return s
			}
		}
		return nil
	}
}

// balanced keeps the positions in which a short search sees neither a clear win nor a dead draw.
func balanced(g game.Game, random *rand.Rand) func() game.State {
	searcher := must(chuhe.NewSearcher(must(builtin.Load(g.Name())), g, chuhe.SearcherOptions{HashMB: 1}))
	return func() game.State {
		s := endgame.RandomPosition(g, random)
		board, _, _ := strings.Cut(s.FEN(), " ")
		pieces := 0
		for _, c := range board {
			if unicode.IsLetter(c) {
				pieces++
			}
		}
		if pieces < 10 || pieces > 14 {
			return nil
		}
		if best := must(searcher.Search(context.Background(), s, chuhe.Limits{Nodes: 1000}))[0]; math.Abs(float64(best.Value)) > 0.6 || best.Draw > 0.8 {
			return nil
		}
		return s
	}
}
