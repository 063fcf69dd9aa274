package mcts

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

const mateInTwo = "4k4/9/9/9/9/9/9/9/R8/3K4R w"

func TestProvesMate(t *testing.T) {
	s := position(t, mateInTwo, "")
	tree := treeAt(s, 50_000)
	found := tree.Search(t.Context(), Limits{Simulations: 50_000}, blind{})
	if found.Mate <= 0 || found.Value != 1 || found.Simulations == 50_000 {
		t.Fatalf("got %+v, want a mate proven within the budget", found)
	}
	// Following the proof, with the tree reused, the mate comes no later than promised.
	for plies := found.Mate; !game.Judge(s).Over(); plies-- {
		next := tree.Search(t.Context(), Limits{Simulations: 100}, blind{})
		if winning := s.Mover() == xiangqi.Red; plies == 0 || (next.Mate > 0) != winning || next.Mate == 0 {
			t.Fatalf("%s: got %+v with %d plies left, want the mate to go on", s.FEN(), next, plies)
		}
		s.Play(next.Move)
		tree.Advance(next.Move)
	}
	if v := game.Judge(s); v.Result != game.FirstWins {
		t.Errorf("got %+v, want a win for Red", v)
	}
}

func TestPerpetualCheckLosesAtTheThirdOccurrence(t *testing.T) {
	const fen, cycle = "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w", "i8i9 e9e8 i9i8 e8e9"
	for history, want := range map[string]status{"": 0, cycle: won | pathOnly} {
		s := position(t, fen, history)
		tree := treeAt(s, 300_000)
		tree.Search(t.Context(), Limits{Simulations: 200_000, Only: []game.Move{move(t, s, "i8i9")}}, blind{})
		n := tree.rootNode()
		for text := range strings.FieldsSeq(cycle) {
			m := move(t, s, text)
			at := slices.IndexFunc(tree.children(n), func(i uint32) bool { return tree.store.nodes[i].edge.move() == m })
			if at < 0 {
				t.Fatalf("the search never tried %s", text)
			}
			if n.load().proof() != 0 {
				t.Errorf("the position before %s counts as proven", text)
			}
			n = &tree.store.nodes[tree.children(n)[at]]
			s.Play(m)
		}
		if got := n.load() & (outcome | pathOnly); got != want {
			t.Errorf("after %q, Black's move that completes the cycle has the status %#x, want %#x", history, got, want)
		}
	}
}

func TestAvoidsTheThirdRepetitionThatLoses(t *testing.T) {
	// Red is to move, and b2a2 would complete a perpetual chase.
	s := position(t, "3k5/9/c8/9/9/9/9/R8/9/4K4 b", "a7b7 a2b2 b7a7 b2a2 a7b7 a2b2 b7a7")
	chase := move(t, s, "b2a2")
	tree := treeAt(s, 5000)
	if found := tree.Search(t.Context(), Limits{Simulations: 3000}, blind{}); found.Move == chase {
		t.Errorf("played %s, want any other move", s.MoveText(chase))
	}
	if found := tree.Search(t.Context(), Limits{Simulations: 10, Only: []game.Move{chase}}, blind{}); found.Value != -1 || found.Mate != 0 {
		t.Errorf("the chase got %+v, want value -1 and no mate", found)
	}
}

func TestMovesWheneverItCan(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, s := range []game.State{
		position(t, xiangqi.StartFEN, strings.Repeat("b0c2 b9c7 c2b0 c7b9 ", 3)),
		position(t, "3k5/9/9/9/9/9/9/9/9/4K4 w", ""),
		position(t, "3k5/9/9/9/9/9/P8/9/9/4K4 w - - 200 300", ""),
	} {
		for _, ctx := range []context.Context{t.Context(), cancelled} {
			if found := treeAt(s, 100).Search(ctx, Limits{Simulations: 100}, blind{}); !slices.Contains(s.AppendMoves(nil), found.Move) {
				t.Errorf("%s: got %+v, want a legal move", s.FEN(), found)
			}
		}
	}
	mated := position(t, "4k3R/R8/9/9/9/9/9/9/9/3K5 b", "")
	if found := treeAt(mated, 100).Search(t.Context(), Limits{}, blind{}); len(found.Moves) != 0 {
		t.Errorf("got %+v, want no move", found)
	}
}

