package record

import (
	"strings"
	"testing"
)

func TestACopiedPositionKeepsItsSideToMove(t *testing.T) {
	const board = "4k4/9/9/9/9/9/9/r8/1R7/3K5"
	for content, want := range map[string]string{
		testFile(t, "fen-from-address.txt"): "b - - 0 1", "B\u3000b": "b - - 0 1", "B\u00a0ｂ - - 3 9": "b - - 3 9", "B black": "b - - 0 1",
		"B Black to move": "b - - 0 1", "B 黑先": "b - - 0 1", "B（黑先胜）": "b - - 0 1", "B\r\n黑方先行\r\n": "b - - 0 1", "第一题 黑先\nB": "b - - 0 1",
		"https://example.org/editor?fen=B+b+-+-+0+7&x=1": "b - - 0 7", "B%20b%20-%20-%200%201": "b - - 0 1", "FEN：B 黑先": "b - - 0 1",
		`[FEN "B[]_b_-_-_0_1"]`: "b - - 0 1", "B": "w - - 0 1", "B 红先": "w - - 0 1", "B b1b2": "w - - 0 1", "B 1. b1b2": "w - - 0 1",
	} {
		content = strings.Replace(strings.Replace(content, "Bl", "\x00", 1), "B", board, 1)
		if g := readOne(t, strings.Replace(content, "\x00", "Bl", 1)); g.Start != board+" "+want {
			t.Errorf("%q: got %s, want %s", content, g.Start, want)
		}
	}
	checkCases(t, []readCase{{"an unknown side", board + " noir", `* file: game 1: bad FEN "` + board + ` noir": the side to move is "noir"`}})
}

func TestEngineCommandsAndResultsInBrackets(t *testing.T) {
	checkCases(t, []readCase{
		{"a command", testFile(t, "engine-command.txt"), "h2e2 h9g7 h0g2 *"},
		{"a script", "ucinewgame\nposition startpos moves h2e2\ngo depth 9\nposition startpos\nposition startpos moves c3c4\nquit", "h2e2 * | * | c3c4 *"},
		{"parentheses", testFile(t, "bracketed-result.txt"), "h2e2 h9g7 h0g2 i9h9 1-0"},
		{"other brackets", "1. h2e2【黑胜】\n1. c3c4 [1/2-1/2]\n1. b2e2 (1-0)\n1. g3g4 {和棋}", "h2e2 0-1 | c3c4 1/2-1/2 | b2e2 1-0 | g3g4 1/2-1/2"},
		{"before a star", "[Result \"*\"] 1. h2e2（黑方认负） *", "h2e2 1-0"},
		{"not the game's", "1. h2e2 (1. c3c4 红胜) h9g7 {1-0} *", "h2e2 h9g7 *"},
	})
	if got := doubtsOf(readOne(t, `[Result "0-1"] 1. h2e2 1-0`)); !strings.Contains(got, "says 0-1, which is taken, but its moves end with 1-0") {
		t.Errorf("two results give the note %q", got)
	}
}

func TestMovesAreNumberedFromTheFEN(t *testing.T) {
	if got := pgnOf(t, readOne(t, testFile(t, "late-start.pgn")), ICCS); !strings.Contains(got, "\n4. ... H7-H1\n5. H0-H1\n") {
		t.Errorf("got\n%s\nwant the moves numbered 4 and 5", got)
	}
}

func TestAWrappedFENKeepsItsSideToMove(t *testing.T) {
	for _, rest := range []string{"\nb", " \r\nb - - 0 1", "\nb\n", "\nb moves a2a1"} {
		if g := readOne(t, "4k4/9/9/9/9/9/9/r8/1R7/3K5"+rest); g.Start != "4k4/9/9/9/9/9/9/r8/1R7/3K5 b - - 0 1" {
			t.Errorf("%q: got %s, want Black to move", rest, g.Start)
		}
	}
}
