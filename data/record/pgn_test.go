package record

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"chuhe/data/record/internal/draft"
)

var pgnCases = []readCase{
	{"bare moves", "h2e2 h9g7", "h2e2 h9g7 *"},
	{"mixed notations", "1. 炮二平五 H8+7 2. H0-G2 1-0", "h2e2 h9g7 h0g2 1-0"},
	{"no spaces", "1.炮二平五马8进72.马二进三!车9平8?!0-1", "h2e2 h9g7 h0g2 i9h9 0-1"},
	{"dots in WXF", "1.C2.5 1...c8.5 2.H2+3 2. ... h8+7 1/2-1/2", "h2e2 h7e7 h0g2 h9g7 1/2-1/2"},
	{"full width", "１．　Ｃ２＝５　Ｈ８＋７（１．Ｃ８＝５）　１－０", "h2e2 h9g7 1-0"},
	{"other numbering", "1、炮二平五 …… 马８进７\n2 马二进三 红胜", "h2e2 h9g7 h0g2 1-0"},
	{"numbered pawn after a number", `[FEN "` + twoPawnFiles + `"] 1.2P.5`, "f6e6 *"},
	{"annotations", "1. h2e2! $14 h9g7+ +- ; h0g2\n% b0c2\n2. c3c4", "h2e2 h9g7 c3c4 *"},
	{"comments and variations", "{1. a0a1 (} 1. h2e2 {a}{)\nb} (1. b2e2 {)} (1. c3c4 1-0) b9c7) h9g7", "h2e2 h9g7 *"},
	{"the tag's result prevails", "[Result \"0-1\"]\n1. h2e2 1-0", "h2e2 0-1"},
	{"a result only after the moves", "[Result \"*\"]\n1. h2e2 1-0", "h2e2 1-0"},
	{"title and footer", "第1局 (中炮) 炮二平五 开局\n1. My games\n[Red \"a\"]\n1. h2e2\n======\nsee http://a.b/ {1. h9g7\n", "h2e2 *"},
	{"old line ends", "[Red \"a\"]\r1. h2e2 ; x\rh9g7\r\x1a", "h2e2 h9g7 *"},
	{"joined files", "\uFEFF[Red \"a\"]\n1. h2e2\uFEFF[Red \"b\"]\n1. b2e2", "h2e2 * | b2e2 *"},
	{"games with no moves", "[Event \"a\"]\n[Red \"b\"]\n[Event \"c\"]\n[Red \"d\"]\n\n[Red \"e\"]\n1. h2e2", "* | * | h2e2 *"},
	{"games with no tags", "1. h2e2 h9g7 2. h0g2\n\n1. b2e2 1-0 1. c3c4", "h2e2 h9g7 h0g2 * | b2e2 1-0 | c3c4 *"},
	{"a tag quoted in a comment", "1. h2e2 {see\n[Event \"x\"]\n} h9g7", "h2e2 h9g7 *"},
	{"DhtmlXQ quoted in a comment", "[Red \"a\"] {[DhtmlXQ]} h2e2", "h2e2 *"},
	{"PlayOK", "FORMAT WXF\nRED a ; 1500 ;;\nRESULT 0-1\nSTART{\n 1. C2.5 h8+7 }END\nFORMAT WXF\nSTART{ 1. P7+1 }END", "h2e2 h9g7 0-1 | c3c4 *"},
	{"wrong side, ICCS", "[FEN \"3k5/9/r8/9/9/9/9/9/9/4K3R w\"] a7a6", "a7a6 *"},
	{"wrong side, in check", "[FEN \"3k5/9/9/9/9/9/9/9/9/3RK4 w\"]", "*"},
	{"wrong side, legal for both", "[FEN \"r2k5/9/9/9/9/9/9/9/9/4K3R w\"] 车１进１ 车一进二", "a9a8 i0i2 *"},
	{"numerals swapped", "1. 炮2平5 马八进七", "h2e2 h9g7 *"},
	{"ranks from 1", "1. b3b10 a10b10 2. A1-A2 0-1", "b2b9 a9b9 a0a1 0-1"},
	{"a result against rank 1", "1. a0a10-1", "a0a1 0-1"},
	{"chess's style", "1. Che2 Ng7 2. Cxe6!? Hxe6 3. c4 Cb7-e7+ 4. Ae1", "h2e2 h9g7 e2e6 g7e6 c3c4 b7e7 * file: game 1, ply 7: Ae1 is ambiguous"},
	{"chess's style, ranks from 1", "1. Che3 Hg8 2. Hg3 Rh10 3. c5 c6 4. cxc6", "h2e2 h9g7 h0g2 i9h9 c3c4 c6c5 c4c5 *"},
	{"a piece and its rank", `[FEN "3k5/9/9/9/9/C8/9/C8/9/4K4 w"] 1. C2a3 Kd8 2. C4b4`, "a2a3 d9d8 a4b4 *"},
	{"pawns in chess's style", `[FEN "` + twoPawnFiles + `"] 1. f7`, "f6f7 *"},
	{"tandem pawns by digits", `[FEN "3k5/9/9/2P3P2/2P3P2/9/9/9/9/4K4 w"] 11.23.4 K4+1 12.17+1`, "g5f5 d9d8 c6c7 *"},
	{"title lines", "A - B\nh2e2\n\n2001 Cup (final) 1-0\nC - D\nc3c4 g6g5\n\nThe end", "h2e2 * | c3c4 g6g5 *"},
	{"title lines and numbers", "第一局\n1. 炮二平五\n第二局\n1. 兵七进一 红胜", "h2e2 * | c3c4 1-0"},
	{"headers", "红方: 甲\n来源：无\n结果：红胜\n1. h2e2\n標題 ：乙\n1. c3c4\n结果：和棋\n\nFEN:3k5/9/9/9/9/9/9/9/9/R3K4 w", "h2e2 1-0 | c3c4 1/2-1/2 | *"},
	{"a FEN before its moves", "3k5/9/9/9/9/9/9/9/9/R3K4 w - - 0 1\n1. a0a1\nposition fen 3k5/9/9/9/9/9/9/9/9/1R2K4 b moves d9d8 b0b1", "a0a1 * | d9d8 b0b1 *"},
	{"a FEN and moves on one line", "3k5/9/9/9/9/9/9/9/9/R3K4 w - - 0 1 1. a0a1 d9d8", "a0a1 d9d8 *"},
	{"a header before tags", "红方：甲\n\n[Red \"a\"] h2e2", "h2e2 *"},

	{"empty", "", "* file: it holds no game in PGN, XQF, DhtmlXQ, CBR, CBL or CBF"},
	{"prose", "Dear all,\nno games today.", "* file: it holds no game"},
	{"illegal move", "1. h2e2 h9h8 2. h0g2 1-0\n1. b2e2", "h2e2 1-0 file: game 1, ply 2: h9h8 is illegal | b2e2 *"},
	{"unknown word", "[Red \"a\"] 1. h2e2 Qf6 2. h0g2 [Red \"b\"] b2e2", `h2e2 * file: game 1, ply 2: "Qf6" is not a move | b2e2 *`},
	{"garbled first move", "1. h2x2 h9g7 2. h0g2", `* file: game 1, ply 1: "h2x2" is not a move`},
	{"garbled first line", "1. h2x2\n   h9g7\n2. h0g2", `* file: game 1, ply 1: "h2x2" is not a move`},
	{"two ways to count ranks", "1. h2e2 h10g8", "h2e2 * file: game 1, ply 2: h10g8 is off the board, in a game with ranks 0 to 9"},
	{"illegal, with ranks from 1", "1. h3e3 h10h9", "h2e2 * file: game 1, ply 2: h10h9, with ranks from 0: h9h8 is illegal"},
	{"ambiguous in chess's style", "1. Ce2", "* file: game 1, ply 1: Ce2 is ambiguous"},
	{"prose among moves", "1. h2e2 h9g7\n\nA fine start\n2. h0g2", `h2e2 h9g7 * file: game 1, ply 3: "A" is not a move`},
	{"prose among bare moves", "h2e2 h9g7\nthen\nh0g2", `h2e2 h9g7 * file: game 1, ply 3: "then" is not a move`},
	{"moves after prose", "h2e2 h9g7\n\nthen h0g2", `h2e2 h9g7 * file: game 1, ply 3: "then" is not a move`},
	{"garbled last move", "h2e2 h9g7\n\nh0x2", `h2e2 h9g7 * file: game 1, ply 3: "h0x2" is not a move`},
	{"prose like moves", "c4 is a square\n12.3 Openings", "* file: it holds no game"},
	{"null move", "1. h2e2 -- 2. h0g2", `h2e2 * file: game 1, ply 2: "--" is not a move`},
	{"bad FEN", "[FEN \"9/9 w\"] h2e2", `* file: game 1: bad FEN "9/9 w"`},
	{"open tag", "[Red \"a\n1. h2e2 *\n[Red \"b\"] b2e2", "* file: game 1: the tag Red is never closed | b2e2 *"},
	{"open comment", "1. h2e2 {a\n[Red \"b\"]\nb2e2 {c}", "h2e2 * file: game 1, ply 2: a comment is never closed | b2e2 *"},
	{"open variation", "1. h2e2 (1. c3c4 *\n[Red \"b\"]\nb2e2", "h2e2 * file: game 1, ply 2: a variation is never closed | b2e2 *"},
	{"stray parenthesis", "1. h2e2 ) h9g7", `h2e2 * file: game 1, ply 2: ")" closes no variation`},
}

