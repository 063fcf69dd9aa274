package cli

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

const mateInOneFEN = "4k4/R8/8R/9/9/9/9/9/9/3K5 w"

func TestAnalyse(t *testing.T) {
	a := decode[analysisJSON](t, succeeds(t, "analyse", "--fen", mateInOneFEN, "--depth", "4", "--json"))
	if len(a.Lines) != 3 || a.Lines[0].Move != "i7i9" || a.Lines[0].Mate != 1 || a.Lines[0].Expected != 1 {
		t.Errorf("got %+v, want three lines, and first the mate i7i9", a)
	}
	if got := succeeds(t, "analyze", "炮二平五", "i9i8", "h0g2 i8b8", "--notation", "wxf", "--nodes", "3000", "--lines", "1"); !strings.Contains(got, "%  C8+6") {
		t.Errorf("got %s, want the cannon to take the rook", got)
	}
	if got := succeeds(t, "analyse", "--fen", mateInOneFEN, "i7i9"); !strings.Contains(got, "over: 1-0, by checkmate") {
		t.Errorf("got %s, want the mate named", got)
	}
	if a := decode[analysisJSON](t, succeeds(t, "analyse", "--game", "banqi", "c2c2h", "--nodes", "200", "--json")); len(a.Lines) != 3 {
		t.Errorf("got %+v for banqi, want three lines", a)
	}
	fails(t, exitFailed, "ply 2: h9h8 is illegal", "analyse", "h2e2", "h9h8")
	fails(t, exitUsage, "plays banqi, not jieqi", "analyse", "--net", "builtin-banqi", "--game", "jieqi")
}

func reviewed(t *testing.T, record string, flags ...string) string {
	t.Helper()
	got := piped(t, record, append([]string{"review", "-", "--nodes", "3000"}, flags...)...)
	if got.status != exitDone {
		t.Fatalf("exit status %d: %s", got.status, got.stderr)
	}
	return got.stdout
}

// In this game Black gives a rook away at the fourth ply.
const lostRook = "[Red \"甲\"] 1. h2e2 i9i8 2. h0g2 {a note} i8b8 3. b2b8"

func TestReviewMarksALostRook(t *testing.T) {
	text := reviewed(t, lostRook, "--to", "json", "--threads", "1")
	r := decode[reviewJSON](t, text)
	if p := r.Plies[3]; len(r.Plies) != 5 || p.Mark != "blunder" || p.Best == p.Move || p.Loss < 0.24 || r.Plies[0].Mark != "" || r.Plies[4].Loss != 0 {
		t.Errorf("got %+v, want the fourth ply a blunder, and Red's moves fair", r.Plies)
	}
	if *r.Accuracy[0] <= *r.Accuracy[1]+20 {
		t.Errorf("got the accuracies %v and %v, want Red's far higher", *r.Accuracy[0], *r.Accuracy[1])
	}
	if again := reviewed(t, lostRook, "--to", "json", "--threads", "3"); again != text {
		t.Errorf("three threads give\n%s\nand one\n%s", again, text)
	}
	if got := reviewed(t, lostRook); !strings.Contains(got, "2... i8b8 ?? Blunder") || !strings.Contains(got, "Red (甲): accuracy") {
		t.Errorf("got the text\n%s", got)
	}
}

func TestAReviewedPGNReadsBackAndIsReviewedAgainUnchanged(t *testing.T) {
	flags := []string{"--to", "pgn", "--notation", "chinese", "--encoding", "gbk"}
	first := reviewed(t, lostRook, flags...)
	if second := reviewed(t, first, flags...); second != first {
		t.Errorf("got\n%s\nfrom\n%s", second, first)
	}
	g := decode[gameJSON](t, piped(t, first, "convert", "-", "--to", "json").stdout)
	if len(g.Moves) != 5 || !strings.HasPrefix(g.Comments[3], "a note") || !strings.Contains(g.Comments[4], "?? 败着") || g.Tags["BlackAccuracy"] == "" {
		t.Errorf("read back %+v", g)
	}
}

