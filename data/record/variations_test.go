package record

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"chuhe/data/record/internal/draft"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// outline writes a line of xiangqi in short, with no help from the writers.
func outline(l Line, comments bool) string {
	var words []string
	comment := func(n int) {
		if comments && l.Comments[n] != "" {
			words = append(words, "{"+l.Comments[n]+"}")
		}
	}
	comment(0)
	for i, m := range l.Moves {
		words = append(append(words, xiangqi.From(m).String()+xiangqi.To(m).String()), l.Signs[i+1]...)
		comment(i + 1)
		for _, v := range l.Variations[i] {
			words = append(words, "("+outline(v, comments)+")")
		}
	}
	return strings.Join(words, " ")
}

func movesOnly(l Line) string { return outline(l, false) }

func doubtsOf(g Game) string {
	if len(g.Doubts) == 0 {
		return ""
	}
	return errors.Join(g.Doubts...).Error()
}

func xqfOf(t testing.TB, g Game) string {
	t.Helper()
	var file strings.Builder
	if err := WriteXQF(&file, g); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func testFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestEveryFormatKeepsItsVariations(t *testing.T) {
	for _, c := range []struct{ name, content, want, doubt string }{
		{"PGN", testFile(t, "variation.pgn"), "h2e2 ! (c3c4 {also fine} g6g5) h9g7 $1", ""},
		{"nested", "1. h2e2 h9g7 ({or} 1... b9c7 2. h0g2 (2. b0c2 ; quiet\n) h9g7 1-0) 2. h0g2", "h2e2 h9g7 ({or} b9c7 h0g2 (b0c2 {quiet}) h9g7 {1-0}) h0g2", ""},
		{"of a first move", "1. h2e2 (1. b2e2 (1. c3c4) b9c7) (1. g3g4)", "h2e2 (b2e2 b9c7) (c3c4) (g3g4)", ""},
		{"Chinese", "1.炮二平五（1.兵七进一！卒７进１）马８进７", "h2e2 (c3c4 ! g6g5) h9g7", ""},
		{"ranks from 1", "1. h3e3 h10g8 (1... b10c8)", "h2e2 h9g7 (b9c7)", ""},
		{"asides", "1. h2e2 (!) (the (most) usual) h9g7（和）2. h0g2 (2. b0c2 (rare))", "h2e2 ! {the (most) usual} h9g7 {和} h0g2 (b0c2 {rare})", ""},
		{"a novelty", testFile(t, "novelty-sign.pgn"), "h2e2 h9g7 $146 h0g2", ""},
		{"signs", "1. h2e2!?⩲ h9g7?? +− 2. h0g2+ = ! i9h9TN ∞ 3. i0h0‼ $200 (⌓3. b0c2 +/=)", "h2e2 !? $14 h9g7 ?? $18 h0g2 $10 $1 i9h9 $146 $13 i0h0 !! $200 (b0c2 $142 $14)", ""},
		{"XQF", xqfFile(18, xqfTree...), "{好\nstart} d9d8 {Not legal here: d9f0 an illegal move in a variation} a0a8 {check} (a0a1 {aside})", "ply 1, in variation 1 of ply 1: d9f0 is illegal"},
		{"CBR", wonEnding, "{开局} a0a1 (a0a2) d9d8 {好}", ""},
		{"CBF", cbfFile(`<Move value="00-00"/><Move value="77-47" branch="1"/><Move value="70-62" end="1" branch="1"/><Move value="10-22" end="1">好</Move><Move value="26-25"/>`), "h2e2 (c3c4) h9g7 (b9c7 {好})", ""},
		{"DhtmlXQ", ubb("movelist", "77477062", "move_1_3_2", "1927", "move_0_2_1", "10227967", "comment1_2", "a", "comment2_3", "b", "move_0_3_3", "2625"), "h2e2 h9g7 (b9c7 {a} h0g2 (b0c2 {b})) (h9g7 c3c4)", ""},

		{"illegal", "1. h2e2 h9g7 (1... b9c7 2. b0c2 (2. h0g2 a9a5! {bad} 3. i0h0 (3. c3c4))) 2. h0g2", "h2e2 h9g7 (b9c7 b0c2 (h0g2 {Not legal here: a9a5 ! bad i0h0 [ c3c4 ]})) h0g2",
			"ply 4, in variation 1 of ply 3, in variation 1 of ply 2: a9a5 is illegal"},
		{"illegal, with a legal alternative", "1. h2e2 (1. c3c4 a9a5 (1... g6g5 2. b0c2))", "h2e2 (c3c4 {Not legal here: a9a5} g6g5 b0c2)", "ply 2, in variation 1 of ply 1"},
		{"garbled", "1. h2e2 (1. c3c4 g6x5 {:)} 2. b0c2) h9g7", "h2e2 (c3c4 {g6x5 :) 2. b0c2}) h9g7", `ply 2, in variation 1 of ply 1: "g6x5" is not a move`},
		{"from nowhere", ubb("movelist", "7747", "move_0_9_1", "1022", "move_7_1_2", "1022"), "h2e2", "2 variations, such as move_0_9_1"},
		{"many flaws", "1. h2e2" + strings.Repeat("(1. x)", maxReported+3), "h2e2 {" + strings.Repeat("x\n", maxReported+2) + "x}", "3 more variations are flawed"},
	} {
		g := readOne(t, c.content)
		if got := outline(g.MainLine(), true); got != c.want || !strings.Contains(doubtsOf(g), c.doubt) || (c.doubt == "") != (g.Doubts == nil) {
			t.Errorf("%s:\n got %s, with %q\nwant %s, with %q", c.name, got, doubtsOf(g), c.want, c.doubt)
		}
		checkRoundTrip(t, g)
	}
}

func TestWriteVariations(t *testing.T) {
	const want = "\n\n1. H2-E2!\n (1. C3-C4 {also fine} 1. ... G6-G5)\n1. ... H9-G7 $1\n*\n"
	if got := pgnOf(t, readOne(t, testFile(t, "variation.pgn")), ICCS); !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant %s", got, want)
	}
	for want, g := range map[string]Game{
		`in a variation of ply 1: ply 1: "a0a5" is illegal`: {Moves: moves("h2e2"), Variations: map[int][]Line{0: {{Moves: moves("a0a5")}}}},
		"replaces ply 2 of a line of 1":                     {Moves: moves("h2e2"), Variations: map[int][]Line{1: {{Moves: moves("h9g7")}}}},
		`"! 1-0" is not a sign`:                             {Moves: moves("h2e2"), Signs: map[int][]string{1: {"! 1-0"}}},
	} {
		var file strings.Builder
		if err := WriteXQF(&file, g); err == nil || !strings.Contains(err.Error(), want) || file.Len() > 0 {
			t.Errorf("got %v after %d bytes, want %q and nothing written", err, file.Len(), want)
		}
	}
}

