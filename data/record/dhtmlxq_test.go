package record

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// ubb writes one game from names and values in turn.
func ubb(fields ...string) string {
	text := "[DhtmlXQ]\n"
	for pair := range slices.Chunk(fields, 2) {
		text += "[DhtmlXQ_" + pair[0] + "]" + pair[1] + "[/DhtmlXQ_" + pair[0] + "]<br>\n"
	}
	return text + "[/DhtmlXQ]\n"
}

// rookEnding has a red rook on a0, the red king on e0 and the black king on d9.
var rookEnding = "0999999949" + strings.Repeat("99", 15) + "30" + strings.Repeat("99", 11)

var dhtmlCases = []readCase{
	{"main line only", ubb("binit", "", "movelist", "7747\n7062", "move_0_2_1", "1022", "result", "黑胜"), "h2e2 h9g7 0-1"},
	{"main line as line 0", ubb("movelist", "", "move_0_1_0", "7747"), "h2e2 *"},
	{"two in a page", "<html>[b]" + ubb("movelist", "7747", "result", "W") + "<p>" + ubb("result", "D", "movelist", "1747"), "h2e2 1-0 | b2e2 1/2-1/2"},
	{"late in a page", "<html>" + strings.Repeat("<p>text</p>", 20_000) + ubb("movelist", "7747"), "h2e2 *"},
	{"no frame, misnamed ends", "[DhtmlXQ_red]a[/DhtmlXQ_x][dhtmlxq_movelist]7747[/DhtmlXQ_y][DhtmlXQ_movelist]1747[/DhtmlXQ_y]", "h2e2 * | b2e2 *"},
	{"Black first", ubb("binit", rookEnding, "movelist", "30310908"), "d9d8 a0a1 *"},
	{"fen overrides binit", ubb("binit", rookEnding, "fen", twoCannons, "movelist", "4440"), "e5e9 *"},

	{"a page with no game", "<html>1. h2e2</html>", "* file: it holds no game"},
	{"illegal move", ubb("movelist", "77477071") + ubb("movelist", "1747"), "h2e2 * file: game 1, ply 2: h9h8 is illegal | b2e2 *"},
	{"half a move", ubb("movelist", "774770"), `h2e2 * file: game 1, ply 2: "70" is not a move`},
	{"short binit", ubb("binit", "0919"), `* file: game 1: binit "0919" is not 64 digits`},
	{"two on a square", ubb("binit", "49"+rookEnding[2:]), "* file: game 1: two pieces start on e0"},
	{"cut in a field", "[DhtmlXQ][DhtmlXQ_movelist]7747", `* file: game 1: the text is cut short in the field "movelist"`},
	{"cut before the moves", "[DhtmlXQ][DhtmlXQ_red]a[/DhtmlXQ_red]", "* file: game 1: the text is cut short before the moves"},
}

func TestReadDhtmlXQ(t *testing.T) { checkCases(t, dhtmlCases) }

func TestDhtmlXQTagsAndComments(t *testing.T) {
	g := readOne(t, ubb("red", "A &amp; [B]", "place", "广州", "event", "", "movelist", "77477062",
		"comment0", "a||b", "comment2", "c", "comment1_2", "aside"))
	if want := []Tag{{"Site", "广州"}, {"Red", "A & [B]"}}; !slices.Equal(g.Tags, want) {
		t.Errorf("got %q, want %q", g.Tags, want)
	}
	if want := map[int]string{0: "a\nb", 2: "c"}; !maps.Equal(g.Comments, want) {
		t.Errorf("got %v, want %v", g.Comments, want)
	}
}

func FuzzDhtmlXQ(f *testing.F) {
	for _, c := range dhtmlCases {
		f.Add(c.content[:min(len(c.content), 1000)])
	}
	f.Fuzz(func(t *testing.T, content string) { checkAnyContent(t, "[DhtmlXQ]"+content) })
}