func TestReviewOfMatesRepetitionsAndCoveredPieces(t *testing.T) {
	if p := decode[reviewJSON](t, reviewed(t, `[FEN "r1bakab1r/9/1c5c1/p1p3p1p/4C4/9/P1P3P1P/1C7/9/RNBAKABNR w"] a0a1`, "--to", "json")).Plies[0]; p.MissedMate != 1 || p.Mark == "" || p.Best != "b2e2" {
		t.Errorf("got %+v, want a missed mate in one", p)
	}
	// Red, two rooks up, repeats once and plays on.
	for i, p := range decode[reviewJSON](t, reviewed(t, `[FEN "2bakab2/9/1c7/4p4/9/9/9/9/9/RNBAKABNR w"] a0a1 b7c7 a1a0 c7b7 a0a1 b7c7 i0i1`, "--to", "json")).Plies {
		if p.Mark != "" {
			t.Errorf("ply %d of a harmless repetition is %+v", i+1, p)
		}
	}
	for _, record := range []string{`[Game "banqi"] c2c2h d2d2G`, `[Game "jieqi"] b2b9P a9b9c`} {
		if r := decode[reviewJSON](t, reviewed(t, record, "--to", "json")); len(r.Plies) != 2 || r.Plies[1].Best == "" {
			t.Errorf("%s: got %+v", record, r)
		}
	}
}

func TestReviewGoesOnPastAFlawedGame(t *testing.T) {
	got := piped(t, "1. h2e2 h9h8 *\n1. c3c4 *", "review", "-", "--nodes", "100", "--to", "json")
	if got.status != exitFailed || !strings.Contains(got.stderr, "game 1, ply 2") || decode[reviewJSON](t, got.stdout).Source != "standard input: game 2" {
		t.Errorf("got %+v", got)
	}
	fails(t, exitUsage, "--encoding is for PGN", "review", "-", "--encoding", "gbk")
}

func TestAReviewAddsItsBetterLinesToTheAuthors(t *testing.T) {
	pgn := reviewed(t, "1. h2e2 i9i8 2. h0g2 i8b8! (2... h9g7 {solid}) 3. b2b8", "--to", "pgn")
	g := decode[gameJSON](t, piped(t, pgn, "convert", "-", "--to", "json").stdout)
	if lines := g.Variations[3]; len(lines) != 2 || lines[0].Comments[1] != "solid" || !strings.Contains(g.Comments[4], strings.Join(lines[1].Moves, " ")) || g.Signs[4][0] != "!" {
		t.Errorf("got\n%s\nwant the author's sign and variation, and then the better line", pgn)
	}
	if g.Tags["ReviewNetwork"] != "builtin" || regexp.MustCompile(`\{[^}]*[()]`).MatchString(pgn) {
		t.Errorf("got\n%s\nwant the network named, and no parenthesis in a comment", pgn)
	}
}

func TestAReviewNumbersMovesFromTheFEN(t *testing.T) {
	const late = `[FEN "r1bakab1r/9/1cn3nc1/p1p1p1p1p/9/9/P1P1P1P1P/1CN1C1N2/9/R1BAKABR1 b - - 7 4"] 4... h7h1 5. h0h1`
	if got := reviewed(t, late); !strings.Contains(got, "4... h7h1 ?") || !strings.Contains(got, "judged by builtin") {
		t.Errorf("got\n%s\nwant move 4 marked, and the network named", got)
	}
}

func TestAReviewSaysThatAResultIsExact(t *testing.T) {
	if p := decode[reviewJSON](t, reviewed(t, `[FEN "9/4k4/5N3/9/6b2/9/9/9/3K5/9 w"] f7d8`, "--to", "json")).Plies[0]; !p.Exact || p.Loss != 0.5 || p.Mark != "blunder" {
		t.Errorf("got %+v, want a blunder that loses exactly half a point", p)
	}
}