func TestReadPGN(t *testing.T) { checkCases(t, pgnCases) }

func TestPGNLimits(t *testing.T) {
	nested := func(depth int) string { return "h2e2 " + strings.Repeat("(", depth) + strings.Repeat(")", depth) }
	checkCases(t, []readCase{
		{"deepest", nested(draft.MaxPlies), "h2e2 *"},
		{"too deep", nested(draft.MaxPlies + 1), "h2e2 * file: game 1, ply 2: variations are nested past the limit of 16384"},
		{"too many tags", `[A ""]` + strings.Repeat(`[B ""]`, draft.MaxTags), "* file: game 1: it is past the limit of 256 tags"},
	})
	games, errs := readAll(strings.Repeat("b0c2 b9c7 c2b0 c7b9 ", draft.MaxPlies/4+1))
	if len(games[0].Moves) != draft.MaxPlies || errs[0] == nil || !strings.Contains(errs[0].Error(), "limit of 16384 plies") {
		t.Errorf("got %d plies and %v, want %d plies and an error that names the limit", len(games[0].Moves), errs[0], draft.MaxPlies)
	}
}

func TestReadTags(t *testing.T) {
	g := readOne(t, `[Event "the "A" cup [2]"][White "a\"]\\"]`+"\n[Site \"C:\\games\\\"]\n[Round 4]\n[Black “乙” ]\n h2e2")
	want := []Tag{{"Event", `the "A" cup [2]`}, {"Red", `a"]\`}, {"Site", `C:\games\`}, {"Round", "4"}, {"Black", "乙"}}
	if !slices.Equal(g.Tags, want) {
		t.Errorf("got %q, want %q", g.Tags, want)
	}
	g = readOne(t, "RED  a b ; 1500 ;;\nEVENT  Casual ; 3m+0s\nSTART{ C2.5 }END")
	if want := []Tag{{"Red", "a b"}, {"RedElo", "1500"}, {"Event", "Casual"}, {"TimeControl", "3m+0s"}}; !slices.Equal(g.Tags, want) {
		t.Errorf("got %q, want %q", g.Tags, want)
	}
}

func TestReadComments(t *testing.T) {
	g := readOne(t, "[Red \"a\"]\r\n{one\r\ntwo} h2e2 {three} ( b2e2 {aside} ) {four} h9g7 ; five")
	if want := map[int]string{0: "one\ntwo", 1: "three\nfour", 2: "five"}; !maps.Equal(g.Comments, want) {
		t.Errorf("got %v, want %v", g.Comments, want)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "\"] \\ 1-0 (\n[Event \"x\"]\n% ; h2e2"
	written := Game{Tags: []Tag{{"Red", text}}, Moves: moves("h2e2 h9g7"), Comments: map[int]string{1: text + "} b0c2 {"}}
	got := readOne(t, pgnOf(t, written, WXF))
	if got.Tags[1].Value != strings.ReplaceAll(text, "\n", " ") || got.Comments[1] != text+"｝ b0c2 ｛" || !slices.Equal(got.Moves, written.Moves) {
		t.Errorf("got %+v, want the tag, comment and moves of %+v", got, written)
	}
}

func TestEncodings(t *testing.T) {
	const traditional, simplified, letters = "炮二平五 馬８進７", "炮二平五 马８进７", "h2e2 h9g7"
	utf16 := unicode.UTF16
	for _, c := range []struct {
		name        string
		encoding    encoding.Encoding
		player, pgn string
	}{
		{"UTF-8", unicode.UTF8, "许银川", simplified},
		{"UTF-8 with a mark", unicode.UTF8BOM, "许银川", simplified},
		{"UTF-16LE", utf16(unicode.LittleEndian, unicode.UseBOM), "许银川", simplified},
		{"UTF-16BE", utf16(unicode.BigEndian, unicode.UseBOM), "許銀川", traditional},
		{"UTF-16LE with no mark", utf16(unicode.LittleEndian, unicode.IgnoreBOM), "许银川", simplified},
		{"UTF-16BE with no mark", utf16(unicode.BigEndian, unicode.IgnoreBOM), "a", letters},
		{"GBK", simplifiedchinese.GBK, "许银川", simplified},
		{"GBK, traditional", simplifiedchinese.GBK, "許銀川", traditional},
		{"GBK, only a name", simplifiedchinese.GBK, "胡荣华", letters},
		// The second bytes of these are \ and ].
		{"Big5", traditionalchinese.Big5, "許功也", traditional},
		{"Big5, only a name", traditionalchinese.Big5, "吳貴臨", letters},
		{"Western", charmap.Windows1252, "José Müller", letters},
	} {
		for _, padding := range []int{0, 100_000} {
			text, err := c.encoding.NewEncoder().String(strings.Repeat("\r\n", padding) + `[Red "` + c.player + "\"]\r\n1. " + c.pgn)
			if err != nil {
				t.Fatal(err)
			}
			if g := readOne(t, text); g.Tags[0].Value != c.player || !slices.Equal(g.Moves, moves(letters)) {
				t.Errorf("%s after %d lines: got %+v, want the player %s and every move", c.name, padding, g, c.player)
			}
		}
	}
}

