package alphabeta

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/game/xiangqi"
	"chuhe/internal/numeric/tunable"
	"chuhe/internal/play/matefinder"
	"chuhe/internal/store/builtin"
	"chuhe/nn"
)

func never() bool { return false }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	xiangqiGame = must(all.Find("xiangqi", game.Rules{}))
	network     = must(builtin.Load("xiangqi"))
)

func newSearcher(tb testing.TB, threads, bytes int) *Searcher {
	tb.Helper()
	var evaluators []*nn.Evaluator
	for range threads {
		evaluators = append(evaluators, must(nn.NewEvaluator(network, xiangqiGame)))
	}
	return New(tunable.Defaults[Params](), evaluators, bytes)
}

// position plays moves from a FEN, or from the start if that is empty.
func position(tb testing.TB, fen string, moves ...string) game.State {
	tb.Helper()
	s := xiangqiGame.Start()
	if fen != "" {
		s = must(xiangqiGame.Parse(fen))
	}
	for _, text := range moves {
		s.Play(must(s.ParseMove(text)))
	}
	return s
}

// eachPosition visits positions of seeded random games.
func eachPosition(n int, visit func(*xiangqi.Position)) {
	random, s := rand.New(rand.NewPCG(2, 3)), xiangqiGame.Start()
	for n > 0 {
		moves := s.AppendMoves(nil)
		if s.Play(moves[random.IntN(len(moves))]); game.Judge(s).Over() {
			s = xiangqiGame.Start()
		} else if random.IntN(12) == 0 {
			visit(s.(*xiangqi.Position))
			n--
		}
	}
}

// minimax is the search's plain twin. Like it, it sees no stalemate at a leaf.
func minimax(e *nn.Evaluator, p *xiangqi.Position, depth, ply int) int {
	moves, best := p.AppendMoves(nil), -mate+ply
	if depth == 0 && (len(moves) > 0 || !p.InCheck()) {
		return evaluationOf(e.Odds(p)).score
	}
	for _, m := range moves {
		p.Play(m)
		best = max(best, -minimax(e, p, depth-1, ply+1))
		p.Undo()
	}
	return best
}

func TestWithoutPruningEveryLineHasItsMinimaxScore(t *testing.T) {
	const depth, lines, off = 3, 3, 1 << 20
	e := must(nn.NewEvaluator(network, xiangqiGame))
	s := New(Params{
		Aspiration: 10, PolicyWeight: 256, HistoryWeight: 256, HistoryBonus: 100, SingularDepth: off,
		ReverseFutility: off, NullMargin: off, SurpriseLimit: off, Futility: off, HarmlessCheck: -off,
	}, []*nn.Evaluator{e}, 1<<20)
	eachPosition(12, func(p *xiangqi.Position) {
		var want, got []int
		for _, m := range p.AppendMoves(nil) {
			p.Play(m)
			want = append(want, -minimax(e, p, depth-1, 1))
			p.Undo()
		}
		slices.Sort(want)
		slices.Reverse(want)
		s.Forget()
		for i := range s.Search(p, Request{Depth: depth, Lines: lines, Expired: never}).Lines {
			got = append(got, s.threads[0].roots[i].score)
		}
		if want = want[:min(lines, len(want))]; !slices.Equal(got, want) {
			t.Errorf("%s: got the scores %v, want %v", p.FEN(), got, want)
		}
	})
}

func TestNeitherEarlierGamesNorThePolicyCacheChangeAResult(t *testing.T) {
	used := newSearcher(t, 1, 1<<16)
	used.policies.lines = used.policies.lines[:1]
	used.table.age = 1<<16 - 5 // it wraps around on the way
	eachPosition(8, func(p *xiangqi.Position) {
		request := Request{Nodes: 8000, Expired: never}
		used.Forget()
		if got, want := used.Search(p, request), newSearcher(t, 1, 1<<16).Search(p, request); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want a new searcher's %+v", p.FEN(), got, want)
		}
	})
}

func TestAScoreThatReliesOnThePathIsNotKept(t *testing.T) {
	const ahead = "3akab2/9/4b4/9/9/9/r8/9/4A4/3AK4 b"
	// The rook's step back to a3 would let Red repeat the position a third time.
	repeated := position(t, ahead, "a3b3", "e0f0", "b3a3", "f0e0", "a3b3", "e0f0")
	s := newSearcher(t, 1, 1<<20)
	back := must(repeated.ParseMove("b3a3"))
	for name, c := range map[string]struct {
		root game.State
		only game.Move
	}{"repetition": {repeated, back}, "no-capture limit": {position(t, ahead+" - - 117 90"), must(position(t, ahead).ParseMove("a3b3"))}} {
		s.Forget()
		line := s.Search(c.root, Request{Depth: 6, Only: []game.Move{c.only}, Expired: never}).Lines[0]
		c.root.Play(c.only)
		if _, e, found := s.table.probe(c.root.Key()); line.Value != 0 || line.Draw != 1 || !found || e.bound() != noBound {
			t.Errorf("%s: got %+v and a bound of %d, want a draw that the table does not hold", name, line, e.bound())
		}
	}
}

