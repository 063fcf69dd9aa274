package jieqi

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/internal/testing/errtest"
)

func after(rules game.Rules, fen, plies string) (game.State, error) {
	g, _ := New(rules)
	s, err := g.Parse(cmp.Or(fen, StartFEN))
	for text := range strings.FieldsSeq(plies) {
		if err == nil {
			_, err = game.PlayPly(s, text, nil)
		}
	}
	return s, err
}

func TestVerdicts(t *testing.T) {
	twice := func(cycle string) string { return cycle + " " + cycle }
	const chase = "b4a4 a6b6 a4b4 b6a6"
	for _, c := range []struct {
		fen, plies string
		rules      game.Rules
		want       string
	}{
		{"3k5/R8/9/9/9/9/9/9/9/4K3X w R1", "i0i9R", game.Rules{}, "1-0 checkmate"},
		{"3k5/R8/9/9/9/9/9/9/9/4K3X w R1P1", "i0i9P", game.Rules{}, "1-0 stalemate"},
		{"3k5/R8/9/9/9/9/9/9/9/4K3X w R1 79", "i0i9R", game.Rules{}, "1-0 checkmate"},
		{"3k5/9/9/9/9/9/9/9/9/4K3X w R1 79", "i0i1R", game.Rules{}, "1/2-1/2 no-capture limit"},
		{"3k5/9/9/9/9/9/9/9/9/4K3X w R1 79", "i0i1R", game.Rules{NoCaptureLimit: 120}, "* "},
		{"3k5/9/9/9/9/9/9/9/9/4K4 w -", "e0e1 d9d8 e1e0 d8d9", game.Rules{}, "* "},
		{"3k5/9/9/9/9/9/9/9/9/4K4 w -", twice("e0e1 d9d8 e1e0 d8d9"), game.Rules{}, "1/2-1/2 repetition"},
		{"3k5/R8/9/9/9/9/9/9/9/4K4 w -", twice("a8a9 d9d8 a9a8 d8d9"), game.Rules{}, "0-1 perpetual check"},
		{"3k5/9/9/c8/9/1R7/9/9/9/4K4 w -", twice(chase), game.Rules{}, "0-1 perpetual chase"},
		{"3k5/9/9/c8/9/1R7/9/9/9/4K4 w -", twice(chase), game.Rules{Repetition: game.CheckOnly}, "1/2-1/2 repetition"},
		{"3k5/9/9/c7r/9/1R7/9/9/9/4K4 w -", twice(chase), game.Rules{}, "1/2-1/2 repetition"},
		{"3k5/9/9/r8/9/1R7/9/9/9/4K4 w -", twice(chase), game.Rules{}, "1/2-1/2 repetition"},
		{"3k5/9/9/c8/1P7/9/9/9/9/4K4 w -", twice("b5a5 a6b6 a5b5 b6a6"), game.Rules{}, "1/2-1/2 repetition"},
		// A rook is chased even where it is protected.
		{"3k5/9/9/r7r/9/9/PP7/1C7/9/4K4 w -", twice("b2a2 a6b6 a2b2 b6a6"), game.Rules{}, "0-1 perpetual chase"},
	} {
		s, err := after(c.rules, c.fen, c.plies)
		if err != nil {
			t.Fatal(err)
		}
		if v := game.Judge(s); v.Result.String()+" "+v.Reason != c.want {
			t.Errorf("%+v: got %+v, want %q", c, v, c.want)
		}
	}
}

func TestOnlyTheCapturerLearnsTheVictim(t *testing.T) {
	horseLost, _ := after(game.Rules{}, "", "b2b9Pn")
	rookLost, _ := after(game.Rules{}, "", "b2b9Pr")
	if !reflect.DeepEqual(game.View(horseLost, black), game.View(rookLost, black)) {
		t.Error("black's view tells which piece was lost")
	}
	var first, second encoder
	if horseLost.Key() != rookLost.Key() || !slices.Equal(first.Position(horseLost, 0), second.Position(rookLost, 0)) ||
		!slices.Equal(horseLost.AppendSnapshot(nil), rookLost.AppendSnapshot(nil)) {
		t.Error("black's inputs tell which piece was lost")
	}
	if slices.Equal(first.Position(game.View(horseLost, red), 0), second.Position(game.View(rookLost, red), 0)) {
		t.Error("red's inputs do not tell which piece was won")
	}
	// Black's next reveal is drawn from all 15 pieces in its own view, and from 14 in red's.
	for seat, want := range []float32{1.0 / 14, 2.0 / 15} {
		view := game.View(horseLost, game.Seat(seat)).(*Position)
		m, _ := view.ParseMove("a6a5")
		if view.Play(m); view.Odds(outcomeOf(black, horse)) != want {
			t.Errorf("seat %d gives a horse %v, not %v", seat, view.Odds(outcomeOf(black, horse)), want)
		}
	}
}

func TestAViewFollowsTheGameByWhatItSees(t *testing.T) {
	forRandomPositions(3, func(p *Position) {
		for seat := red; seat <= black; seat++ {
			replayed, _ := after(game.Rules{}, "", "")
			view := game.View(replayed, seat)
			for _, u := range p.history {
				seen := game.Seen(replayed, u.move, seat)
				if view.Mover() == game.Chance && !slices.Contains(view.AppendMoves(nil), seen) {
					t.Fatalf("%s: %x is impossible in the view", view.FEN(), seen)
				}
				view.Play(seen)
				replayed.Play(u.move)
			}
			if want := game.View(p, seat); view.FEN() != want.FEN() || view.Key() != want.Key() {
				t.Fatalf("got %s, want %s", view.FEN(), want.FEN())
			}
		}
	})
}

func TestPoolsInAnyOrderAndJieqiBoxsField(t *testing.T) {
	s, err := after(game.Rules{}, "3k1x3/9/9/9/9/9/9/9/9/3XK4 b r1P1 Cc 3 9", "")
	if want := " b R0A0C0P1N0B0r1a0c1p0n0b0 3 9"; err != nil || !strings.HasSuffix(game.View(s, black).FEN(), want) {
		t.Errorf("got %v, %v; want a view that ends in %q", s, err, want)
	}
}

func TestBadTextIsExplained(t *testing.T) {
	for _, c := range [][3]string{
		{"3k5/9/9/9/9/9/9/9/9/XX2K4 w R1", "", "1 red pieces for 2 covered"},
		{"3k5/9/9/9/9/9/9/9/9/XR2K4 w R2", "", "3 of the red rook"},
		{"3k5/9/9/9/9/9/9/9/X8/4K4 w R1", "", "a1 is not a square on which a covered red piece starts"},
		{"3k5/9/9/9/9/9/9/9/9/x3K4 w r1", "", "a0 is not a square"},
		{"9/9/9/9/9/9/9/9/9/4K4 w -", "", "no black king"},
		{"4k4/9/9/9/9/9/9/9/9/4K4 w -", "", "in check but not to move"},
		{"3k5/9/9/9/9/9/9/9/9/4K4 w K1", "", "where a piece's letter should be"},
		{"", "a3a4", "from a3 needs its letter"},
		{"", "a3a4r", "one of RCNBAP"},
		{"", "a3a4Rn", "nothing is revealed"},
		{"", "d0c1A", "cannot reach"},
		{"", "a3a4R a6a5p c3c4R c6c5p e3e4R", "the pool has no red rook"},
	} {
		_, err := after(game.Rules{}, c[0], c[1])
		errtest.Want(t, err, c[2])
	}
}