func TestJoinedFilesOfDifferentEncodings(t *testing.T) {
	const text = "[Red \"許銀川\"]\n1. 炮二平五 馬８進７ 2. 馬二進三 車９平８ 3. 車一平二 卒７進１ 4. 車二進六 馬２進３ 5. 馬八進七\n"
	var joined string
	encodings := []encoding.Encoding{traditionalchinese.Big5, unicode.UTF8BOM, simplifiedchinese.GBK, traditionalchinese.Big5, unicode.UTF8}
	for _, e := range encodings {
		encoded, _ := e.NewEncoder().String(text)
		joined += encoded
	}
	games, errs := readAll(joined)
	if len(games) != len(encodings) {
		t.Fatalf("got %d games, want %d", len(games), len(encodings))
	}
	for i, g := range games {
		if errs[i] != nil || len(g.Moves) != 9 || g.Tags[0].Value != "許銀川" {
			t.Errorf("game %d: got %+v and %v, want 9 moves by 許銀川", i+1, g, errs[i])
		}
	}
}

func TestALongCommentKeepsEveryCharacter(t *testing.T) {
	comment := strings.Repeat("进a退", 30_000)
	for _, e := range []encoding.Encoding{unicode.UTF8, simplifiedchinese.GBK} {
		encoded, _ := e.NewEncoder().String("h2e2 {" + comment + "}")
		if got := readOne(t, encoded).Comments[1]; got != comment {
			t.Errorf("%v: got %d bytes, want %d", e, len(got), len(comment))
		}
	}
}

