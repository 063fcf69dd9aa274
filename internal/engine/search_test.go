package engine

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"chuhe/internal/play/protocol"
	"chuhe/internal/play/search"
	"chuhe/mcts"
)

func TestEveryLimitEndsASearch(t *testing.T) {
	g := connect(t)
	for _, threads := range []string{"1", "3"} {
		g.send("setoption name Threads value "+threads, "setoption name Search value mcts")
		for limit, nodes := range map[string]int64{"nodes 1": 1, "nodes 0": 1, "nodes 700": 700, "depth 6": 64, "depth 9 nodes 100": 100} {
			lines := g.ask("go " + limit)
			g.wantLegal(lines, "startpos")
			if got := lines.search().Nodes; got != nodes {
				t.Errorf("go %s on %s threads ran %d simulations, want %d", limit, threads, got, nodes)
			}
		}
		for _, search := range []string{"mcts", "alphabeta"} {
			g.send("setoption name Search value " + search)
			for _, limit := range []string{"nodes 1", "depth 3", "movetime 5", "movetime 0", "wtime 200 btime 3600000", "wtime -7 btime 0", "wtime 40 winc 5 movestogo 1"} {
				g.wantLegal(g.ask("go "+limit), "startpos")
			}
		}
	}
}

func TestAutoTakesAlphaBetaUnderEveryLimit(t *testing.T) {
	g := connect(t)
	g.wantText(g.ask("go nodes 2000"), "info depth 2 ", " nodes 2000 ")
	g.wantText(g.ask("go depth 2"), "info depth 1 ", "info depth 2 ")
	g.wantText(g.ask("setoption name Search value MCTS", "go nodes 64"), "info depth 6 ")
	g.wantText(g.sync("setoption name Search value minimax"), "auto, mcts or alphabeta")
}

// eachSearch runs a test with an engine set to each search.
func eachSearch(t *testing.T, test func(t *testing.T, g *gui)) {
	t.Helper()
	for _, search := range []string{"mcts", "alphabeta"} {
		t.Run(search, func(t *testing.T) {
			g := connect(t)
			g.send("setoption name Search value " + search)
			test(t, g)
		})
	}
}

func TestMateScores(t *testing.T) {
	eachSearch(t, func(_ *testing.T, g *gui) {
		g.wantText(g.ask("position "+mateInOne, "go mate 1 searchmoves a1d1 a1a2"), "score mate 1 ", "bestmove a1d1")
		g.wantText(g.ask("position "+matedInOne, "go nodes 20000"), "score mate -", "bestmove d9d8")
		g.wantText(g.ask("position "+mated, "go movetime 3600000"), "score mate 0", "bestmove (none)")
	})
}

func TestAnAnswerIsHeldUntilItIsAskedFor(t *testing.T) {
	eachSearch(t, func(t *testing.T, g *gui) {
		for _, c := range [][2]string{{"infinite", "stop"}, {"ponder wtime 50 btime 50", "ponderhit"}, {"ponder movetime 1", "stop"}} {
			// The first search is proven at once, and the second never ends by itself.
			for _, position := range []string{mateInOne, "startpos"} {
				g.send("position "+position, "go "+c[0])
				if early := append(g.until("info depth", "bestmove"), g.sync()...); early.count("bestmove") > 0 {
					t.Fatalf("go %s answered before %s:\n%v", c[0], c[1], early)
				}
				g.wantLegal(g.ask(c[1]), position)
			}
		}
	})
}

func TestCommandsDuringASearchAreForTheNext(t *testing.T) {
	g := connect(t)
	g.send("go infinite", "position startpos moves h2e2", "setoption name Hash value 1", "setoption name Threads value 2", "go nodes 100")
	g.wantLegal(g.ask(), "startpos")
	g.wantLegal(g.ask(), "startpos moves h2e2")
}

func TestRootMovesCanBeRestricted(t *testing.T) {
	eachSearch(t, func(t *testing.T, g *gui) {
		g.send("setoption name MultiPV value 50")
		lines := g.ask("go searchmoves a0a1 a0a9 i0i1 nodes 64")
		g.wantText(lines, "searchmoves: a0a9 is illegal", " pv a0a1", " pv i0i1")
		if lines.count(" pv ") != lines.count(" pv a0a1")+lines.count(" pv i0i1") {
			t.Errorf("want only the two legal searchmoves, got:\n%v", lines)
		}
		g.wantText(g.ask("banmoves a0a1", "go nodes 200 searchmoves a0a1 i0i1"), "bestmove i0i1")
		g.wantText(g.ask("position startpos", "go nodes 200 searchmoves a0a1"), "bestmove a0a1")
		g.wantText(g.ask("go nodes 200"), " multipv 3 ")
	})
}