func TestReusesTheTree(t *testing.T) {
	tree := treeAt(position(t, xiangqi.StartFEN, ""), 5000)
	first := tree.Search(t.Context(), Limits{Simulations: 2000}, noisy{})
	tree.Advance(first.Move)
	second := tree.Search(t.Context(), Limits{Simulations: 500}, noisy{})
	if visits := int(tree.rootNode().visits); second.Simulations != 500 || visits != first.Visits+500 {
		t.Errorf("%d new simulations and %d kept made %d visits, want 500 new and the sum", second.Simulations, first.Visits, visits)
	}
}

// counting notes how often each position is valued.
type counting struct {
	noisy
	calls map[uint64]int
}

func (c counting) Value(s game.State) (value, draw float32) {
	c.calls[s.Key()]++
	return c.noisy.Value(s)
}

func TestTranspositionsReuseValues(t *testing.T) {
	const simulations = 5000
	tree, evaluator := treeAt(position(t, "3k5/9/9/p8/9/9/8P/9/9/5K3 w", ""), 4*simulations), counting{calls: map[uint64]int{}}
	tree.Search(t.Context(), Limits{Simulations: simulations}, evaluator)
	calls := 0
	for _, n := range evaluator.calls {
		calls += n
	}
	if calls > simulations/2 {
		t.Errorf("%d positions were valued %d times, want at most %d", len(evaluator.calls), calls, simulations/2)
	}
}

// checkCounts walks a quiet tree: no node has fewer visits than its children, or a value out of range.
func checkCounts(t *testing.T, tree *Tree, n *node) {
	t.Helper()
	var below int32
	for _, index := range tree.children(n) {
		below += tree.store.nodes[index].visits
		checkCounts(t, tree, &tree.store.nodes[index])
	}
	if below > n.visits || n.load()&busy != 0 || math.Abs(float64(n.value())) > 1.001 {
		t.Fatalf("node %+v has children with %d visits; want no more than its own, no lock and a value within ±1", *n, below)
	}
}

func TestSearchesOnInAFullTree(t *testing.T) {
	for threads := 1; threads <= 4; threads += 3 {
		s := position(t, xiangqi.StartFEN, "")
		tree := treeAt(s, minNodes)
		found := tree.Search(t.Context(), Limits{Simulations: 30_000}, slices.Repeat([]Evaluator{noisy{}}, threads)...)
		if found.Simulations != 30_000 || tree.rootNode().visits != 30_001 || len(tree.store.nodes) != minNodes {
			t.Errorf("%d threads: %d simulations and %d visits, want 30000 and 30001", threads, found.Simulations, tree.rootNode().visits)
		}
		checkCounts(t, tree, tree.rootNode())
		for _, m := range found.Moves {
			s.Play(move(t, s, s.MoveText(m)))
		}
	}
}

func TestThreadsProveMateTogether(t *testing.T) {
	tree := treeAt(position(t, mateInTwo, ""), 100_000)
	if found := tree.Search(t.Context(), Limits{Simulations: 100_000}, blind{}, blind{}, blind{}); found.Mate <= 0 {
		t.Errorf("got %+v, want a mate", found)
	}
}

func TestChance(t *testing.T) {
	win, loss, draw := ends(game.FirstWins), ends(game.SecondWins), ends(game.Draw)
	gamble := func(p float32) *turn { return rolls([]float32{p, 1 - p}, win, loss) }
	for name, c := range map[string]struct {
		root  *turn
		move  game.Move
		value float32
		mate  int
	}{
		"takes the better odds":       {picks(game.First, gamble(0.3), gamble(0.7), draw), 1, 0.4, 0},
		"prefers a draw to bad odds":  {picks(game.First, gamble(0.4), draw), 1, 0, 0},
		"one bad outcome is no proof": {picks(game.First, loss, gamble(0.95)), 1, 0.9, 0},
		"all outcomes win":            {picks(game.First, gamble(0.9), rolls([]float32{0.5, 0.5}, win, picks(game.First, loss, win))), 1, 1, 2},
		"a seat moves twice":          {picks(game.Second, picks(game.First, win, loss), picks(game.Second, win, loss)), 1, 1, 2},
	} {
		found := treeAt(toy(c.root), 2000).Search(t.Context(), Limits{Simulations: 2000}, blind{})
		if found.Move != c.move || math.Abs(float64(found.Value-c.value)) > 0.02 || found.Mate != c.mate {
			t.Errorf("%s: got %+v, want move %d, value %v and mate %d", name, found, c.move, c.value, c.mate)
		}
	}
}

