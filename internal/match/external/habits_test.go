package external_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/internal/match/arena"
	"chuhe/internal/match/external"
	"chuhe/internal/play/protocol"
	"chuhe/internal/testing/errtest"
)

// drawnEnding is a rook against all four guards, ten plies before some engines call it a draw.
const drawnEnding = "2bakab2/9/9/9/9/9/9/4B4/9/R3K1B2 w - - 90 60"

func wantNoForfeit(t *testing.T, games []*arena.Played) {
	t.Helper()
	for _, g := range games {
		if g.Fault != "" {
			t.Errorf("game %d ended by %s, want no forfeit", g.Index+1, g.Ending())
		}
	}
}

func TestNoGameIsLostToAHabit(t *testing.T) {
	for quirk, dialect := range map[string]protocol.Dialect{"horses": protocol.UCI, "no-fen": protocol.UCCI, "no-isready": protocol.UCCI} {
		t.Run(quirk, func(t *testing.T) {
			t.Parallel()
			spec, _ := fakeSpec(t, dialect, quirk)
			m := newMatch(t, spec, "random")
			m.Book = book(t, testGame, "h2h9 i9h9")
			_, games := play(t, m, 2)
			wantNoForfeit(t, games)
		})
	}
}

func TestNoMoveAfterAHundredQuietPliesClaimsADraw(t *testing.T) {
	spec, _ := fakeSpec(t, protocol.UCCI, "claims")
	m := newMatch(t, spec, spec)
	m.Book = book(t, testGame, strings.Replace(drawnEnding, " 90 ", " 99 ", 1))
	_, games := play(t, m, 2)
	if wantNoForfeit(t, games); games[0].Result != game.Draw || len(games[0].Plies) != 1 {
		t.Errorf("it ended %v by %s after %d plies, want a draw after one", games[0].Result, games[0].Ending(), len(games[0].Plies))
	}
}

func TestTheLogHasBothWays(t *testing.T) {
	text, _ := fakeSpec(t, protocol.UCI)
	var log strings.Builder
	s := spec(t, text+",protocol=uci")
	s.Log = external.NewLog(&log)
	if _, err := arena.Load(t.Context(), s, testGame); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{" > uci\n", " < A fake engine\n", " < uciok\n", " > quit\n"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("no %q in:\n%s", want, &log)
		}
	}
}

func TestChuhePlaysItselfOverCECP(t *testing.T) {
	t.Parallel()
	engine := `engine="` + os.Args[0] + `" ` + realFlag + ` builtin "` + filepath.Join(t.TempDir(), "log") + `"`
	m := newMatch(t, engine+",protocol=cecp,nodes=50", "random")
	m.Book, m.Adjudication = book(t, testGame, "h2e2\n3ak4/4a4/9/9/2n6/9/9/RR2B4/9/2B1K4 b"), arena.Adjudication{}
	tally, games := play(t, m, 3)
	if wantNoForfeit(t, games); tally.Games[2] != 3 {
		t.Errorf("got %v, want 3 wins", tally.Games)
	}
}

// installed returns the path of one of Debian's games, or skips.
func installed(t *testing.T, program string) string {
	t.Helper()
	for _, name := range []string{program, "/usr/games/" + program} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CHUHE_NEED_ENGINES") != "" {
		t.Fatalf("%s is not installed", program)
	}
	t.Skipf("%s is not installed", program)
	return ""
}

func TestDebiansEnginesNeverForfeit(t *testing.T) {
	for _, player := range []string{"hoixiangqi", "maxqi", "sjaakii", "sjaakii,protocol=cecp"} {
		t.Run(player, func(t *testing.T) {
			t.Parallel()
			program, _, _ := strings.Cut(player, ",")
			installed(t, program)
			m := newMatch(t, "engine="+player+",depth=2", "builtin,nodes=10")
			m.Adjudication.MaxMoves = 60
			_, games := play(t, m, 4)
			wantNoForfeit(t, games)

			m.Book = book(t, testGame, drawnEnding+"\n3ak4/4a4/9/9/2n6/9/9/4B4/9/2B1K4 b")
			if program == "maxqi" {
				// Its edit command leaves the first file's pieces on the board.
				errtest.Want(t, m.Play(t.Context(), 2, new(arena.Tally), nil), "cannot set up a position")
				return
			}
			_, games = play(t, m, 4)
			wantNoForfeit(t, games)
		})
	}
}

func TestAnEngineOfWholeSecondsIsRefusedAShorterTime(t *testing.T) {
	t.Parallel()
	installed(t, "hoixiangqi")
	_, err := arena.Load(t.Context(), spec(t, "engine=hoixiangqi,protocol=cecp,movetime=50ms"), testGame)
	errtest.Want(t, err, "whole seconds")
}

func TestAWholeGameUnderXBoard(t *testing.T) {
	t.Parallel()
	xboard, opponent, home := installed(t, "xboard"), installed(t, "maxqi"), t.TempDir()
	pgn := filepath.Join(home, "game.pgn")
	command := exec.CommandContext(t.Context(), installed(t, "xvfb-run"), "-a", xboard, "-variant", "xiangqi",
		"-fcp", `"`+os.Args[0]+`" `+realFlag+" builtin "+filepath.Join(home, "log"), "-scp", opponent, "-mg", "1", "-depth", "4", "-tc", "10",
		"-sgf", pgn, "-noGUI", "-xexit", "-saveSettingsOnExit", "false", "-xponder")
	command.Env = append(os.Environ(), "HOME="+home)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	text, err := os.ReadFile(pgn)
	ending := strings.ToLower(string(text))
	if err != nil || !slices.Contains(strings.Fields(ending), "8.") || strings.Contains(ending, `[result "*"]`) ||
		slices.ContainsFunc([]string{"on time", "forfeit", "false"}, func(fault string) bool { return strings.Contains(ending, fault) }) {
		t.Errorf("got %v and\n%s\nwant a game played to its end", err, text)
	}
}
