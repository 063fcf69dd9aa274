package xiangqi

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"chuhe/game"
	"chuhe/internal/testing/sharedtest"
)

func play(t *testing.T, rules game.Rules, fen, moves string) game.State {
	t.Helper()
	g, err := New(rules)
	if err != nil {
		t.Fatal(err)
	}
	s, err := g.Parse(fen)
	if err != nil {
		t.Fatal(err)
	}
	for text := range strings.FieldsSeq(moves) {
		m, err := s.ParseMove(text)
		if err != nil {
			t.Fatalf("%s: %v", fen, err)
		}
		s.Play(m)
	}
	return s
}

type ruling struct {
	fen, moves string
	result     game.Result
}

func (r ruling) mirrored() ruling {
	board, rest, _ := strings.Cut(r.fen, " ")
	rows := strings.Split(board, "/")
	for i, row := range rows {
		letters := []byte(row)
		slices.Reverse(letters)
		rows[i] = string(letters)
	}
	return ruling{strings.Join(rows, "/") + " " + rest, reflect(r.moves, 'a', 'i'), r.result}
}

func (r ruling) swapped() ruling {
	fields := strings.Fields(r.fen)
	rows := strings.Split(fields[0], "/")
	slices.Reverse(rows)
	fields[0] = strings.Map(func(c rune) rune {
		if unicode.IsUpper(c) {
			return unicode.ToLower(c)
		}
		return unicode.ToUpper(c)
	}, strings.Join(rows, "/"))
	fields[1] = map[string]string{"w": "b", "b": "w"}[fields[1]]
	result := [...]game.Result{game.Ongoing, game.SecondWins, game.FirstWins, game.Draw}[r.result]
	return ruling{strings.Join(fields, " "), reflect(r.moves, '0', '9'), result}
}

func reflect(text string, lo, hi rune) string {
	return strings.Map(func(c rune) rune {
		if c >= lo && c <= hi {
			return lo + hi - c
		}
		return c
	}, text)
}

func (r ruling) checkAllForms(t *testing.T, rules game.Rules) {
	t.Helper()
	for _, form := range []ruling{r, r.mirrored(), r.swapped(), r.swapped().mirrored()} {
		if got := game.Judge(play(t, rules, form.fen, form.moves)); got.Result != form.result {
			t.Errorf("%s, %s: got %v (%s), want %v", form.fen, form.moves, got.Result, got.Reason, form.result)
		}
	}
}

func twice(moves string) string { return moves + " " + moves }

func TestRepetition(t *testing.T) {
	for _, c := range []struct {
		name, fen, cycle string
		asian, checkOnly game.Result
	}{
		{"perpetual check", "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w", "i8i9 e9e8 i9i8 e8e9", game.SecondWins, game.SecondWins},
		{"cannon chases a protected rook", "4k4/9/9/9/9/r1r6/3C5/4B4/9/5K3 w", "d3f3 c4g4 f3d3 g4c4", game.SecondWins, game.Draw},
		{"idle moves", StartFEN, "b0c2 b9c7 c2b0 c7b9", game.Draw, game.Draw},
		{"rook chases a loose cannon", "3k5/9/c8/9/9/9/9/1R7/9/4K4 w", "b2a2 a7b7 a2b2 b7a7", game.SecondWins, game.Draw},
		{"rook chases a protected cannon", "3k5/9/c7r/9/9/9/9/1R7/9/4K4 w", "b2a2 a7b7 a2b2 b7a7", game.Draw, game.Draw},
		{"rook offers an exchange", "3k5/9/r8/9/9/9/9/1R7/9/4K4 w", "b2a2 a7b7 a2b2 b7a7", game.Draw, game.Draw},
		{"pawn chases", "3k5/9/c8/1P7/9/9/9/9/9/4K4 w", "b6a6 a7b7 a6b6 b7a7", game.Draw, game.Draw},
		{"king chases", "5k3/9/9/9/9/9/9/9/3c5/4K4 w", "e0d0 d1e1 d0e0 e1d1", game.Draw, game.Draw},
		{"rook chases a crossed pawn", "3k5/9/1R7/9/9/9/p8/9/9/4K4 w", "b7a7 a3b3 a7b7 b3a3", game.SecondWins, game.Draw},
		{"the defender is pinned", "3k5/9/c2r5/9/9/9/9/1R7/3R5/4K4 w", "b2a2 a7b7 a2b2 b7a7", game.SecondWins, game.Draw},
	} {
		t.Run(c.name, func(t *testing.T) {
			ruling{c.fen, twice(c.cycle), c.asian}.checkAllForms(t, game.Rules{})
			ruling{c.fen, twice(c.cycle), c.checkOnly}.checkAllForms(t, game.Rules{Repetition: game.CheckOnly})
			ruling{c.fen, c.cycle, game.Ongoing}.checkAllForms(t, game.Rules{})

			once := play(t, game.Rules{}, c.fen, c.cycle)
			if v, draws := once.Judge(4), c.asian == game.Draw; v.Over() != draws || draws && (v.Result != game.Draw || !v.PathDependent) {
				t.Errorf("a search that made the whole cycle got %+v, want a path-dependent draw if it is one, and else no result yet", v)
			}
			if v := once.Judge(3); v.Over() {
				t.Errorf("a search that began inside the cycle got %+v, want the game to go on", v)
			}
		})
	}
}

