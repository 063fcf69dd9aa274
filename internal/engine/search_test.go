package engine

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"chuhe/internal/protocol"
	"chuhe/mcts"
)

func TestEveryLimitEndsASearch(t *testing.T) {
	g := connect(t)
	for _, threads := range []string{"1", "3"} {
		g.send("setoption name Threads value " + threads)
		for limit, nodes := range map[string]int64{"nodes 1": 1, "nodes 0": 1, "nodes 700": 700, "depth 6": 64, "depth 9 nodes 100": 100} {
			lines := g.ask("go " + limit)
			g.wantLegal(lines, "startpos")
			if got := lines.search().Nodes; got != nodes {
				t.Errorf("go %s on %s threads ran %d simulations, want %d", limit, threads, got, nodes)
			}
		}
		for _, limit := range []string{"movetime 5", "movetime 0", "wtime 200 btime 3600000", "wtime -7 btime 0", "wtime 40 winc 5 movestogo 1"} {
			g.wantLegal(g.ask("go "+limit), "startpos")
		}
	}
}

func TestMateScores(t *testing.T) {
	g := connect(t)
	g.wantText(g.ask("position "+mateInOne, "go mate 1 searchmoves a1d1 a1a2"), "score mate 1 ", "bestmove a1d1")
	g.wantText(g.ask("position "+matedInOne, "go nodes 20000"), "score mate -", "bestmove d9d8")
	g.wantText(g.ask("position "+mated, "go movetime 3600000"), "score mate 0", "bestmove (none)")
	for plies, moves := range map[int]int{1: 1, 3: 2, 4: 2, -1: -1, -2: -1, -4: -2} {
		if got := movesToMate(plies); got != moves {
			t.Errorf("%d plies are %d moves, want %d", plies, got, moves)
		}
	}
}

func TestAnAnswerIsHeldUntilItIsAskedFor(t *testing.T) {
	g := connect(t)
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
}

func TestCommandsDuringASearchAreForTheNext(t *testing.T) {
	g := connect(t)
	g.send("go infinite", "position startpos moves h2e2", "setoption name Hash value 1", "setoption name Threads value 2", "go nodes 100")
	g.wantLegal(g.ask(), "startpos")
	g.wantLegal(g.ask(), "startpos moves h2e2")
}

func TestRootMovesCanBeRestricted(t *testing.T) {
	g := connect(t)
	g.send("setoption name MultiPV value 50")
	lines := g.ask("go searchmoves a0a1 a0a9 i0i1 nodes 64")
	g.wantText(lines, "searchmoves: a0a9 is illegal", " pv a0a1", " pv i0i1")
	if lines.count(" pv ") != 2 {
		t.Errorf("other moves were searched:\n%v", lines)
	}
	g.wantText(g.ask("banmoves a0a1", "go nodes 200 searchmoves a0a1 i0i1"), "bestmove i0i1")
	g.wantText(g.ask("position startpos", "go nodes 200 searchmoves a0a1"), "bestmove a0a1")
	g.wantText(g.ask("go nodes 200"), " multipv 3 ")
}

func TestMultiPVWithWDL(t *testing.T) {
	g := connect(t)
	lines := g.ask("setoption name MultiPV value 3", "setoption name UCI_ShowWDL value true", "go nodes 1000")
	g.wantLegal(lines, "startpos")
	firstMoves := map[string]int{}
	for i, line := range lines[len(lines)-4:][:3] {
		var depth, length, rank, score, win, draw, loss int
		_, err := fmt.Sscanf(line, "info depth %d seldepth %d multipv %d score cp %d wdl %d %d %d", &depth, &length, &rank, &score, &win, &draw, &loss)
		if err != nil || rank != i+1 || win+draw+loss != 1000 {
			t.Fatalf("%q: %v", line, err)
		}
		_, pv, _ := strings.Cut(line, " pv ")
		firstMoves[pv[:4]] = rank
	}
	if len(firstMoves) != 3 || firstMoves[lines.search().Move] != 1 {
		t.Errorf("got:\n%v", lines)
	}
	if line := (mcts.Line{Value: 0.5, Draw: 0.3}); thousandths(line) != [3]int{600, 300, 100} || score(line) != 191 {
		t.Errorf("got %v and %d", thousandths(line), score(line))
	}
}

func TestHashCapsTheTree(t *testing.T) {
	liveBytes := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	g := connect(t)
	g.sync("setoption name Hash value 1", "setoption name Threads value 2")
	before := liveBytes()
	const simulations = 6 << 20 / mcts.BytesPerSimulation
	lines := g.ask(fmt.Sprint("go nodes ", simulations))
	if grown := liveBytes() - before; grown > 1<<20 || lines.search().Nodes != simulations {
		t.Errorf("the heap grew by %d bytes in:\n%v", grown, lines)
	}
}