func TestUTF8WithAFieldCutInMidCharacter(t *testing.T) {
	checkCases(t, []readCase{{"cut", "[Red \"许银\xe5\"]\n1. 炮二平五 马８进７", "h2e2 h9g7 *"}})
}

func FuzzPGN(f *testing.F) {
	for _, c := range pgnCases {
		f.Add(c.content)
	}
	f.Add("1. \xc5\xda\xb6\xfe\xc6\xbd\xce\xe5")
	f.Add("\xff\xfeh\x002\x00e\x002\x00")
	f.Fuzz(checkAnyContent)
}

func TestTitlesAndHeadersBecomeTags(t *testing.T) {
	games, _ := readAll("An advertisement\n\nA - B\n2001 Cup\nh2e2\n\nC - D\nc3c4\n\n红方 ： 甲 乙\n黑方：\n1. b2e2")
	var got []Tag
	for _, g := range games {
		got = append(got, g.Tags...)
	}
	if want := []Tag{{"Title", "A - B 2001 Cup"}, {"Title", "C - D"}, {"Red", "甲 乙"}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDoubts(t *testing.T) {
	for content, want := range map[string]string{
		"1. Ra2":  "it was read with ranks 0 to 9 and piece letters, but its moves are also legal with ranks 1 to 10 and piece letters",
		"1. h2e2": "",
		`[FEN "r2k5/9/9/9/9/9/9/9/9/4K3R w"] 车１进１ 车一进二`: "it was read with the other side to move",
	} {
		if got := doubtsOf(readOne(t, content)); !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}
