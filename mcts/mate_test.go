package mcts

import (
	"math/rand/v2"
	"slices"
	"testing"

	"chuhe/game"
	"chuhe/internal/play/matefinder"
)

// matesWithin is the reference for a matefinder.Finder that may make any move.
func matesWithin(s game.State, plies, lookahead int) bool {
	attacker := s.Mover()
	after := func(m game.Move, holds func() bool) bool {
		s.Play(m)
		defer s.Undo()
		return holds()
	}
	escapes := func(m game.Move) bool {
		return after(m, func() bool { return s.Judge(lookahead+2).Over() || !matesWithin(s, plies-2, lookahead+2) })
	}
	return slices.ContainsFunc(s.AppendMoves(nil), func(m game.Move) bool {
		return after(m, func() bool {
			if v := s.Judge(lookahead + 1); v.Over() {
				return v.Result == game.WinFor(attacker) && !v.PathDependent
			}
			return plies > 1 && !slices.ContainsFunc(s.AppendMoves(nil), escapes)
		})
	})
}

func TestMateFinderAgreesWithAPlainSearch(t *testing.T) {
	random, mates := rand.New(rand.NewPCG(4, 4)), 0
	for range 60 {
		s := position(t, "3ak4/4a4/9/2N3R2/9/9/2r3n2/1C7/4A4/3K5 w", "")
		for ply := 0; ply < 8 && !game.Judge(s).Over(); ply++ {
			f := &matefinder.Finder{State: s.(game.CheckingState), Left: 1 << 30, Stop: never}
			line := f.Find(3, 2)
			if want := matesWithin(s, 3, 0); (line != nil) != want || (len(line) == 1) != matesWithin(s, 1, 0) {
				t.Fatalf("%s: got the line %v; want a mate: %t, and the shortest", s.FEN(), line, want)
			}
			if line != nil {
				mates++
				checkMatingLine(t, s, line)
			}
			moves := s.AppendMoves(nil)
			s.Play(moves[random.IntN(len(moves))])
		}
	}
	if mates < 10 {
		t.Errorf("only %d positions had a mate, want at least 10", mates)
	}
}

func checkMatingLine(t *testing.T, from game.State, line []game.Move) {
	t.Helper()
	s := from.Clone()
	for _, m := range line {
		s.Play(move(t, s, s.MoveText(m)))
	}
	if game.Judge(s).Result != game.WinFor(from.Mover()) {
		t.Errorf("%s: %v does not mate", from.FEN(), line)
	}
}

// timid hides every check, as a policy does that has never seen a sacrifice pay.
type timid struct{ blind }

func (timid) Policy(s game.State, moves []game.Move, logits []float32) {
	checks := slices.Clone(moves)
	checks = checks[:s.(game.CheckingState).ChecksFirst(checks)]
	for i, m := range moves {
		if logits[i] = 0; slices.Contains(checks, m) {
			logits[i] = -40
		}
	}
}

// Two rooks check in turn from rank to rank.
const mateByChecks = "9/9/3k5/R8/1R7/9/9/9/9/4K4 w"

func TestFindsMatesThatThePolicyHides(t *testing.T) {
	s := position(t, mateByChecks, "")
	found := treeAt(s, 2000).Search(t.Context(), Limits{Simulations: 2000}, timid{})
	if found.Mate != len(found.Moves) || found.Mate == 0 {
		t.Fatalf("got %+v, want a mate with its whole line", found)
	}
	checkMatingLine(t, s, found.Moves)

	taught := treeAt(s, 2000).Improve(teaching, timid{}, rand.New(rand.NewPCG(1, 1)))
	if taught.Value != 1 || taught.Policy[slices.Index(taught.Moves, taught.Move)] != 1 {
		t.Errorf("self-play got %+v, want value 1 and all the policy on the move", taught)
	}
}

func TestPrefersTheQuickerMate(t *testing.T) {
	s := position(t, mateInTwo, "")
	found := treeAt(s, 50_000).Search(t.Context(), Limits{Simulations: 50_000}, noisy{})
	if found.Mate <= 0 || !matesWithin(s, found.Mate, 0) || found.Mate > 1 && matesWithin(s, found.Mate-2, 0) {
		t.Errorf("got %+v, want the shortest mate", found)
	}
}
