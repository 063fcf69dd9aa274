package web

import (
	"math/rand/v2"
	"strings"
	"testing"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/game/xiangqi"
)

func oneLine(pgn string) string { return strings.Join(strings.Fields(pgn), " ") }

// moveText returns what follows the tags of a table's PGN.
func (v visitor) moveText(at view) string {
	v.Helper()
	_, text, _ := strings.Cut(v.pgn(at), "\n\n")
	return oneLine(text)
}

// greatTree returns an opening tree of so many moves in PGN. It branches in three at every ply, as far as the moves go.
func greatTree(t testing.TB, moves int) string {
	s, err := xiangqi.ParseFEN(xiangqi.StartFEN)
	check(t, err)
	var line func(choice, moves int) record.Line
	line = func(choice, moves int) record.Line {
		l := record.Line{Variations: map[int][]record.Line{}}
		for legal := s.AppendMoves(nil); moves > 0 && len(legal) > 0; legal = s.AppendMoves(nil) {
			if len(l.Moves) > 0 && moves > 8 {
				l.Variations[len(l.Moves)] = []record.Line{line(1, moves/3), line(2, moves/3)}
				moves -= moves / 3 * 2
			}
			l.Moves = append(l.Moves, legal[choice*7%len(legal)])
			s.Play(l.Moves[len(l.Moves)-1])
			choice, moves = 0, moves-1
		}
		undo(s, len(l.Moves))
		return l
	}
	var g record.Game
	g.SetMainLine(line(0, moves))
	var text strings.Builder
	check(t, record.WritePGN(&text, g, record.Chinese))
	return text.String()
}

func TestAGreatTreeOpensWhole(t *testing.T) {
	v := visit(t, "")
	at := v.upload(greatTree(t, 226_000))
	if moves := strings.Count(at.Saved.Record, "-"); moves < 225_000 {
		t.Errorf("%d moves are saved, want about 226,000", moves)
	}
	if size := len(encode(v.act(at, "select", tableRequest{Path: []int{0, 1, 2, 1}}))); size > 100<<10 {
		t.Errorf("a step to another line sends %d bytes, want only what is in view", size)
	}
}

func TestARecordComesOutAsItWentIn(t *testing.T) {
	const text = `{start} 1. H2-E2!? $14 {a} ({before} 1. C3-C4 G6-G5 (1. ... B7-C7 {b})) (1. H2-E2 H7-E7) 1. ... H9-G7 1-0`
	v := visit(t, "")
	if got := v.moveText(v.reopen(v.upload(text))); got != text {
		t.Errorf("got  %s\nwant %s", got, text)
	}
}

func TestEditsOfATree(t *testing.T) {
	v := visit(t, "")
	at := v.upload("1. h2e2 h9g7 1-0")
	for _, step := range []struct {
		action string
		o      tableRequest
		want   string
	}{
		{"move", tableRequest{Move: "h2e2"}, "1. H2-E2 H9-G7 1-0"},
		{"move", tableRequest{Move: "h0g2", Ply: 2}, "1. H2-E2 H9-G7 (1. ... H9-G7 2. H0-G2) 1-0"},
		{"select", tableRequest{}, "1. H2-E2 H9-G7 (1. ... H9-G7 2. H0-G2) 1-0"},
		{"move", tableRequest{Move: "c3c4", Ply: 2}, "1. H2-E2 H9-G7 (1. ... H9-G7 2. H0-G2 (2. C3-C4)) 1-0"},
		{"comment", tableRequest{Path: []int{0, 1, 1}, Comment: "a } b"}, "1. H2-E2 H9-G7 (1. ... H9-G7 2. H0-G2 (2. C3-C4 {a ｝ b})) 1-0"},
		{"delete", tableRequest{Ply: 2}, "1. H2-E2 H9-G7 1-0"},
		{"move", tableRequest{Move: "h7e7", Ply: 1}, "1. H2-E2 H9-G7 (1. ... H7-E7) 1-0"},
		{"promote", tableRequest{Ply: 2}, "1. H2-E2 H7-E7 (1. ... H9-G7 {The game ended here: 1-0}) *"},
		{"select", tableRequest{Path: []int{0, 1}}, "1. H2-E2 H7-E7 (1. ... H9-G7 {The game ended here: 1-0}) *"},
		{"promote", tableRequest{Ply: 2}, "1. H2-E2 H9-G7 (1. ... H7-E7) 1-0"},
		{"move", tableRequest{Move: "h7e7", Ply: 1}, "1. H2-E2 H9-G7 (1. ... H7-E7) 1-0"},
		{"delete", tableRequest{Ply: 2}, "1. H2-E2 H9-G7 1-0"},
		{"delete", tableRequest{Ply: 2}, "1. H2-E2 1-0"},
	} {
		at = v.reopen(v.act(at, step.action, step.o))
		if got := v.moveText(at); got != step.want {
			t.Fatalf("after %s %+v:\ngot  %s\nwant %s", step.action, step.o, got, step.want)
		}
	}
}

