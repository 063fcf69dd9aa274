package matefinder

import (
	"math"
	"math/rand/v2"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/game/xiangqi"
)

// mateInTwo begins with a quiet move.
const mateInTwo = "4k4/9/R8/8R/9/9/9/9/9/3K5 w"

func never() bool { return false }

func parse(t *testing.T, fen string) *xiangqi.Position {
	t.Helper()
	g, err := all.Find("xiangqi", game.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := g.Parse(fen)
	if err != nil {
		t.Fatal(err)
	}
	return s.(*xiangqi.Position)
}

func find(f *ThreatFinder, p *xiangqi.Position, plies, order int) []game.Move {
	f.Left, f.Stop = math.MaxInt, never
	f.Reset(p)
	return f.Find(plies, order)
}

func TestThreatFinderAgreesWithThePlainOne(t *testing.T) {
	const plies = 5
	random, f, found := rand.New(rand.NewPCG(1, 2)), new(ThreatFinder), [3]int{}
	fens := []string{"3ak4/4a4/9/2N3R2/9/9/2r3n2/1C7/4A4/3K5 w", "3aka3/9/4b4/2N3P2/9/9/9/1C5R1/9/4K4 w", mateInTwo}
	for i := range 30 {
		p := parse(t, fens[i%len(fens)])
		for ply := 0; ply < 12 && !game.Judge(p).Over(); ply++ {
			plain := Finder{State: p, Left: math.MaxInt, Stop: never}
			for order := range found {
				got := len(find(f, p, plies, order))
				if got > 0 {
					found[order]++
				}
				if order == 0 && got != len(plain.Find(plies, 0)) || got > 0 && plain.Find(got, plies) == nil {
					t.Fatalf("%s: order %d gives a mate in %d plies, and the plain finder differs", p.FEN(), order, got)
				}
			}
			moves := p.AppendMoves(nil)
			p.Play(moves[random.IntN(len(moves))])
		}
	}
	if found[0] < 10 || found[1] <= found[0] || found[2] < found[1] {
		t.Errorf("the orders found %v mates, want 10 or more, and more with threats", found)
	}
}

// hiddenMate begins with a sacrifice, and has quiet moves.
const hiddenMate = "n2ak2r1/3PaP2c/9/2p1p1R1C/2b3b2/2B2n3/9/4pA3/5p3/3K1AB2 w"

func TestASearchThatIsTakenUpAgainFindsTheMate(t *testing.T) {
	p, f := parse(t, hiddenMate), &ThreatFinder{Stop: never}
	f.Reset(p)
	var line []game.Move
	for tries := 0; line == nil && tries < 50; tries++ {
		f.Left = 40_000
		line = f.Find(MaxPlies, 1)
	}
	if len(line) != 13 || p.MoveText(line[0]) != "i6e6" {
		t.Fatalf("got %v, want 13 plies that begin with i6e6", line)
	}
	for _, m := range line {
		p.Play(m)
	}
	if v := game.Judge(p); v.Reason != "checkmate" {
		t.Errorf("the line ends in %s, which is no mate", p.FEN())
	}
}

func TestTheNoCaptureLimitIsAnEscape(t *testing.T) {
	f := new(ThreatFinder)
	for counters, want := range map[string]int{" - - 0 90": 3, " - - 118 90": 0} {
		if got := len(find(f, parse(t, mateInTwo+counters), 5, 2)); got != want {
			t.Errorf("with%s: got %d plies, want %d", counters, got, want)
		}
	}
}
