package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachHiddenGameRunsThroughTheCommands(t *testing.T) {
	for _, name := range []string{"banqi", "banqi-simple", "jieqi"} {
		dir := filepath.Join(t.TempDir(), name)
		succeeds(t, brief(dir, "--game", name, "--seed", "1")...)
		status := verified(t, dir)
		if status.Game != name || status.Games == 0 {
			t.Errorf("got %+v, want some games of %s", status, name)
		}

		stored := succeeds(t, "convert", dir, "--to", "json")
		reread := piped(t, succeeds(t, "convert", dir, "--to", "pgn"), "convert", "-", "--to", "json")
		var first, back gameJSON
		_ = json.NewDecoder(strings.NewReader(stored)).Decode(&first)
		_ = json.NewDecoder(strings.NewReader(reread.stdout)).Decode(&back)
		if first.Game != name || back.Game != name || len(first.Moves) == 0 || back.FinalFEN != first.FinalFEN || reread.status != exitDone {
			t.Errorf("%+v came back as %+v: %s, want the same game and final position", first, back, reread.stderr)
		}
		succeeds(t, "judge", "--game", name, strings.Join(first.Moves, " "))

		fails(t, exitFailed, name+" has no WXF notation", "convert", dir, "--to", "pgn", "--notation", "wxf")
		fails(t, exitFailed, "plays "+name+", not xiangqi", "arena", dir, "random", "--game", "xiangqi")
		fails(t, exitFailed, name, brief(dir, "--game", "xiangqi")...)
		fails(t, exitFailed, "is a game of "+name, "import", "--dir", dir+"2", "--config", "smoke", dir)
	}
}

func TestJudgeNamesTheWinnerOfBanqiByColour(t *testing.T) {
	// The first player flips black, and the second then has red's last piece taken.
	if got := succeeds(t, "judge", "--game", "banqi", "--fen", "XX6/8/8/8 - S1a1", "a3a3a b3b3S a3b3"); got != "black_wins no pieces left\n" {
		t.Errorf("got %q, want black_wins no pieces left", got)
	}
	fails(t, exitFailed, "ply 1: \"c2c2\": the flip of c2 needs the letter", "judge", "--game", "banqi", "c2c2")
	fails(t, exitFailed, "1 pieces for 2 covered squares", "perft", "--game", "banqi", "--fen", "XX6/8/8/8 r S1", "1")
}
