package record

import (
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// moves turns ICCS text into moves without testing that they are legal.
func moves(text string) (list []game.Move) {
	square := func(s string) xiangqi.Square { return xiangqi.NewSquare(int(s[0]-'a'), int(s[1]-'0')) }
	for m := range strings.FieldsSeq(text) {
		list = append(list, xiangqi.NewMove(square(m), square(m[2:])))
	}
	return list
}

func pgnOf(t testing.TB, g Game, n Notation) string {
	t.Helper()
	var text strings.Builder
	if err := WritePGN(&text, g, n); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestWritePGN(t *testing.T) {
	g := Game{
		Tags:     []Tag{{"Red", "a \"b\"\\\n[c]"}, {"Result", "0-1"}, {"odd name]", "x"}},
		Moves:    moves("h2e2 h9g7 h0g2 i9h9 i0h0"),
		Result:   game.FirstWins,
		Comments: map[int]string{0: "first", 3: "} 1-0 {"},
	}
	want := `[Game "Chinese Chess"]
[Red "a \"b\"\\ [c]"]
[odd_name_ "x"]
[Result "1-0"]
[Format "Chinese"]

{first}
1. 炮二平五 马８进７
2. 马二进三
{｝ 1-0 ｛}
2. ... 车９平８
3. 车一平二
1-0

`
	if got := pgnOf(t, g, Chinese); got != want {
		t.Errorf("got\n%s\nwant %s", got, want)
	}
}

func TestWritePGNFromAPositionWithBlackToMove(t *testing.T) {
	g := Game{Start: "3k5/9/9/9/9/9/9/9/9/4K3R b", Moves: moves("d9d8 i0i8")}
	for n, want := range map[Notation]string{ICCS: "1. ... D9-D8\n2. I0-I8\n*", WXF: "1. ... K4+1\n2. R1+8\n*"} {
		got := pgnOf(t, g, n)
		if !strings.Contains(got, want) || !strings.Contains(got, `[FEN "3k5/9/9/9/9/9/9/9/9/4K3R b - - 0 1"]`) {
			t.Errorf("%v: got\n%s\nwant a FEN tag and %s", n, got, want)
		}
	}
}

func TestWritePGNRefusesAnIllegalMove(t *testing.T) {
	var text strings.Builder
	err := WritePGN(&text, Game{Moves: moves("h2e2 e2e6")}, WXF)
	if err == nil || !strings.Contains(err.Error(), "ply 2") || text.Len() > 0 {
		t.Errorf("got %v after writing %q, want an error about ply 2 and nothing written", err, text.String())
	}
}
