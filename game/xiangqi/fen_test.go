package xiangqi

import (
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/internal/testing/errtest"
)

func TestFENsAsPeopleWriteThem(t *testing.T) {
	const board = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR"
	for fen, want := range map[string]string{
		board:                    StartFEN,
		"  " + board + " r\r\n":  StartFEN,
		board + "[] w - - 0 0":   StartFEN,
		board + " B - - 7":       board + " b - - 7 1",
		board + " b 3 12":        board + " b - - 3 12",
		board + " w - - 119 200": board + " w - - 119 200",
		strings.NewReplacer("n", "h", "N", "H", "b", "e", "B", "E").Replace(board): StartFEN,
	} {
		if p, err := ParseFEN(fen); err != nil || p.FEN() != want {
			t.Errorf("%q: got %v, want %s", fen, err, want)
		}
	}
}

func TestBadFENsAreRefusedByName(t *testing.T) {
	for fen, cause := range map[string]string{
		"":                                   "empty",
		"foobar":                             `"foobar": a board has 10 ranks`,
		"9/9/9/9/9/9/9/9/9/4K4 w":            "no black king",
		"3k5/9/9/9/9/9/9/9/9/3RK4 w":         "black is in check but not to move",
		"4k4/9/9/9/9/9/9/9/9/4K4 b":          "red is in check but not to move",
		"3k5/9/9/9/9/9/9/9/9/K8 w":           "red king on a0 is outside its palace",
		"3k5/9/9/9/2B6/9/9/9/9/4K4 w":        "across the river",
		"3k5/9/9/9/9/9/9/9/RRR6/4K4 w":       "red rook on c1 is one too many",
		"3k5/9/9/9/9/9/9/9/9/4K5 w":          "rank 0 has 10 files",
		"3k5/9/9/9/9/9/9/9/q8/4K4 w":         "'q' on a1 is not a piece",
		"3k5/9/9/9/9/9/9/9/9/4K4 x":          "side to move",
		"3k5/9/9/9/9/9/9/9/9/4K4 w - - -1 1": `counter "-1"`,
	} {
		_, err := ParseFEN(fen)
		errtest.Want(t, err, cause)
	}
}

func TestParseMove(t *testing.T) {
	p := play(t, game.Rules{}, "3k5/9/9/9/4r4/9/9/4C4/9/4K4 w", "")
	for text, cause := range map[string]string{
		"E2-E3": "", "e2e4": "",
		"e2":   "not a move",
		"j2e2": "not a move",
		"a0a1": "no piece on a0",
		"e5e4": "red is to move",
		"e2e5": "cannot reach e5",
		"e2d2": "leaves the red king in check",
	} {
		if _, err := p.ParseMove(text); (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", text, err, cause)
		}
	}
}

// Whatever parses must be safe to play and encode.
func FuzzParseFEN(f *testing.F) {
	f.Add(StartFEN, "h2e2")
	f.Add("3k5/4P4/3P1P3/9/9/9/9/9/p8/4K4 b 0 0", "A1-A0")
	f.Fuzz(func(t *testing.T, fen, move string) {
		p, err := ParseFEN(fen)
		if err != nil {
			return
		}
		if again, err := ParseFEN(p.FEN()); err != nil || again.FEN() != p.FEN() {
			t.Fatalf("%s does not round-trip: %v", p.FEN(), err)
		}
		if m, err := p.ParseMove(move); err == nil {
			p.Play(m)
		}
		checkMoves(t, p, p.AppendMoves(nil))
		checkEncoder(t, new(encoder), p, p.AppendMoves(nil))
	})
}
