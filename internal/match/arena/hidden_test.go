package arena

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"chuhe/game"
	"chuhe/internal/play/opening"
	"chuhe/internal/testing/errtest"
	"chuhe/internal/testing/nntest"
	"chuhe/mcts"
	"chuhe/nn"
)

var hiddenGames = []string{"banqi", "banqi-simple", "jieqi"}

func hiddenMatch(t *testing.T, g game.Game, first, second string) *Match {
	t.Helper()
	m := &Match{Game: g, Seed: 1, Threads: 1}
	for i, text := range []string{first, second} {
		var err error
		if m.Players[i], err = Load(t.Context(), spec(t, text), g); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func TestSearchDoesNotSeeTheDeal(t *testing.T) {
	for _, name := range hiddenGames {
		g, network := nntest.Small(t, name)
		moves := []string{"a0a0", "c1c1", "h3h3"}
		if name == "jieqi" {
			moves = []string{"a3a4", "c6c5", "i0i1"}
		}
		// Many deals open with the same two reveals, and hide the other pieces differently.
		searched, nextReveals := map[string][]mcts.Line{}, map[string]game.Move{}
		evaluator, _ := nn.NewEvaluator(network, g)
		compared := 0
		for deal := uint64(0); compared < 3; deal++ {
			s, view := g.Start(), mcts.New(mcts.PlayParams(), 1<<20)
			view.Reset(game.View(s, game.First))
			reveal := func(text string) game.Move {
				m, err := s.ParseMove(text)
				if err != nil {
					t.Fatal(err)
				}
				s.Play(m)
				view.Advance(m)
				m = s.(game.ChanceState).Dealt(deal)
				view.Advance(game.Seen(s, m, game.First))
				s.Play(m)
				return m
			}
			reveal(moves[0])
			reveal(moves[1])
			view.Search(t.Context(), mcts.Limits{Simulations: 200}, evaluator)
			fen, lines, next := s.FEN(), view.Lines(game.MaxMoves), reveal(moves[2])
			if earlier, ok := searched[fen]; ok && next != nextReveals[fen] {
				if compared++; !reflect.DeepEqual(lines, earlier) {
					t.Errorf("%s: two deals give two searches of %s", name, fen)
				}
			}
			if searched[fen], nextReveals[fen] = lines, next; deal > 500 {
				t.Fatalf("%s: the deals do not differ", name)
			}
		}
	}
}

func TestAWinIsProvenOnlyIfEveryRevealGivesIt(t *testing.T) {
	g, network := nntest.Small(t, "jieqi")
	// The move i0i9 mates with a rook. With a pawn it stalemates, unless black has a pawn to move.
	for fen, proven := range map[string]bool{
		"3k5/R8/9/9/9/9/9/9/9/4K3X w R1P1":  true,
		"3k5/R8/9/9/p8/9/9/9/9/4K3X w R1":   true,
		"3k5/R8/9/9/p8/9/9/9/9/4K3X w R1P1": false,
	} {
		s, err := g.Parse(fen)
		if err != nil {
			t.Fatal(err)
		}
		m, _ := s.ParseMove("i0i9")
		evaluator, _ := nn.NewEvaluator(network, g)
		tree := mcts.New(mcts.PlayParams(), 1<<20)
		tree.Reset(s)
		if found := tree.Search(t.Context(), mcts.Limits{Simulations: 12, Only: []game.Move{m}}, evaluator); (found.Mate == 1) != proven || !proven && found.Mate != 0 {
			t.Errorf("%s: got %+v, want a proven mate in 1 to be %v", fen, found, proven)
		}
	}
}

func TestTheBaselineBeatsRandomAndItsGamesReadBack(t *testing.T) {
	for _, name := range hiddenGames {
		g, _ := nntest.Small(t, name)
		m, pgn := hiddenMatch(t, g, "baseline,nodes=1000", "random"), filepath.Join(t.TempDir(), "games.pgn")
		journal := pgn + ".jsonl"
		tally, _ := playArchived(t, m, 4, journal, pgn)
		if tally.Games.Score() < 0.75 {
			t.Errorf("%s: lost, drawn and won: %v; want a score of 75%% or more", name, tally.Games)
		}
		_, games := play(t, m, 4)
		records := readPGN(t, pgn)
		for i, r := range records {
			if r.Name() != name || !slices.Equal(r.Moves, games[i].moves()) || r.Result != games[i].Result || len(r.Comments) >= len(r.Moves) {
				t.Errorf("%s: game %d came back as %+v, want %+v", name, i, r, games[i])
			}
		}
		if _, fresh := playArchived(t, m, 4, journal, pgn); fresh != 0 || len(records) != 4 {
			t.Errorf("%s: %d games were written, and %d played again; want 4 and 0", name, len(records), fresh)
		}
		if book, err := opening.ReadBook(pgn, g, 0, func(error) {}); err != nil || len(book) < 2 {
			t.Errorf("%s: got %v, %v; want 2 or more openings", name, book, err)
		}
		_, err := opening.ReadBook(pgn, testGame, 0, func(error) {})
		errtest.Want(t, err, "is of "+name+", not xiangqi")
	}
}
