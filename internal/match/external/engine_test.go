package external_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"chuhe/game"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/external"
	"chuhe/internal/play/protocol"
	"chuhe/internal/testing/errtest"
)

func TestDialectIsFoundByAsking(t *testing.T) {
	for _, c := range []struct {
		dialect protocol.Dialect
		quirks  string
	}{
		{protocol.UCI, ""}, {protocol.UCI, "strict"}, {protocol.UCI10, "variant"}, {protocol.UCCI, ""}, {protocol.UCCI, "strict"},
		// The answers outrank the options.
		{protocol.UCI10, ""}, {protocol.UCI, "variant"},
	} {
		t.Run(string(c.dialect)+" "+c.quirks, func(t *testing.T) {
			t.Parallel()
			spec, log := fakeSpec(t, c.dialect, c.quirks)
			m := newMatch(t, spec, "random")
			if about := m.Players[0].About; about != "Fake, protocol="+string(c.dialect) {
				t.Errorf("found %q, want Fake, protocol=%s", about, c.dialect)
			}
			before := len(logged(t, log, "pid"))
			tally, _ := play(t, m, 4)
			if len(tally.Faults[0]) > 0 || tally.Usage[0].Nodes != 7*int64(tally.Usage[0].Moves) {
				t.Errorf("faults %v, usage %+v; want no fault and 7 nodes a move", tally.Faults[0], tally.Usage[0])
			}
			if started := len(logged(t, log, "pid")) - before; started != 1 {
				t.Errorf("%d processes played four games, want 1", started)
			}
		})
	}
}

func TestOptionsDecideTheRanksOfAnEngineThatCannotAnswer(t *testing.T) {
	for quirks, want := range map[string]protocol.Dialect{"illegal-always": protocol.UCI, "illegal-always variant": protocol.UCI10} {
		spec, _ := fakeSpec(t, want, quirks)
		if about := newMatch(t, spec, "random").Players[0].About; !strings.HasSuffix(about, "="+string(want)) {
			t.Errorf("%s: found %q, want protocol=%s", quirks, about, want)
		}
	}
}

func TestWhatAnEngineIsTold(t *testing.T) {
	for _, c := range []struct {
		dialect          protocol.Dialect
		quirks, settings string
		want             []string
	}{
		{protocol.UCI10, "variant", `protocol=uci10,threads=2,option.Skill Level=3,option.Path="a,b",clock=9s+50ms`, []string{
			"setoption name UCI_Variant value xiangqi", "setoption name Threads value 2", "setoption name Skill Level value 3",
			"setoption name Path value a,b", "ucinewgame", "position startpos moves h3e3 h10g8", "go wtime 9000 btime 9000 winc 50 binc 50", "quit",
		}},
		{protocol.UCCI, "millisec", "protocol=ucci,movetime=9500ms", []string{
			"setoption usemillisec true", "setoption Threads 1", "position startpos moves h2e2 h9g7", "go time 9500 movestogo 1",
		}},
		{protocol.UCCI, "", "protocol=ucci,clock=60s+1s", []string{"go time 60 increment 1 opptime 60 oppincrement 1"}},
	} {
		spec, log := fakeSpec(t, c.dialect, c.quirks)
		m := newMatch(t, spec+","+c.settings, "random")
		m.Book = book(t, testGame, "h2e2 h9g7")
		play(t, m, 1)
		heard := logged(t, log, "")
		for _, line := range c.want {
			if !slices.Contains(heard, line) {
				t.Errorf("%s: %q is not among %q", c.settings, line, heard)
			}
		}
	}
}

func TestAnEngineGetsTheMovesSinceTheLastCapture(t *testing.T) {
	spec, log := fakeSpec(t, protocol.UCI)
	m := newMatch(t, spec+",protocol=uci", "random")
	m.Book = book(t, testGame, "h2h9 i9h9 h0g2 h9h8")
	play(t, m, 1)
	const want = "fen rnbakabr1/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C7/9/RNBAKABNR w - - 0 2 moves h0g2 h9h8"
	if got := logged(t, log, "position"); !slices.Contains(got, want) {
		t.Errorf("got %q, want %q among them", got, want)
	}
}

func TestAnOptionThatIsNotOfferedIsWarnedOf(t *testing.T) {
	spec, _ := fakeSpec(t, protocol.UCI)
	warnings := newMatch(t, spec+",option.threads=1,option.Hsah=1", "random").Players[0].Warnings
	if len(warnings) != 1 || !strings.Contains(warnings[0], `"Hsah"`) {
		t.Errorf("got %q, want one warning, of Hsah", warnings)
	}
}

func TestEnginesThatCannotPlayAreRefused(t *testing.T) {
	ucci, _ := fakeSpec(t, protocol.UCCI, "strict")
	lacking, _ := fakeSpec(t, protocol.UCI, "no-network")
	mute, _ := fakeSpec(t, protocol.UCI, "child")
	for text, want := range map[string]string{
		"engine=no-such-engine":         `no program "no-such-engine"`,
		lacking:                         "The network file was not loaded",
		"engine='open":                  "not closed",
		mute + ",timeout=50ms":          "neither UCI",
		ucci + ",protocol=uci":          "crash",
		ucci + ",movetime=100ms":        "whole seconds",
		ucci + ",nodes=5,movetime=100s": "only one of",
	} {
		_, err := arena.Load(t.Context(), spec(t, text), testGame)
		errtest.Want(t, err, want)
	}
}

