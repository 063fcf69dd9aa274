package search

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/builtin"
	"chuhe/internal/testing/nntest"
	"chuhe/nn"
)

// eachSearch runs a test with a function that searches a position afresh.
func eachSearch(t *testing.T, test func(t *testing.T, g game.Game, search func(s game.State, nodes int) Line)) {
	t.Helper()
	network, err := builtin.Load("xiangqi")
	if err != nil {
		t.Fatal(err)
	}
	eachSearchWith(t, network, test)
}

func eachSearchWith(t *testing.T, network *nn.Network, test func(t *testing.T, g game.Game, search func(s game.State, nodes int) Line)) {
	t.Helper()
	g, err := all.Find("xiangqi", game.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{MCTS, AlphaBeta} {
		t.Run(name, func(t *testing.T) {
			settings := Defaults()
			if err := settings.Set("search", name); err != nil {
				t.Fatal(err)
			}
			searcher, err := New(Config{Settings: settings, Game: g, Network: network, Bytes: 16 << 20})
			if err != nil {
				t.Fatal(err)
			}
			test(t, g, func(s game.State, nodes int) Line {
				searcher.Reset(s)
				return searcher.Search(t.Context(), Request{Limits: protocol.Limits{Nodes: nodes}}).Best
			})
		})
	}
}

func parse(t *testing.T, g game.Game, fen string) game.State {
	t.Helper()
	s, err := g.Parse(fen)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Black's rook may chase and check by turns, and so does not lose by repeating either.
func TestAnOffenderThatCanVaryHasNotLost(t *testing.T) {
	eachSearch(t, func(t *testing.T, g game.Game, search func(game.State, int) Line) {
		if score := search(parse(t, g, "3aka3/4n4/9/9/9/9/9/7C1/7r1/3AK4 w"), 60_000).Score(); score < -50 || score > 50 {
			t.Errorf("got a score of %d, want a draw's", score)
		}
	})
}

// The network is untrained, so that the search alone has to find it.
func TestFindsTheShorterMateBehindALongerOne(t *testing.T) {
	_, untrained := nntest.Small(t, "xiangqi")
	eachSearchWith(t, untrained, func(t *testing.T, g game.Game, search func(game.State, int) Line) {
		s := parse(t, g, "9/3k5/2Pa1a3/9/9/9/9/6C2/9/4K4 w")
		if line := search(s, 500_000); line.Mate != 5 || len(line.Moves) != 5 || s.MoveText(line.Moves[0]) != "c7c8" {
			t.Errorf("got %+v, want c7c8 and mate in 5 plies", line)
		}
	})
}

// forcesMate is a plain search: whether the attacker mates within so many plies, whoever is to move.
func forcesMate(s game.State, attacker game.Seat, plies int) bool {
	if v := game.Judge(s); v.Over() || plies == 0 {
		return v.Result == game.WinFor(attacker) && !v.PathDependent
	}
	attacks := s.Mover() == attacker
	return attacks == slices.ContainsFunc(s.AppendMoves(nil), func(m game.Move) bool {
		s.Play(m)
		defer s.Undo()
		return forcesMate(s, attacker, plies-1) == attacks
	})
}

func replayMate(s game.State, line Line) error {
	winner, plies := s.Mover(), line.Mate
	if plies < 0 {
		winner, plies = winner.Other(), -plies
	}
	end := s.Clone()
	for _, m := range line.Moves {
		if game.Judge(end).Over() || !slices.Contains(end.AppendMoves(nil), m) {
			return fmt.Errorf("%s cannot be played in %s", end.MoveText(m), end.FEN())
		}
		end.Play(m)
	}
	const plainReach = 4
	switch {
	case len(line.Moves) != plies || !forcesMate(end, winner, 0):
		return fmt.Errorf("its %d plies end in %s", len(line.Moves), end.FEN())
	case plies <= plainReach && !forcesMate(s, winner, plies):
		return errors.New("there is a defence")
	}
	return nil
}

func TestEveryAnnouncedMateReplays(t *testing.T) {
	eachSearch(t, func(t *testing.T, g game.Game, search func(game.State, int) Line) {
		random, wins, losses := rand.New(rand.NewPCG(7, 7)), 0, 0
		fens := []string{"9/3k5/2Pa1a3/9/9/9/9/6C2/9/4K4 w", "3ak4/4a4/9/2N3R2/9/9/2r3n2/1C7/4A4/3K5 w", "2bk5/9/3ab4/9/4P4/2N6/9/5C3/9/4K1R2 w"}
		for i := range 45 {
			s := parse(t, g, fens[i%len(fens)])
			for ply := 0; ply < 16 && !game.Judge(s).Over(); ply++ {
				line := search(s, 100<<random.IntN(7))
				if line.Mate > 0 {
					wins++
				} else if line.Mate < 0 {
					losses++
				}
				if err := replayMate(s, line); line.Mate != 0 && err != nil {
					t.Fatalf("%s: a mate in %d plies was announced, but %v", s.FEN(), line.Mate, err)
				}
				if moves := s.AppendMoves(nil); random.IntN(3) == 0 {
					line.Moves[0] = moves[random.IntN(len(moves))]
				}
				s.Play(line.Moves[0])
			}
		}
		if wins < 30 || losses < 15 {
			t.Errorf("only %d wins and %d losses were announced, want 30 and 15 or more", wins, losses)
		}
	})
}
