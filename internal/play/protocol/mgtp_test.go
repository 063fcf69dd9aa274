package protocol

import (
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/banqi"
)

func TestMGTPPlies(t *testing.T) {
	for ply, want := range map[string]string{"a0b0": "10 move a1 a2", "h3h2": "10 move d8 c8", "h1h1A": "11 flip b8 G", "a3a3g": "11 flip d1 k"} {
		command, args := MGTPReport(ply)
		line := command.Request(args)
		parsed, words, ok := parseMGTPRequest(line)
		if back, err := ReadMGTPPly(words); line != want || !ok || parsed != command || back != ply || err != nil {
			t.Errorf("%s became %q, and then %q, %v; want %q and the same ply", ply, line, back, err, want)
		}
	}
	for _, bad := range []string{"", "e1 a1", "a1 a9", "a1 A", "a1 X", "a1 a2 a3"} {
		if ply, err := ReadMGTPPly(strings.Fields(bad)); err == nil {
			t.Errorf("%q was read as %s, want an error", bad, ply)
		}
	}
}

func TestMGTPBoards(t *testing.T) {
	const fen = "X7/8/C1X1g3/4S1sA b R1H1 0 1"
	const want = "G - - - p - - - - - - - P k - - - - - - - X - - - - - - - C - X 0 0 0 1 1 0 0 0 0 0 0 0 0 0"
	if got := strings.Join(MGTPBoard(fen), " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	g, _ := banqi.New(game.Rules{})
	board, pool, _ := readMGTPBoard(strings.Fields(want))
	if s, err := g.Parse(board + " b " + pool); err != nil || s.FEN() != fen {
		t.Errorf("got %s %s, %v; want %s", board, pool, err, fen)
	}
}

func TestMGTPReplies(t *testing.T) {
	for line, want := range map[string]bool{"=12 b8 b8": true, "?12 no": true, "=1 b8 b8": false, "112 x": false, "thinking": false, "": false} {
		if _, answers, failure := MGTPGenMove.ReadReply(line); answers != want || (failure != nil) != strings.HasPrefix(line, "?") {
			t.Errorf("%q: got %v, %v; want %v, and a failure only after ?", line, answers, failure, want)
		}
	}
}

func FuzzMGTP(f *testing.F) {
	f.Add("11 flip b8 G")
	f.Add("18 init_board " + strings.Repeat("X ", 32) + strings.Repeat("1 2 2 2 2 2 5 ", 2))
	f.Fuzz(func(t *testing.T, line string) {
		_, _, _ = MGTPFlip.ReadReply(line)
		_, args, _ := parseMGTPRequest(line)
		if ply, err := ReadMGTPPly(args); err == nil {
			if _, back := MGTPReport(ply); !strings.EqualFold(back, strings.Join(args, " ")) {
				t.Errorf("%q came back as %q", args, back)
			}
		}
		if board, pool, err := readMGTPBoard(args); err == nil {
			if back := strings.Join(MGTPBoard(board+" r "+pool), " "); back != strings.Join(args, " ") {
				t.Errorf("%q came back as %q", args, back)
			}
		}
	})
}
