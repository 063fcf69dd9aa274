package export

import (
	"testing"

	"chuhe/game/xiangqi"
)

func TestQuiet(t *testing.T) {
	for _, c := range []struct {
		fen, move string
		want      bool
	}{
		{xiangqi.StartFEN, "h2e2", true},
		{xiangqi.StartFEN, "h2h9", false},
		{"4k4/9/9/9/9/9/9/9/9/3KR4 b", "e9f9", false},
	} {
		p, err := xiangqi.ParseFEN(c.fen)
		if err != nil {
			t.Fatal(err)
		}
		if m, err := p.ParseMove(c.move); err != nil || Quiet(p, m) != c.want {
			t.Errorf("%s in %s: want Quiet to be %v and no error, got the opposite or %v", c.move, c.fen, c.want, err)
		}
	}
}

func TestScore(t *testing.T) {
	// A value of a half is odds of 3 to 1.
	for value, want := range map[float32]int{0: 0, 0.5: 1099, -0.5: -1099, 1: 9903} {
		if got := Scale(1000).Score(value); got != want {
			t.Errorf("%v scores %d, want %d", value, got, want)
		}
	}
}