var teaching = Gumbel{Simulations: 32, Candidates: 8, Noise: 1, Softening: 1.5, ValueScale: 0.4}

func TestImproveFavoursTheBetterMove(t *testing.T) {
	gamble := func(p float32) *turn { return rolls([]float32{p, 1 - p}, ends(game.FirstWins), ends(game.SecondWins)) }
	random := rand.New(rand.NewPCG(1, 1))
	found := treeAt(toy(picks(game.First, gamble(0.1), gamble(0.9), gamble(0.2), gamble(0.1))), 100).Improve(teaching, blind{}, random)
	if found.Move != 1 || found.Policy[slices.Index(found.Moves, 1)] < 0.99 || found.Value < 0.5 || found.Simulations != 32 {
		t.Errorf("got %+v, want move 1 with nearly all the policy, a value over 0.5 and 32 simulations", found)
	}
}

// With equal values, the move is drawn from the softened policy, and that is the target too.
func TestImproveSamplesThePolicy(t *testing.T) {
	level := picks(game.First)
	level.next = []*turn{level, level, level}
	want := []float64{1. / 7, 2. / 7, 4. / 7}
	random, picked := rand.New(rand.NewPCG(2, 2)), make([]float64, 3)
	tree := treeAt(toy(level), 100)
	const draws = 4000
	for range draws {
		tree.Reset(toy(level))
		found := tree.Improve(teaching, doubling{}, random)
		picked[found.Move] += 1. / draws
		for i, m := range found.Moves {
			if math.Abs(float64(found.Policy[i])-want[m]) > 0.002 {
				t.Fatalf("got %+v, want the policy 1/7, 2/7, 4/7", found)
			}
		}
	}
	for i := range want {
		if math.Abs(picked[i]-want[i]) > 0.03 {
			t.Errorf("picked %v, want %v", picked, want)
		}
	}
}

// doubling makes each move twice as likely as the one before, once softened.
type doubling struct{ blind }

func (doubling) Policy(_ game.State, _ []game.Move, logits []float32) {
	for i := range logits {
		logits[i] = float32(i) * math.Ln2 * teaching.Softening
	}
}

func TestSimulationsDoNotAllocate(t *testing.T) {
	s := position(t, xiangqi.StartFEN, "")
	tree, random := treeAt(s, 5000), rand.New(rand.NewPCG(3, 3))
	if n := testing.AllocsPerRun(5, func() {
		tree.Reset(s)
		for range 20 {
			tree.Advance(tree.Improve(teaching, noisy{}, random).Move)
		}
	}); n > 0 {
		t.Errorf("self-play allocates %v times, want 0", n)
	}
	if n := testing.AllocsPerRun(5, func() {
		tree.Reset(s)
		tree.Search(t.Context(), Limits{Simulations: 4000}, noisy{})
	}); n > 20 {
		t.Errorf("a search of 4000 simulations allocates %v times, want at most 20", n)
	}
}

func TestEdgesKeepTheirPriors(t *testing.T) {
	for p := float32(1); p > 1e-15; p *= 0.83 {
		if e := newEdge(0xABCD, p); e.move() != 0xABCD || math.Abs(float64(e.prior()/p)-1) > 1e-3 || e <= newEdge(0xFFFF, p*0.99) {
			t.Fatalf("%v came back as %v", p, e.prior())
		}
	}
	if size := unsafe.Sizeof(node{}); size != nodeBytes {
		t.Errorf("a node has %d bytes, want %d", size, nodeBytes)
	}
}
