package starts

import (
	"bytes"
	"os"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/testing/errtest"
)

func xiangqi(t testing.TB) game.Game {
	g, err := all.Find("xiangqi", game.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestGoldenList(t *testing.T) {
	golden, _ := os.ReadFile("testdata/v1.json")
	list, err := Decode(golden, xiangqi(t))
	if err != nil || !bytes.Equal(list.Encode(), golden) {
		t.Fatalf("got %+v and %v, want a list that is written as it was read", list, err)
	}
	if move := xiangqi(t).Start().MoveText(list.Starts[1].Moves[0]); move != "h2e2" {
		t.Errorf("got the move %s, want h2e2", move)
	}
}

func TestBadListIsNamed(t *testing.T) {
	for text, cause := range map[string]string{
		`{"version":2}`: "newer version",
		`{"version":1}`: "0 starts",
		`{"version":1,"starts":[{},{"moves":[1]}]}`:                    "start 2: ply 1",
		`{"version":1,"starts":[{"fen":"3k5/9/9/9/9/9/9/9/9/4K4 w"}]}`: "already over",
	} {
		_, err := Decode([]byte(text), xiangqi(t))
		errtest.Want(t, err, cause)
	}
}

func FuzzDecode(f *testing.F) {
	golden, _ := os.ReadFile("testdata/v1.json")
	f.Add(golden)
	g := xiangqi(f)
	f.Fuzz(func(t *testing.T, text []byte) {
		if list, err := Decode(text, g); err == nil {
			if _, err := Decode(list.Encode(), g); err != nil {
				t.Errorf("a list that was read cannot be written and read again: %v", err)
			}
		}
	})
}