// randomLine spends a budget of moves on a line and its variations.
func randomLine(random *rand.Rand, p *xiangqi.Position, budget int) (l Line) {
	length := min(budget, 1+random.IntN(40))
	for n := range length {
		legal := p.AppendMoves(nil)
		if len(legal) == 0 {
			break
		}
		if share := (budget - length) / max(length-1, 1); n > 0 && share > 0 {
			for _, part := range []int{share / 2, share - share/2} {
				if part > 0 {
					l.addVariations(n, []Line{randomLine(random, p, part)})
				}
			}
		}
		l.Moves = append(l.Moves, legal[random.IntN(len(legal))])
		switch p.Play(l.Moves[n]); random.IntN(20) {
		case 0:
			l.addComment(n+1, fmt.Sprintf("第%d步 (a note)\nof two lines", n))
		case 1:
			put(&l.Signs, n+1, []string{"?!", "$14"})
		}
	}
	undo(p, len(l.Moves))
	return l
}

func TestATreeComesBackFromPGNAndXQF(t *testing.T) {
	for seed := range uint64(20) {
		g := Game{Result: game.Draw, Start: "r1bakab1r/9/1cn3nc1/p1p1p1p1p/9/9/P1P1P1P1P/1CN1C1N2/9/R1BAKABR1 b - - 7 4"}
		g.Tags = []Tag{{"Red", "a name of more than 十五 bytes"}, {"Round", `3 "b"`}}
		g.SetMainLine(randomLine(rand.New(rand.NewPCG(seed, 3)), position(t, g.Start), 400))
		put(&g.Comments, 0, "𠮷 opens")
		for _, file := range []string{pgnOf(t, g, ICCS), pgnOf(t, g, WXF), pgnOf(t, g, Chinese), xqfOf(t, g)} {
			got := readOne(t, file)
			if !reflect.DeepEqual(got.MainLine(), g.MainLine()) || got.Start != g.Start || got.Result != g.Result || !slices.Equal(got.plainTags(), g.Tags) {
				t.Fatalf("seed %d: got %v from %.4q, want %v", seed, got, file, g)
			}
		}
	}
}

func TestAGreatTreeTakesMemoryInProportion(t *testing.T) {
	const size = 250_000
	var g Game
	g.SetMainLine(randomLine(rand.New(rand.NewPCG(1, 3)), position(t, xiangqi.StartFEN), size))
	wide := Game{Moves: moves("h2e2"), Variations: map[int][]Line{0: slices.Repeat([]Line{{Moves: moves("c3c4")}}, size)}}
	for _, g := range []Game{g, wide} {
		want := movesOnly(g.MainLine())
		for _, file := range []string{pgnOf(t, g, ICCS), xqfOf(t, g)} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			got := readOne(t, file)
			runtime.ReadMemStats(&after)
			if perMove := (after.TotalAlloc - before.TotalAlloc) / size; perMove > 1500 || movesOnly(got.MainLine()) != want {
				t.Errorf("%.4q: reading allocated %d bytes a move, want at most 1,500 and the same tree", file, perMove)
			}
		}
	}
}

func TestVariationsNestAsDeepAsAGameIsLong(t *testing.T) {
	var text strings.Builder
	cycle := strings.Fields("b0c2 b9c7 c2b0 c7b9")
	const depth = 5000
	text.WriteString("b0c2 b9c7")
	for n := 1; n <= depth; n++ {
		text.WriteString("(" + cycle[n%4] + " " + cycle[(n+1)%4])
	}
	g := readOne(t, text.String()+strings.Repeat(")", depth))
	for _, g := range []Game{g, readOne(t, pgnOf(t, g, ICCS)), readOne(t, xqfOf(t, g))} {
		reached := 0
		for l := g.MainLine(); len(l.Variations[1]) == 1; l = l.Variations[1][0] {
			reached++
		}
		if reached != depth {
			t.Errorf("got %d levels, want %d", reached, depth)
		}
	}
	checkCases(t, []readCase{{"too many moves", "h2e2" + strings.Repeat("()", draft.MaxMoves), "h2e2 * file: game 1: it is past the limit of 1000000 moves"}})
}
