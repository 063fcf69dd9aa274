package opening

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/testing/errtest"
	"chuhe/internal/testing/sharedtest"
)

var testGame, _ = xiangqi.New(game.Rules{})

// reach plays an opening out, and returns its text too.
func reach(t *testing.T, o Opening) (game.State, string) {
	t.Helper()
	state, err := o.Start(testGame)
	if err != nil {
		t.Fatal(err)
	}
	text := o.FEN
	for _, m := range o.Moves {
		text += " " + state.MoveText(m)
		if _, err := state.ParseMove(state.MoveText(m)); err != nil {
			t.Fatal(err)
		}
		state.Play(m)
	}
	return state, strings.TrimSpace(text)
}

func bookText(t *testing.T, openings []Opening) string {
	t.Helper()
	var texts []string
	for _, o := range openings {
		_, text := reach(t, o)
		texts = append(texts, text)
	}
	return strings.Join(texts, "|")
}

const endgame = "3k5/9/9/9/9/9/9/9/9/R3K4 w - - 0 1"

func TestBookForms(t *testing.T) {
	const two = "h2e2 h9g7|c3c4"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("h2e2 h9g7\r\nc3c4\r\n")
	for text, want := range map[string]string{
		"h2e2 h9g7\nc3c4": two,
		"\ufeff# mine\r\n\r\n h2e2, h9g7 # central\r\nC3-C4\r\n": two,
		utf16:                          two,
		"1. h2e2 h9g7\t12\t-9\r1.c3c4": two,
		"1. 炮二平五 马８进７\n兵七进一": two,
		"C2.5 H8+7\nP7+1": two,
		"moves\tgames\nh2e2 h9g7\t3\n\t\nc3c4\t2\n":                   two,
		"\"name\";\"Moves\"\n\"a;b\";\"h2e2 h9g7\"\nc;c3c4\n":         two,
		"Openings, 2024\n\nid,moves\n1,h2e2 h9g7\n2,c3c4\n":           two,
		"position startpos moves h2e2 h9g7\nstartpos moves c3c4":      two,
		"[Event \"a\"]\n1. 炮二平五 马８进７ *\n\n[Event \"b\"]\n1. c3c4 *\n": two,
		endgame + "\nfen " + endgame + " moves a0a1":                  endgame + "|" + endgame + " a0a1",
		"fen,moves\n" + endgame + ",a0a1\n" + xiangqi.StartFEN + ",":  endgame + " a0a1|",
		"; mine\nh2e2 h9g7 ; Central cannon\nc3c4;仙人指路":               two,
		"3k5/9/9/9/9/9/9/9/9/R3K4 w - - bm a0d0; id \"a; b\";":        endgame,
		"3k5/9/9/9/9/9/9/9/9/R3K4 w - - hmvc 2; fmvn 4;":              "3k5/9/9/9/9/9/9/9/9/R3K4 w - - 2 4",
		endgame + "; Rook and king":                                   endgame,
		// The second line is the first by another order.
		"h2e2 h9g7 c3c4\nc3c4 h9g7 h2e2": "h2e2 h9g7 c3c4",
		// A finished game is cut.
		"[Result \"1-0\"]\n1. h2e2 h9g7 2. h0g2 i9h9 3. i0h0 b9c7 4. c3c4 1-0": "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7",
	} {
		openings, err := parseBook("book", []byte(text), testGame, 0, func(error) {})
		if got := bookText(t, openings); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestBookIsCutToLength(t *testing.T) {
	openings, err := parseBook("book", []byte("h2e2 h9g7 h0g2\nh2e2 h9g7 c3c4\nc3c4"), testGame, 2, func(error) {})
	if got := bookText(t, openings); got != "h2e2 h9g7|c3c4" || err != nil {
		t.Errorf("got %q, %v; want h2e2 h9g7|c3c4", got, err)
	}
}

func TestBadBooksAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n":                         "book holds no opening",
		"h2e2\n\nh2e2 h2e2":                   "book: line 3: move 2: ",
		"\nmoves\tn\nh2e2\t1\ne0e5\t1":        "book: line 4: move 1: ",
		"9/9 w":                               "book: line 1: bad FEN",
		"12":                                  "neither a FEN nor moves",
		"3k5/9/9/9/9/9/9/9/9/4K4 w":           "already over (insufficient material)",
		"[Event \"a\"]\n1. h2e2 h9g7 2. a0a9": "book: game 1",
	} {
		_, err := parseBook("book", []byte(text), testGame, 0, func(error) {})
		errtest.Want(t, err, want)
	}
}

