package replay

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"chuhe/data"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

func testGameType() game.Game {
	g, _ := xiangqi.New(game.Rules{})
	return g
}

func randomGames(n int) (games []*data.Game) {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	for range n {
		s, g := testGameType().Start(), new(data.Game)
		for !game.Judge(s).Over() {
			moves := s.AppendMoves(nil)
			m := moves[random.IntN(len(moves))]
			g.Plies = append(g.Plies, data.Ply{Move: m, Policy: data.Certain(m)})
			s.Play(m)
		}
		g.Result, games = game.Judge(s).Result, append(games, g)
	}
	return games
}

func closeTo(got []float32, want ...float32) bool {
	return slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.005 })
}

// examplesOf returns the examples of a game's positions, by their number of plies from the start.
func examplesOf(t *testing.T, targets Targets, g *data.Game) map[int]Example {
	t.Helper()
	window, plyOf := NewWindow(testGameType(), 100, targets), map[uint64]int{}
	if _, err := g.Replay(testGameType(), func(_ *data.Ply, s game.State, _ []game.Move) { plyOf[s.Key()] = len(plyOf) }); err != nil || window.Add(g) != nil {
		t.Fatal(err)
	}
	examples := map[int]Example{}
	for e := range window.NewSampler().Draw(100, 100, rand.New(rand.NewPCG(1, 1))) {
		examples[plyOf[e.State.Key()]] = Example{nil, slices.Clone(e.Moves), slices.Clone(e.Policy), e.Outcome}
	}
	return examples
}

const h2e2, h9g7, h0g2, b2e2 = 0x2724, 0x9776, 0x0726, 0x2124

func TestTargets(t *testing.T) {
	half := Targets{SearchWeight: 0.5}
	g := &data.Game{Result: game.FirstWins, Plies: []data.Ply{
		{Move: h2e2, Value: 0.2, Draw: 0.4, Policy: data.NewPolicy([]game.Move{b2e2, h2e2}, []float32{0.08, 0.5})},
		{Move: h9g7, Value: 0.6, Draw: 0, Policy: data.Certain(h9g7)},
		{Move: h0g2},
	}}
	examples := examplesOf(t, half, g)
	first, second := examples[0], examples[1]
	// Black's view of the result is (0, 0, 1), and its search said (0.8, 0, 0.2).
	if len(examples) != 2 || !closeTo(second.Outcome[:], 0.4, 0, 0.6) || !closeTo(first.Outcome[:], 0.5, 0.2, 0.3) {
		t.Errorf("got %+v, want two, with the outcomes 0.5, 0.2, 0.3 and 0.4, 0, 0.6", examples)
	}
	probability := func(m game.Move) float32 { return first.Policy[slices.Index(first.Moves, m)] }
	if got := []float32{probability(h2e2), probability(b2e2), probability(h0g2)}; !closeTo(got, 0.5, 0.08, 0.01) {
		t.Errorf("got %v, want 0.5, 0.08 and 0.01", got)
	}

	g.Plies[2] = data.Ply{Move: h0g2, Draw: 1, ValueOnly: true}
	if e := examplesOf(t, half, g)[2]; !closeTo(e.Outcome[:], 0.5, 0.5, 0) || slices.Max(e.Policy) != 0 {
		t.Errorf("a ply with only a value gives %+v, want the outcome 0.5, 0.5, 0 and no policy", e)
	}

	g.Source = data.Imported
	if e := examplesOf(t, half, g)[0]; !closeTo(e.Outcome[:], 1, 0, 0) {
		t.Errorf("an imported game's target is %v, want a plain win", e.Outcome)
	}
	g.Result = game.Ongoing
	if e := examplesOf(t, half, g)[1]; e.Outcome != [3]float32{} || slices.Max(e.Policy) != 1 {
		t.Errorf("a game without a result gave %+v, want no outcome and a certain move", e)
	}
}

func TestALargeSwingHoldsBackWhatFollowsIt(t *testing.T) {
	// Red's value goes from 0.1 to 0, and then swings to 0.8. Red wins.
	g := &data.Game{Result: game.FirstWins, Plies: []data.Ply{
		{Move: h2e2, Value: 0.1, ValueOnly: true}, {Move: h9g7, ValueOnly: true}, {Move: h0g2, Value: 0.8, ValueOnly: true},
	}}
	for limit, want := range map[float32][]float32{0: {0.275, -0.45, 0.9}, 1: {0.275, -0.45, 0.9}, 0.16: {0.095, -0.09, 0.9}} {
		got := make([]float32, len(want))
		for ply, e := range examplesOf(t, Targets{SearchWeight: 0.5, SwingLimit: limit}, g) {
			got[ply] = e.Outcome[0] - e.Outcome[2]
		}
		if !closeTo(got, want...) {
			t.Errorf("with a limit of %v the movers' targets are %v, want %v", limit, got, want)
		}
	}
}

func TestWindowKeepsAndDrawsTheNewest(t *testing.T) {
	const capacity = chunkEntries + 100
	window, age := NewWindow(testGameType(), capacity, Targets{}), map[uint64]int{}
	added := 0
	for _, g := range randomGames(150) {
		_, _ = g.Replay(testGameType(), func(ply *data.Ply, s game.State, _ []game.Move) {
			if ply.Policy.Len > 0 {
				added++
				age[s.Key()] = added
			}
		})
		if err := window.Add(g); err != nil {
			t.Fatal(err)
		}
	}
	if added < 2*capacity || window.Len() != capacity || len(window.chunks) > 3 {
		t.Fatalf("%d added, %d held in %d chunks, want a full window of %d in at most 3 chunks, filled twice over", added, window.Len(), len(window.chunks), capacity)
	}
	for _, newest := range []int{500, 10 * capacity} {
		oldest := added
		for e := range window.NewSampler().Draw(3000, newest, rand.New(rand.NewPCG(1, 1))) {
			oldest = min(oldest, age[e.State.Key()])
		}
		if span := min(newest, capacity); added-oldest >= span || added-oldest < span*9/10 {
			t.Errorf("drawing from the newest %d reached back %d, want just under %d", newest, added-oldest, span)
		}
	}
}

func FuzzStoredGamesGiveProbabilities(f *testing.F) {
	packed, _ := data.Pack(nil, randomGames(1))
	f.Add(packed)
	f.Fuzz(func(t *testing.T, packed []byte) {
		games, _ := data.Unpack(packed)
		window := NewWindow(testGameType(), 100, Targets{0.5, 0.1})
		for _, g := range games {
			if window.Add(g) == nil && window.Len() > 0 {
				for e := range window.NewSampler().Draw(10, 100, rand.New(rand.NewPCG(1, 1))) {
					if slices.Min(e.Policy) < 0 || slices.Max(e.Policy) > 1 {
						t.Fatalf("policy %v, want probabilities from 0 to 1", e.Policy)
					}
				}
			}
		}
	})
}
