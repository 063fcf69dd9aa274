package cli

import (
	"strings"
	"testing"

	"chuhe/internal/testing/sharedtest"
)

func TestJudge(t *testing.T) {
	const (
		checker = "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w"
		chaser  = "4k4/9/9/9/9/r1r6/3C5/4B4/9/5K3 w"
	)
	twice := func(cycle string) string { return cycle + " " + cycle }
	for _, c := range []struct {
		args []string
		want string
	}{
		{nil, "ongoing no rule ends the game here"},
		{[]string{"炮二平五", "h8+7", "H0-G2"}, "ongoing no rule ends the game here"},
		{strings.Fields(twice("b0c2 b9c7 c2b0 c7b9")), "draw repetition"},
		{[]string{"--fen", checker, twice("i8i9 e9e8 i9i8 e8e9")}, "black_wins perpetual check"},
		{[]string{"--fen", chaser, twice("d3f3 c4g4 f3d3 g4c4")}, "black_wins perpetual chase"},
		{[]string{"--rules", "check-only", "--fen", chaser, twice("d3f3 c4g4 f3d3 g4c4")}, "draw repetition"},
		{[]string{"--no-capture-limit", "2", "h2e2", "h9g7"}, "draw no-capture limit"},
		{[]string{"--fen", "3k5/R8/9/9/9/9/9/9/9/4K3R w", "i0i9"}, "red_wins checkmate"},
	} {
		if got := succeeds(t, append([]string{"judge"}, c.args...)...); got != c.want+"\n" {
			t.Errorf("%v: got %q, want %q", c.args, got, c.want)
		}
	}
}

func TestJudgeGoesOnPastARepetition(t *testing.T) {
	got := chuhe(t, "judge", "b0c2 b9c7 c2b0 c7b9 b0c2 b9c7 c2b0 c7b9 h2e2")
	if got.status != exitDone || !strings.HasPrefix(got.stdout, "ongoing ") || !strings.Contains(got.stderr, "after ply 8: draw repetition") {
		t.Errorf("got %+v; want ongoing, with a note of the repetition after ply 8", got)
	}
}

func TestJudgeRefuses(t *testing.T) {
	fails(t, exitFailed, "ply 2: h9h8 is illegal", "judge", "h2e2", "h9h8")
	fails(t, exitFailed, `ply 1: "e4" is not a move`, "judge", "e4")
	fails(t, exitFailed, "ended in checkmate", "judge", "--fen", "3k5/R8/9/9/9/9/9/9/9/4K3R w", "i0i9", "d9d8")
	fails(t, exitUsage, `"chinese"`, "judge", "--rules", "chinese")
	fails(t, exitUsage, "no_capture_limit", "judge", "--no-capture-limit=-1")
}

func TestJudgeOnTheRuleBook(t *testing.T) {
	for _, row := range sharedtest.Table(t, "repetition.tsv") {
		if got := succeeds(t, "judge", "--fen", row["fen"], row["moves"]); row["spec"] == "agrees" && !strings.HasPrefix(got, row["result"]+" ") {
			t.Errorf("%s, %s: got %q, want %s", row["fen"], row["moves"], got, row["result"])
		}
	}
}