func TestTheTreeIsKeptWithinAGame(t *testing.T) {
	const afterCapture = "fen rnbakabCr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C7/9/RNBAKABNR b - - "
	from := readPosition(rules, "startpos")
	for next, plies := range map[string]int{
		"startpos": 0, "startpos moves h2e2 h9g7": 2, afterCapture + "0 1": 1, afterCapture + "0 1 moves i9h9": 2,
		afterCapture + "7 1": -1, mateInOne: -1,
	} {
		if moves, ok := from.movesTo(readPosition(rules, next)); ok != (plies >= 0) || ok && len(moves) != plies {
			t.Errorf("to %s: got %v and %v, want %d plies", next, moves, ok, plies)
		}
	}

	g := connect(t)
	g.ask("setoption name MultiPV value 2", "go nodes 300")
	if kept, cleared := g.ask("go nodes 1"), g.ask("ucinewgame", "go nodes 1"); kept.count(" pv ") != 2 || cleared.count(" pv ") != 1 {
		t.Errorf("with the tree kept:\n%v\nand cleared:\n%v", kept, cleared)
	}
	position := "startpos moves"
	for range 12 {
		lines := g.ask("position "+position, "go nodes 100")
		g.wantLegal(lines, position)
		position += " " + lines.search().Move
	}
}

func TestSkillLimitsPlayButNotAnalysis(t *testing.T) {
	g := connect(t)
	g.send("setoption name Skill Level value 6")
	played := map[string]bool{}
	for range 20 {
		s := g.ask("go nodes 100000").search()
		if played[s.Move] = true; s.Nodes != 32 {
			t.Fatalf("level 6 ran %d simulations", s.Nodes)
		}
	}
	if len(played) < 2 {
		t.Errorf("it always played %v", played)
	}
	g.send("go infinite")
	g.wantText(g.until("info depth 8"), " nodes 256 ")
}

func TestLowerSkillChoosesMoreEvenly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	slips := func(level int, lines ...mcts.Line) (n int) {
		for range 1000 {
			drawn := append([]mcts.Line(nil), lines...)
			if chooseBySkill(drawn, level, random); drawn[0].Visits != lines[0].Visits {
				n++
			}
		}
		return n
	}
	best, second := mcts.Line{Visits: 90}, mcts.Line{Visits: 10}
	if low, high := slips(0, best, second), slips(18, best, second); low < 200 || low > 300 || high > 5 {
		t.Errorf("level 0 slipped %d times in 1000, and level 18 %d", low, high)
	}
	if slips(0, mcts.Line{Visits: 1, Mate: 3}, second)+slips(0, best, mcts.Line{Visits: 80, Mate: -2}) > 0 {
		t.Error("a mate that was seen was missed or walked into")
	}
}

func TestABudgetNeverSpendsTheClock(t *testing.T) {
	const overhead = 30 * time.Millisecond
	for _, left := range []time.Duration{2 * overhead, time.Second, time.Hour} {
		for _, increment := range []time.Duration{0, time.Minute} {
			for _, movesToGo := range []int{0, 1, 40} {
				own := protocol.Clock{Left: left, Increment: increment, MovesToGo: movesToGo}
				b := newBudget(protocol.Limits{Own: own}, settings{overheadMS: 30, ponder: true})
				if b.usual < (left-overhead)/50 || b.usual > b.most || b.most >= left-overhead {
					t.Errorf("%+v gives %+v", own, b)
				}
			}
		}
	}
	if b := newBudget(protocol.Limits{Own: protocol.Clock{Left: time.Hour}, MoveTime: time.Second}, settings{}); b.most != time.Second {
		t.Errorf("a move time of a second gives %+v", b)
	}
}

func TestTimeGoesToUnclearMoves(t *testing.T) {
	b, best := budget{usual: 2 * time.Second, most: 5 * time.Second}, mcts.Line{Visits: 2000, Value: 0.1}
	far, near, rising := mcts.Line{Visits: 100}, mcts.Line{Visits: 1500}, mcts.Line{Visits: 1500, Value: 0.2}
	for _, c := range []struct {
		second  mcts.Line
		thought time.Duration
		want    bool
	}{{far, time.Second, true}, {near, time.Second, false}, {near, b.usual, true}, {rising, b.usual, false}, {rising, b.most, true}} {
		if got := b.decided(best, c.second, c.thought, 1000); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
