package arena

import (
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/match/rating"
)

func TestRepeatedPairsNarrowNoMargin(t *testing.T) {
	m := newMatch(t, networkFile(t, 1, xiangqi.Name)+",nodes=1", networkFile(t, 2, xiangqi.Name)+",nodes=1")
	m.Book = book(t, "h2e2\nc3c4")
	once, _ := play(t, m, 4)
	m.SPRT = &rating.SPRT{Elo0: 0, Elo1: 100, Alpha: 0.05, Beta: 0.05}
	often, _ := play(t, m, 1000)
	if r := m.Report(often); often.Estimate() != once.Estimate() || r.Games != 42 || r.SPRT.Decision != "undecided" {
		t.Errorf("got %+v, want the estimate of the first 4 games, and the test given up after 42", r)
	}
}

func TestAnEnginesLossesByChaseAreReported(t *testing.T) {
	// Red's rook chases a cannon that has no defender.
	state, _ := testGame.Parse("3k5/9/9/1c7/9/9/9/9/9/R3K4 w")
	for text := range strings.FieldsSeq(strings.Repeat("a0b0 b6a6 b0a0 a6b6 ", 2)) {
		move, _ := state.ParseMove(text)
		state.Play(move)
	}
	verdict := game.Judge(state)
	var tally Tally
	tally.Add(&Played{Index: 1, Result: verdict.Result, Reason: verdict.Reason})
	m := newMatch(t, "random", "random")
	m.Players[1].Spec.Engine = "fish"
	r := m.Report(&tally)
	if warnings := r.Warnings(); r.Players[1].ChaseLosses != 1 || len(warnings) != 1 || !strings.Contains(warnings[0].Error(), "--rules check-only") {
		t.Errorf("after %+v, got %+v and %v; want one loss by the second player, and the flag named", verdict, r.Players, warnings)
	}
}