func TestAFaultLosesOneGame(t *testing.T) {
	for _, c := range []struct {
		quirk, settings string
		fault           external.Fault
		detail          string
	}{
		{"crash", "", external.Crash, `exit status 3, after writing "out of cheese"`},
		{"hang", ",timeout=1s", external.Hang, `no answer to "go"`},
		{"hang", ",movetime=10ms,margin=1s", external.TimeLoss, "no move in 10ms"},
		{"hang", ",clock=1s+1s,margin=0s", external.TimeLoss, "no move in 1s"},
		{"flood", "", external.Flood, "16 MiB"},
		{"endless-line", "", external.Flood, "a line of over"},
		{"illegal", "", external.IllegalMove, "a1i8"},
		{"no-move", "", external.IllegalMove, "no move"},
	} {
		t.Run(c.quirk+c.settings, func(t *testing.T) {
			t.Parallel()
			spec, log := fakeSpec(t, protocol.UCI, c.quirk, "once", "parent")
			m := newMatch(t, "random", spec+",protocol=uci"+c.settings)
			tally, games := play(t, m, 2)
			if g := games[0]; g.Fault != c.fault || g.Result != game.FirstWins || !strings.Contains(g.Detail, c.detail) {
				t.Errorf("the first game ended %v by %s, want a win by %s: %s", g.Result, g.Ending(), c.fault, c.detail)
			}
			if g := games[1]; g.Fault != "" || len(g.Plies) == 0 {
				t.Errorf("the second game ended by %s, want it played with no forfeit", g.Ending())
			}
			if len(tally.Faults[0]) != 0 || tally.Faults[1][c.fault] != 1 {
				t.Errorf("faults are %v, want only one %s, of the second player", tally.Faults, c.fault)
			}
			wantAllGone(t, log)
		})
	}
}

func TestAnEngineMayResign(t *testing.T) {
	spec, _ := fakeSpec(t, protocol.UCCI, "resign")
	tally, _ := play(t, newMatch(t, spec+",protocol=ucci", "random"), 2)
	if tally.Games[0] != 2 || tally.Endings["resignation"] != 2 || len(tally.Faults[0]) > 0 {
		t.Errorf("got %+v, want 2 losses by resignation and no fault", tally)
	}
}

func TestAStrayMoveIsNotTakenForTheNext(t *testing.T) {
	spec, _ := fakeSpec(t, protocol.UCI, "stutter")
	if tally, _ := play(t, newMatch(t, spec, "random"), 2); len(tally.Faults[0]) > 0 {
		t.Errorf("got %v, want no fault", tally.Faults[0])
	}
}

func TestAnEngineThatWillNotQuitIsKilled(t *testing.T) {
	t.Parallel()
	spec, log := fakeSpec(t, protocol.UCI, "stays", "parent")
	play(t, newMatch(t, spec, "random"), 1)
	wantAllGone(t, log)
}

func TestStoppingAMatchBlamesNoOne(t *testing.T) {
	spec, log := fakeSpec(t, protocol.UCI, "hang", "parent")
	m := newMatch(t, spec+",protocol=uci,movetime=1h", "random")
	ctx, stop := context.WithCancel(t.Context())
	var tally arena.Tally
	ended := make(chan error, 1)
	go func() { ended <- m.Play(ctx, 2, &tally, nil) }()
	eventually(t, "the engine thinks", func() bool { return len(logged(t, log, "go movetime")) > 0 })
	stop()
	if err := <-ended; !errors.Is(err, context.Canceled) || tally.Games.Games() != 0 {
		t.Errorf("got %v and %v, want context.Canceled and no game", err, tally.Games)
	}
	wantAllGone(t, log)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestFairyStockfish(t *testing.T) {
	t.Parallel()
	if _, err := arena.Load(t.Context(), spec(t, "engine=fairy-stockfish"), testGame); err != nil && strings.Contains(err.Error(), "there is no program") {
		t.Skip("fairy-stockfish is not installed, so no real engine is tested")
	}
	m := newMatch(t, "engine=fairy-stockfish,nodes=2000", "random")
	if about := m.Players[0].About; !strings.HasSuffix(about, "protocol=uci10") {
		t.Errorf("found %q, want protocol=uci10", about)
	}
	m.Adjudication = arena.Adjudication{}
	if tally, _ := play(t, m, 2); tally.Games[2] != 2 || tally.Usage[0].Nodes == 0 {
		t.Errorf("against random: %+v, want 2 wins and a count of nodes", tally)
	}
	m = newMatch(t, "engine=fairy-stockfish,movetime=5ms,margin=1m", "engine=fairy-stockfish,protocol=ucci,nodes=100")
	if tally, _ := play(t, m, 2); tally.Endings["move limit"] == 0 || len(tally.Faults[0])+len(tally.Faults[1]) > 0 {
		t.Errorf("UCI against UCCI: %+v, want a game that reaches the move limit, and no fault", tally)
	}
}