func TestAnyStudyComesBackFromWhatWasSaved(t *testing.T) {
	for _, name := range all.Names() {
		v, random := visit(t, ""), rand.New(rand.NewPCG(1, 2))
		v.reviewNodes = 20
		at := v.open(setup{Game: name, Study: true})
		for step := range 120 {
			o, action := tableRequest{Ply: max(random.IntN(len(at.Frames)), random.IntN(len(at.Frames)))}, "move"
			switch choice, legal := random.IntN(12), at.Frames[o.Ply].Legal; {
			case choice < 4:
				action, o.Path, o.Comment = []string{"promote", "delete", "comment", "select"}[choice], at.Path[:o.Ply], "a (remark)\n1-0"
			case step%30 == 29:
				action, o.Network = "review", "builtin"
			case len(legal) > 0:
				o.Move = legal[random.IntN(len(legal))]
			}
			v.call("POST /api/tables/"+at.ID+"/"+action, encode(o))
			at = fetch[view](v, "GET /api/tables/"+at.ID, "")
			again := v.reopen(at)
			if got, want := encode([]any{again.Frames, again.Tree, again.Saved.Notes, again.Accuracy}), encode([]any{at.Frames, at.Tree, at.Saved.Notes, at.Accuracy}); got != want {
				t.Fatalf("%s, step %d, %s: the study\n%s\ncame back as\n%s", name, step, action, at.Saved.Record, again.Saved.Record)
			}
		}
	}
}

func TestTheBoardPrevailsOverAResultOnlyWhereTheRulesCannotDiffer(t *testing.T) {
	v := visit(t, "")
	mated := v.reopen(v.upload(`[FEN "4k4/R8/9/9/9/9/9/9/9/1R1K5 w"] [Result "0-1"] 1. b0b9`))
	if mated.Result != game.FirstWins.String() || len(mated.Warnings) != 1 || !strings.HasSuffix(v.moveText(mated), "0-1") {
		t.Errorf("a mate by Red is shown as %s with %v, and saved as %s; want 1-0, a warning, and the record's own 0-1", mated.Result, mated.Warnings, v.moveText(mated))
	}
	if repeated := v.upload("b0c2 b9c7 c2b0 c7b9 b0c2 b9c7 c2b0 c7b9 0-1"); repeated.Result != "0-1" || repeated.Warnings != nil {
		t.Errorf("a repetition is shown as %s with %v, want the record's 0-1", repeated.Result, repeated.Warnings)
	}
}

func TestAFileIsListedAndOpensAsFarAsItIsLegal(t *testing.T) {
	v := visit(t, "")
	const file = "[Red \"A\"]\n[Event \"Cup\"]\n1. H2-E2 0-1\n\n[Red \"B\"]\n1. H2-E2 H9-G7 {solid} 2. E2-E6 A9-A0 *\n"
	if games := fetch[openedFile](v, "POST /api/records", file).Games; len(games) != 2 || games[0] != (listedGame{Players: [2]string{"A"}, Event: "Cup", Result: "0-1"}) || !games[1].Flawed {
		t.Errorf("the list is %+v; want A's game in the Cup, and a flawed one", games)
	}
	at := fetch[openedFile](v, "POST /api/records?number=2", file).View
	if at.Names[0] != "B" || at.Frames[2].Comment != "solid" || at.last().Last.Captured != "p" || !strings.Contains(at.Warnings[0].Message, "game 2, ply 4") {
		t.Errorf("opened %+v; want game 2 with its names and comment, and a flaw at ply 4", at)
	}
	v.refused("POST /api/records?number=3", file, 400, "no game 3")
}
