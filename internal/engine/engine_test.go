package engine

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chuhe/internal/play/protocol"
)

const (
	mateInOne = "fen 3k5/9/9/9/9/9/9/9/R8/4K4 w"
	mated     = mateInOne + " moves a1d1"
	// Black's only move is d9d8, and a waiting move then leaves it none.
	matedInOne = "fen R2k5/9/1R7/9/9/9/9/9/9/4K4 b"
)

func TestEitherProtocolAtAnyTime(t *testing.T) {
	g := connect(t)
	for range 2 {
		g.wantText(g.sync("uci"), "id name Chuhe", "option name Threads type spin default 1 min 1 max 256",
			"option name Rules type combo default asian var asian var check-only", "option name Clear Hash type button\n", "uciok")
		g.wantText(g.ask("go nodes 50"), " score cp ", " nodes 50 ")

		hello := g.sync("ucci")
		g.wantText(hello, "id name Chuhe", "option usemillisec type check default false", "option threads type spin min 1 max 256 default 1", "ucciok")
		lines := slices.Concat(hello, g.ask("go nodes 50"))
		if lines.count("option name")+lines.count(" cp ") > 0 || lines.search().Nodes != 50 {
			t.Errorf("want 50 nodes in UCCI's words, got:\n%v", lines)
		}
	}
}

func TestAcceptedPositions(t *testing.T) {
	g := connect(t)
	const board = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR"
	for _, command := range []string{
		"position startpos moves h2e2\r",
		"\uFEFF \tposition  startpos\tmoves H2-E2 ",
		"fen " + board + " w - - 0 1 moves h2e2",
		"position fen " + board + " moves h2e2",
		"position fen " + board + " r - - 0 0 moves h2e2",
		"position fen " + strings.NewReplacer("n", "h", "b", "e", "N", "H", "B", "E").Replace(board) + " w moves h2e2",
		// The rules call this game over, but the GUI may not.
		"position startpos moves " + strings.Repeat("b0c2 b9c7 c2b0 c7b9 ", 500) + "h2e2",
	} {
		g.wantLegal(g.ask("position startpos", command, "go nodes 30\r"), "startpos moves h2e2")
	}
}

func TestNoSearchOfARefusedPosition(t *testing.T) {
	g := connect(t)
	for command, cause := range map[string]string{
		"position fen foobar":          `"foobar"`,
		"position fen":                 "the FEN is missing",
		"position":                     "neither startpos nor fen",
		"position startpos moves h2e9": "move 1 of the list: h2e9 is illegal",
		"position startpos moves " + strings.Repeat("h2e2 ", maxLine/4): "more than a megabyte",
	} {
		g.wantText(g.sync(command), "info string ", cause)
		g.wantText(g.ask("ucinewgame", "setoption name Rules value check-only", "go nodes 10"), "bestmove (none)")
		g.wantLegal(g.ask("position startpos", "go nodes 10"), "startpos")
	}
	g.wantText(g.ask("ucci", "position fen foobar", "go nodes 10"), "info message ", "nobestmove")
}

func TestUnknownInputIsPassedOver(t *testing.T) {
	g := connect(t)
	if got := g.sync("", "frobnicate 3", "\x00\xff", "setoption", "setoption name", "setoption name Nope value 1", "stop", "ponderhit"); len(got) != 1 {
		t.Errorf("want only readyok, got:\n%v", got)
	}
	g.wantText(g.ask("go sideways depth x nodes 2000"), "depth needs a number", " nodes 2000 ")
}

func TestBadOptionValuesAreNamed(t *testing.T) {
	g := connect(t)
	damaged := filepath.Join(t.TempDir(), "damaged")
	if err := os.WriteFile(damaged, []byte("not a network"), 0o600); err != nil {
		t.Fatal(err)
	}
	for option, message := range map[string]string{
		"Threads value many":                 `Threads: "many" is not a whole number`,
		"threads value -3":                   "outside 1 to 256, so it is 1",
		"MultiPV value 99999999999999999999": "so it is 128",
		"Ponder value perhaps":               "neither true nor false",
		"Rules value chess":                  `"chess"`,
		"EvalFile value " + damaged:          "damaged",
		"EvalFile value " + damaged + ".not": "damaged.not",
	} {
		g.wantText(g.sync("setoption name "+option), message)
	}
	g.wantLegal(g.ask("go nodes 20"), "startpos")
}