func TestOutsideBooks(t *testing.T) {
	for name, want := range map[string]int{"openings.tsv": 201, "records/v13-master.xqf": 1, "records/zh-big5-master.pgn": 1, "records/dhtmlxq-in-page.html": 1} {
		if openings, err := ReadBook(sharedtest.Path(t, name), testGame, 0, func(error) {}); len(openings) != want || err != nil {
			t.Errorf("%s: got %d openings, %v; want %d", name, len(openings), err, want)
		}
	}
}

func TestGeneratedOpeningsAreVaried(t *testing.T) {
	reached := map[uint64]bool{}
	for seed := range uint64(50) {
		o := Generate(testGame, DefaultPlies, rand.New(rand.NewPCG(seed, 0)), 0)
		state, text := reach(t, o)
		if len(o.Moves) != DefaultPlies || reached[state.Key()] {
			t.Errorf("%s is short or repeated", text)
		}
		reached[state.Key()] = true
	}
}

func TestBalance(t *testing.T) {
	for line, want := range map[string]bool{
		"h2e2 h9g7 h0g2 i9h9": true,
		"c3c4 i9i8":           false, // the horse on h9 has lost its guard
		"a3a4 a6a5":           false, // a pawn stands to be taken
	} {
		book, err := parseBook("book", []byte(line), testGame, 0, func(error) {})
		if err != nil {
			t.Fatal(err)
		}
		state, _ := reach(t, book[0])
		if got := new(balanceJudge).balanced(state); got != want {
			t.Errorf("%s: balanced is %v, want %v", line, got, want)
		}
	}
}

func FuzzParseBook(f *testing.F) {
	for _, text := range []string{"h2e2 h9g7\n" + endgame + " moves a0a1", "n;moves\n1;\"h2e2\"", "[Event \"a\"]\n1. C2.5 *", "\xff\xfeh\x002\x00"} {
		f.Add([]byte(text), uint8(0))
	}
	f.Fuzz(func(t *testing.T, content []byte, plies uint8) {
		openings, err := parseBook("book", content, testGame, int(plies), func(error) {})
		if err != nil {
			errtest.Want(t, err, "book")
		}
		for _, o := range openings {
			if state, text := reach(t, o); game.Judge(state).Over() {
				t.Errorf("%s is over", text)
			}
		}
	})
}

func TestAShortGameIsLeftOut(t *testing.T) {
	const mate = "[FEN \"4k4/R8/9/9/9/9/9/9/9/1R1K5 w\"]\n[Result \"1-0\"]\n1. b0b9 1-0\n\n"
	var warning error
	openings, err := parseBook("book", []byte(mate+"[Event \"b\"]\n1. c3c4 *\n"), testGame, 0, func(err error) { warning = err })
	if got := bookText(t, openings); got != "c3c4" || err != nil {
		t.Errorf("got %q, %v; want c3c4", got, err)
	}
	errtest.Want(t, warning, "game 1: the game is already over")
}

func TestFilesThatAreNoBooksAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"h2e2\n" + strings.Repeat("h2e2 ", 1<<20):               "line 2 is over 64 KiB",
		"SQLite format 3\x00\x10\x00":                           "OBK opening book",
		"SQLite format 3\x00" + strings.Repeat("\x00", 100_000): "OBK opening book",
		"\x46\x3b\x96\x18\x03\x1c\x00\x01\x00\x00":              "is a binary file",
	} {
		path := filepath.Join(t.TempDir(), "book")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := ReadBook(path, testGame, 0, nil)
		errtest.Want(t, err, want)
	}
}