// Each cycle alone would lose, but no one offence runs through both.
func TestCycleOfChasesThenOfChecksDraws(t *testing.T) {
	const fen, chases, checks = "3aka3/4n4/9/9/9/9/9/2C6/6r2/3AK4 b", "g1c1 c2g2 c1g1 g2c2", "g1g0 e0e1 g0g1 e1e0"
	ruling{fen, twice(chases), game.FirstWins}.checkAllForms(t, game.Rules{})
	ruling{fen, twice(checks), game.FirstWins}.checkAllForms(t, game.Rules{})
	ruling{fen, chases + " " + checks, game.Draw}.checkAllForms(t, game.Rules{})
}

func TestRuleBookDiagrams(t *testing.T) {
	results := map[string]game.Result{"red_wins": game.FirstWins, "black_wins": game.SecondWins, "draw": game.Draw, "ongoing": game.Ongoing}
	for _, row := range sharedtest.Table(t, "repetition.tsv") {
		want := row["result"]
		if row["spec"] != "agrees" {
			want = row["spec"]
		}
		ruling{row["fen"], row["moves"], results[want]}.checkAllForms(t, game.Rules{})
	}
}

func TestOtherEndings(t *testing.T) {
	for _, c := range []struct {
		fen, moves string
		limit      int
		want       game.Verdict
	}{
		{"4k4/R8/8R/9/9/9/9/9/9/3K5 w - - 119 90", "i7i9", 0, game.Verdict{Result: game.FirstWins, Reason: "checkmate"}},
		{"3k5/9/R8/9/9/9/9/9/9/4K4 w", "a7a8", 0, game.Verdict{Result: game.FirstWins, Reason: "stalemate"}},
		{"3k5/9/9/9/9/9/P8/9/9/4K4 w - - 119 90", "a3a4", 0, game.Verdict{Result: game.Draw, PathDependent: true, Reason: "no-capture limit"}},
		{"3k5/9/9/9/9/9/P8/9/9/4K4 w - - 118 90", "a3a4", 0, game.Verdict{}},
		{"3k5/9/9/9/9/p8/P8/9/9/4K4 w - - 119 90", "a3a4", 0, game.Verdict{}},
		{StartFEN, "h2e2 h9g7 h0g2", 3, game.Verdict{Result: game.Draw, PathDependent: true, Reason: "no-capture limit"}},
		{"2b2k3/4a4/9/9/9/9/9/9/4p4/4K4 w", "e0e1", 0, game.Verdict{Result: game.Draw, Reason: "insufficient material"}},
	} {
		if got := game.Judge(play(t, game.Rules{NoCaptureLimit: c.limit}, c.fen, c.moves)); got != c.want {
			t.Errorf("%s, %s: got %+v, want %+v", c.fen, c.moves, got, c.want)
		}
	}
}
