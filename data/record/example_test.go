package record_test

import (
	"fmt"
	"os"
	"strings"

	"chuhe/data/record"
)

func ExampleRead() {
	const file = "1. 炮二平五 马8进7 1-0\n1. h2e2 h9h8 *"
	for g, err := range record.Read(strings.NewReader(file), "games.pgn") {
		if err == nil {
			err = record.WritePGN(os.Stdout, g, record.WXF)
		}
		if err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// [Game "Chinese Chess"]
	// [Result "1-0"]
	// [Format "WXF"]
	//
	// 1. C2.5 H8+7
	// 1-0
	//
	// games.pgn: game 2, ply 2: h9h8 is illegal: the black horse on h9 cannot reach h8
}
