package search

import (
	"strings"
	"testing"
	"time"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/play/protocol"
)

func TestScores(t *testing.T) {
	for plies, moves := range map[int]int{1: 1, 3: 2, 4: 2, -1: -1, -2: -1, -4: -2} {
		if got, want := (Line{Mate: plies}).Score(), protocol.ScoreOfMate(moves); got != want {
			t.Errorf("a mate in %d plies scores %d, want %d", plies, got, want)
		}
	}
	if line := (Line{Value: 0.5, Draw: 0.3}); line.Thousandths() != [3]int{600, 300, 100} || line.Score() != 191 {
		t.Errorf("%+v gives %v and %d, want [600 300 100] and 191", line, line.Thousandths(), line.Score())
	}
}

func TestIdentityFollowsTheSettings(t *testing.T) {
	changed := Defaults()
	g, _ := all.Find("xiangqi", game.Rules{})
	if err := changed.Set("first_play", "0.5"); err != nil {
		t.Fatal(err)
	}
	if got := changed.Identity(g); got == Defaults().Identity(g) || !strings.Contains(got, "first_play=0.5") || !strings.Contains(got, MCTSSignature) {
		t.Errorf("the identity is %q, want the changed setting and the signature in it", got)
	}
}

func TestAutoTakesTheStrongerSearch(t *testing.T) {
	for _, c := range []struct{ game, setting, want string }{
		{"xiangqi", "search=auto", AlphaBeta},
		{"xiangqi", "exploration=2", MCTS},
		{"xiangqi", "reduction=2", AlphaBeta},
		{"jieqi", "search=auto", MCTS},
	} {
		s := Defaults()
		g, err := all.Find(c.game, game.Rules{})
		name, value, _ := strings.Cut(c.setting, "=")
		if err != nil || s.Set(name, value) != nil {
			t.Fatalf("%+v was refused", c)
		}
		if got := s.For(g).Identity(g); !strings.HasPrefix(got, c.want+" ") {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestEachGameHasItsOwnSignature(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range all.Names() {
		g, _ := all.Find(name, game.Rules{})
		identity := Defaults().Identity(g)
		if seen[identity] || !strings.HasSuffix(identity, "signature="+MCTSSignatures[name]) {
			t.Errorf("%s has the identity %q, want a signature of its own", name, identity)
		}
		seen[identity] = true
	}
}

func TestABudgetNeverSpendsTheClock(t *testing.T) {
	const overhead = 30 * time.Millisecond
	for _, left := range []time.Duration{2 * overhead, time.Second, time.Hour} {
		for _, increment := range []time.Duration{0, time.Minute} {
			for _, movesToGo := range []int{0, 1, 40} {
				own := protocol.Clock{Left: left, Increment: increment, MovesToGo: movesToGo}
				b := newBudget(&Request{Limits: protocol.Limits{Own: own}, Overhead: overhead, Ponders: true})
				if b.usual < (left-overhead)/50 || b.usual > b.most || b.most >= left-overhead {
					t.Errorf("%+v gives %+v, want a fiftieth of the clock or more, and never all of it", own, b)
				}
			}
		}
	}
	if b := newBudget(&Request{Limits: protocol.Limits{Own: protocol.Clock{Left: time.Hour}, MoveTime: time.Second}}); b.most != time.Second {
		t.Errorf("a move time of a second gives %+v, want a second at most", b)
	}
}

func TestTimeGoesToUnclearMoves(t *testing.T) {
	b, best := budget{usual: 2 * time.Second, most: 5 * time.Second}, Line{Visits: 2000, Value: 0.1}
	far, near, rising := Line{Visits: 100}, Line{Visits: 1500}, Line{Visits: 1500, Value: 0.2}
	for _, c := range []struct {
		second  Line
		thought time.Duration
		want    bool
	}{{far, time.Second, true}, {near, time.Second, false}, {near, b.usual, true}, {rising, b.usual, false}, {rising, b.most, true}} {
		if got := b.visitsDecide(best, c.second, c.thought, 1000); got != c.want {
			t.Errorf("beside %+v after %v, decided is %v, want %v", c.second, c.thought, got, c.want)
		}
	}
}
