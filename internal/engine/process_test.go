package engine

import "testing"

func TestASessionThroughRealPipes(t *testing.T) {
	g := launch(t, networkFile(t, 1))
	g.wantText(g.sync("uci\r", smallHash+"\r", "stop\r"), "uciok\nreadyok")
	g.wantText(g.ask("position fen 9/9/9/9/9/9/9/9/9/4K4 w", "go movetime 100"), "info string ", "no black king", "bestmove (none)")
	g.wantText(g.ask("position fen 1Cba1rb2/4kn3/1R7/p2R4p/4p4/2p6/P1r5P/4B4/9/2BAKA3 w moves b7e7 b0c2", "go nodes 10"),
		"info string ", "b0c2 is illegal", "bestmove (none)")
	g.wantText(g.ask("position "+mated, "go"), "bestmove (none)")
	g.send("position startpos", "go infinite")
	g.until("info depth")
	g.wantLegal(g.ask("stop"), "startpos")

	g.send("go wtime 36000000 btime 36000000")
	g.until("info depth")
	g.send("quit")
	g.wantLegal(g.rest(), "startpos")
}

func TestTheEndOfInputFinishesWhatHasALimit(t *testing.T) {
	g := launch(t, networkFile(t, 1))
	g.send(smallHash, "go nodes 3000", "go ponder", "go infinite")
	if err := g.input.Close(); err != nil {
		t.Fatal(err)
	}
	if lines := g.rest(); lines.count("bestmove") != 3 || lines.count(" nodes 3000 ") == 0 {
		t.Errorf("want 3 moves, one after 3000 nodes, got:\n%v", lines)
	}
}