func TestEvalFileChangesTheNetwork(t *testing.T) {
	g := connect(t)
	variations := func(name string) (pvs []string) {
		for _, line := range g.ask("setoption name MultiPV value 9", "setoption name EvalFile value "+name, "go nodes 64") {
			_, pv, _ := strings.Cut(line, " pv ")
			pvs = append(pvs, pv)
		}
		return pvs
	}
	first, other, again := variations("test"), variations(networkFile(t, 2)), variations("<empty>")
	if slices.Equal(first, other) || !slices.Equal(first, again) {
		t.Errorf("the first network gave %q, another %q, and the first again %q; want only the other to differ", first, other, again)
	}
}

func TestRulesReachTheSearch(t *testing.T) {
	g := connect(t)
	g.send("setoption name UCI_ShowWDL value true", "position fen 3k5/9/9/9/9/9/9/9/R8/4K4 w - - 30 40")
	const quietMove, deadDraw = "go nodes 50 searchmoves a1a2", "wdl 0 1000 0"
	if lines := g.ask(quietMove); lines.count(deadDraw) > 0 {
		t.Errorf("a draw before the limit:\n%v", lines)
	}
	g.wantText(g.ask("setoption name No Capture Limit value 31", quietMove), deadDraw)

	// Red's rook has chased the cannon from side to side, and b5a5 repeats for the third time.
	g.send("setoption name No Capture Limit value 120", "position fen 3k5/9/c8/9/R8/9/9/9/9/5K3 b moves a7b7 a5b5 b7a7 b5a5 a7b7 a5b5 b7a7")
	g.wantText(g.ask("go nodes 50 searchmoves b5a5"), "wdl 0 0 1000")
	g.wantText(g.ask("setoption name Rules value check-only", "go nodes 50 searchmoves b5a5"), deadDraw)
}

func TestUCCICommands(t *testing.T) {
	g := connect(t)
	g.sync("ucci", "setoption usemillisec true", "setoption usebook false", "setoption Threads 2")
	g.wantText(g.ask("stop"), "nobestmove")
	g.wantText(g.ask("go depth 0"), "nobestmove")
	g.wantText(g.sync("probe startpos"), "pophash")
	g.wantLegal(g.ask("go time 200 increment 0 opptime 200 oppincrement 0"), "startpos")

	g.wantText(g.ask("position "+matedInOne, "banmoves d9d8", "go nodes 50"), "nobestmove")
	g.wantText(g.ask("position "+matedInOne, "go draw nodes 2000"), "bestmove d9d8", " draw")
	if won := g.ask("position "+mateInOne, "go draw nodes 5000"); won.count("draw") > 0 || won.search().Score < protocol.ScoreOfMate(9) {
		t.Errorf("want a mate score and the draw declined, got:\n%v", won)
	}
	// In batch mode "isready" is not read until the search is over.
	g.wantText(g.sync("setoption batch on", "position startpos", "go nodes 500"), "bestmove")
	g.send("quit")
	g.wantText(g.rest(), "bye")
}

func TestPerft(t *testing.T) {
	g := connect(t)
	g.wantText(g.sync("go perft 2"), "a0a1: 44\n", "Nodes searched: 1920\nreadyok")
	g.wantText(g.sync("go perft 12", "stop"), "perft was stopped")
	g.wantText(g.sync("go perft 99"), "deeper than")
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestASearchEndsWhenNoOneListens(t *testing.T) {
	err := Run(t.Context(), inMemory(), strings.NewReader(smallHash+"\ngo movetime 3600000\n"), brokenWriter{})
	if !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v, want %v", err, os.ErrClosed)
	}
}

func FuzzCommands(f *testing.F) {
	for _, script := range []string{
		"uci\nposition startpos moves h2e2\ngo wtime 1 btime -5 movestogo 0",
		"ucci\nfen 3k5/9/9/9/9/9/9/9/R8/4K4 w\nbanmoves a1d1 zz\ngo ponder draw time 1e99\nponderhit draw",
		"go infinite searchmoves a0a1\ngo perft 3\nisready\nposition fen moves\ngo",
	} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		// Options could take the machine's memory, and a full queue waits for its searches.
		if strings.Contains(script, "setoption") || strings.Contains(script, "quit") || strings.Count(script, "\n") >= maxQueued {
			t.Skip()
		}
		var out strings.Builder
		in := strings.NewReader(smallHash + "\n" + script + "\nstop\nposition " + matedInOne + "\ngo nodes 2\n")
		err := Run(t.Context(), inMemory(), in, &out)
		if last := transcript(strings.Split(strings.TrimSpace(out.String()), "\n")).last(); err != nil || !strings.HasPrefix(last, "bestmove d9d8") {
			t.Errorf("want bestmove d9d8 at the end, got %v and\n%s", err, &out)
		}
	})
}