func TestPerpetualCheckIsNoWayOut(t *testing.T) {
	// Red has nothing but checks, and has begun to repeat them.
	s := position(t, "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w", "i8i9", "e9e8", "i9i8", "e8e9", "i8i9", "e9e8", "i9i8")
	line := newSearcher(t, 1, 1<<20).Search(s, Request{Depth: 4, Expired: never}).Lines[0]
	if s.MoveText(line.Moves[0]) != "e8e9" || line.Value != 1 || line.Mate != 0 {
		t.Errorf("got %+v, want e8e9, which wins by rule and is no mate", line)
	}
}

func TestThreadsShareTheNodesAndStopTogether(t *testing.T) {
	const threads, nodes = 4, 20_000
	s := newSearcher(t, threads, 1<<16)
	eachPosition(4, func(p *xiangqi.Position) {
		r := s.Search(p, Request{Nodes: nodes, Lines: 2, Expired: never, Report: func(Result) {}})
		if r.Nodes > nodes+threads*leastNodes || !p.Legal(r.Lines[0].Moves[0]) {
			t.Errorf("%s: got %+v, want a legal move in about %d nodes", p.FEN(), r, nodes)
		}
	})
}

func TestThereIsAMoveEvenWithNoTime(t *testing.T) {
	s := position(t, "4k4/R8/8R/9/9/9/9/9/9/3K5 w")
	r := newSearcher(t, 1, 1<<16).Search(s, Request{Expired: func() bool { return true }})
	if r.Depth != 1 || r.Lines[0].Mate != 1 {
		t.Errorf("got %+v, want one iteration and its mate", r)
	}
}

func TestFindsAMateByChecksThatThePolicyHides(t *testing.T) {
	s := position(t, "5n3/3ka4/3a5/9/5CC1c/9/9/3A5/5p3/4KA3 w")
	if line := newSearcher(t, 1, 1<<20).Search(s, Request{Nodes: 30_000, Expired: never}).Lines[0]; line.Mate != 5 {
		t.Errorf("got %+v, want a mate in 5 plies", line)
	}
}

func TestFindsAMateWithQuietMovesWhenFarAhead(t *testing.T) {
	s := position(t, "3ak4/4a4/9/2N3R2/9/9/9/1C7/4A4/3K5 w")
	f := matefinder.Finder{State: s.(game.CheckingState), Left: 1 << 30, Stop: never}
	want := len(f.Find(7, 7))
	if line := newSearcher(t, 1, 1<<20).Search(s, Request{Nodes: 10_000, Expired: never}).Lines[0]; want == 0 || line.Mate != want {
		t.Errorf("got %+v, want a mate in %d plies", line, want)
	}
}

func TestALineIsWholeWhereverTheSearchStops(t *testing.T) {
	s, state := newSearcher(t, 1, 4<<20), position(t, "")
	for ply := range 60 {
		r := s.Search(state, Request{Nodes: 3000 + 37*ply, Expired: never})
		line, end := r.Lines[0].Moves, state.Clone()
		for _, m := range line {
			end.Play(m)
		}
		if len(line) < min(r.Depth/2, 4) && !end.Judge(len(line)).Over() {
			t.Errorf("%s: got %d moves at depth %d", state.FEN(), len(line), r.Depth)
		}
		if state.Play(line[0]); game.Judge(state).Over() {
			state = position(t, "")
		}
	}
}

func TestFindsAMateInSevenBehindASacrifice(t *testing.T) {
	s := position(t, "n2ak2r1/3PaP2c/9/2p1p1R1C/2b3b2/2B2n3/9/4pA3/5p3/3K1AB2 w")
	line := newSearcher(t, 1, 16<<20).Search(s, Request{Nodes: 300_000, Mate: 7, Expired: never}).Lines[0]
	if line.Mate != 13 || s.MoveText(line.Moves[0]) != "i6e6" {
		t.Errorf("got %+v, want i6e6 and a mate in 13 plies", line)
	}
}