func TestMultiPVWithWDL(t *testing.T) {
	eachSearch(t, func(t *testing.T, g *gui) {
		lines := g.ask("setoption name MultiPV value 3", "setoption name UCI_ShowWDL value true", "go nodes 1000")
		g.wantLegal(lines, "startpos")
		firstMoves := map[string]int{}
		for i, line := range lines[len(lines)-4:][:3] {
			var depth, length, rank, score, win, draw, loss int
			_, err := fmt.Sscanf(line, "info depth %d seldepth %d multipv %d score cp %d wdl %d %d %d", &depth, &length, &rank, &score, &win, &draw, &loss)
			if err != nil || rank != i+1 || win+draw+loss != 1000 {
				t.Fatalf("%q: %v; want multipv %d and chances that sum to 1000", line, err, i+1)
			}
			_, pv, _ := strings.Cut(line, " pv ")
			firstMoves[pv[:4]] = rank
		}
		if len(firstMoves) != 3 || firstMoves[lines.search().Move] != 1 {
			t.Errorf("want three different first moves, and the first played, got:\n%v", lines)
		}
	})
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestHashCapsTheTree(t *testing.T) {
	g := connect(t)
	g.sync("setoption name Search value mcts", "setoption name Hash value 1", "setoption name Threads value 2")
	before := liveBytes()
	const simulations = 6 << 20 / mcts.BytesPerSimulation
	lines := g.ask(fmt.Sprint("go nodes ", simulations))
	if grown := liveBytes() - before; grown > 1<<20 || lines.search().Nodes != simulations {
		t.Errorf("the heap grew by %d bytes, want all the simulations in 1 MiB at most:\n%v", grown, lines)
	}
}

func TestOneHashServesBothSearches(t *testing.T) {
	const hashMB, others = 64, 8 << 20
	g := connect(t)
	g.sync("setoption name Hash value 1")
	before := liveBytes()
	g.sync(fmt.Sprint("setoption name Hash value ", hashMB))
	for _, search := range []string{"alphabeta", "mcts", "alphabeta"} {
		if g.ask("setoption name Search value "+search, "go depth 3"); liveBytes()-before > hashMB<<20+others {
			t.Errorf("after %s the heap has grown by %d bytes, want about %d MiB at most", search, liveBytes()-before, hashMB)
		}
	}
}

func TestTheTreeIsKeptWithinAGame(t *testing.T) {
	const afterCapture = "fen rnbakabCr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C7/9/RNBAKABNR b - - "
	from := protocol.ReadPosition(testGame, "startpos")
	for next, plies := range map[string]int{
		"startpos": 0, "startpos moves h2e2 h9g7": 2, afterCapture + "0 1": 1, afterCapture + "0 1 moves i9h9": 2,
		afterCapture + "7 1": -1, mateInOne: -1,
	} {
		if moves, ok := movesBetween(from, protocol.ReadPosition(testGame, next)); ok != (plies >= 0) || ok && len(moves) != plies {
			t.Errorf("to %s: got %v and %v, want %d plies", next, moves, ok, plies)
		}
	}

	g := connect(t)
	g.ask("setoption name Search value mcts", "setoption name MultiPV value 2", "go nodes 300")
	if kept, cleared := g.ask("go nodes 1"), g.ask("ucinewgame", "go nodes 1"); kept.count(" pv ") != 2 || cleared.count(" pv ") != 1 {
		t.Errorf("want 2 lines with the tree kept:\n%v\nand 1 with it cleared:\n%v", kept, cleared)
	}
	position := "startpos moves"
	for range 12 {
		lines := g.ask("position "+position, "go nodes 100")
		g.wantLegal(lines, position)
		position += " " + lines.search().Move
	}
}

func TestALevelLimitsPlayButNotAnalysis(t *testing.T) {
	for _, options := range []string{
		"setoption name Skill Level value 6\nsetoption name UCI_Elo value 99999",
		fmt.Sprint("setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value ", search.SkillElo(6)),
	} {
		g := connect(t)
		g.sync("setoption name Search value mcts", options)
		played := map[string]bool{}
		for range 20 {
			s := g.ask("go nodes 100000").search()
			if played[s.Move] = true; int(s.Nodes) > search.LevelOfSkill(6).Nodes {
				t.Fatalf("after %q it ran %d simulations, want those of %+v", options, s.Nodes, search.LevelOfSkill(6))
			}
		}
		if len(played) < 2 {
			t.Errorf("it always played %v, want several moves", played)
		}
		g.send("go infinite")
		g.until("info depth 10 ")
	}
}
