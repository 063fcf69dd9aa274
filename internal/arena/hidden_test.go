package arena

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/engine"
	"chuhe/internal/rundir"
	"chuhe/mcts"
	"chuhe/nn"
)

const realFlag = "-real-engine"

var hiddenGames = []string{"banqi", "banqi-simple", "jieqi"}

// runReal is Chuhe's own engine, which logs what it hears.
func runReal(network, logPath string) {
	log, err := os.Create(logPath)
	if err == nil {
		commands := io.MultiReader(strings.NewReader("setoption name Hash value 1\n"), io.TeeReader(os.Stdin, log))
		err = engine.Run(context.Background(), engine.Config{Network: network, Load: rundir.LoadNetwork}, commands, os.Stdout)
	}
	if err != nil {
		panic(err)
	}
}

func smallNetwork(t *testing.T, name string) (game.Game, *nn.Network) {
	t.Helper()
	g, err := all.Find(name, game.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	network, err := nn.New(g, nn.Shape{Hidden: 32, Value: 32, Policy: 32}, rand.New(rand.NewPCG(1, 0)))
	if err != nil {
		t.Fatal(err)
	}
	return g, network
}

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
		g, network := smallNetwork(t, name)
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
	g, network := smallNetwork(t, "jieqi")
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
			t.Errorf("%s: got %+v", fen, found)
		}
	}
}

func TestTheBaselineBeatsRandomAndItsGamesReadBack(t *testing.T) {
	for _, name := range hiddenGames {
		g, _ := smallNetwork(t, name)
		m, pgn := hiddenMatch(t, g, "baseline,nodes=1000", "random"), filepath.Join(t.TempDir(), "games.pgn")
		journal := pgn + ".jsonl"
		tally, _ := playArchived(t, m, 4, journal, pgn)
		if tally.Games.Score() < 0.75 {
			t.Errorf("%s: lost, drawn and won: %v", name, tally.Games)
		}
		_, games := play(t, m, 4)
		records := readPGN(t, pgn)
		for i, r := range records {
			if r.Name() != name || !slices.Equal(r.Moves, games[i].moves()) || r.Result != games[i].Result || len(r.Comments) >= len(r.Moves) {
				t.Errorf("%s: game %d came back as %+v", name, i, r)
			}
		}
		if _, fresh := playArchived(t, m, 4, journal, pgn); fresh != 0 || len(records) != 4 {
			t.Errorf("%s: %d games were written, and %d played again", name, len(records), fresh)
		}
		if book, err := ReadBook(pgn, g, 0); err != nil || len(book) < 2 {
			t.Errorf("%s: got %v, %v", name, book, err)
		}
		_, err := ReadBook(pgn, testGame, 0)
		wantError(t, err, "is of "+name+", not xiangqi")
	}
	_, err := Load(t.Context(), spec(t, "baseline"), testGame)
	wantError(t, err, "xiangqi has no baseline")
}

// realSpec returns the spec of Chuhe's engine for a game, and the file where it logs what it hears.
func realSpec(t *testing.T, name string) (g game.Game, spec, log string) {
	t.Helper()
	g, network := smallNetwork(t, name)
	path := filepath.Join(t.TempDir(), "net")
	self, err := os.Executable()
	if err == nil {
		err = network.Save(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return g, fmt.Sprintf(`engine="%s" %s "%s" "%[3]s.log",timeout=2m,margin=2m,`, self, realFlag, path), path + ".log"
}

func TestOutsideEnginesOfBanqi(t *testing.T) {
	for settings, heard := range map[string]string{"clock=20ms": "11 flip ", "protocol=uci,nodes=10": "position fen "} {
		g, text, log := realSpec(t, "banqi")
		m := hiddenMatch(t, g, text+settings, "random")
		m.Adjudication.MaxMoves = 25
		m.Book, _ = parseBook("book", []byte("startpos\nX7/8/C1X1g3/4S1sG b R1H1"), g, 0)
		_, games := play(t, m, 4)
		for _, p := range games {
			if p.Fault != "" {
				t.Errorf("%s: %s", settings, p.Ending())
			}
		}
		if len(m.Book) != 2 || len(logged(t, log, heard)) < 10 {
			t.Errorf("%s: the engine heard %s", settings, readFile(t, log))
		}
	}
	g, text, _ := realSpec(t, "banqi")
	_, err := Load(t.Context(), spec(t, text+"nodes=10"), g)
	wantError(t, err, "no limit but a clock")
}

func TestAJieqiEngineHearsOnlyItsView(t *testing.T) {
	g, text, log := realSpec(t, "jieqi")
	m := hiddenMatch(t, g, text+"protocol=uci,nodes=10", "random")
	m.Adjudication.MaxMoves = 10
	m.Book, _ = parseBook("book", []byte("b2b9Pn h7h0cR"), g, 0)
	_, games := play(t, m, 2)
	heard := map[string]bool{}
	for _, moves := range logged(t, log, "position startpos moves") {
		heard[strings.Join(strings.Fields(moves)[:2], " ")] = true
	}
	if want := map[string]bool{"b2b9Pn h7h0c": true, "b2b9P h7h0cR": true}; !reflect.DeepEqual(heard, want) || games[0].Fault+games[1].Fault != "" {
		t.Errorf("the engine heard %v; the games ended in %s and %s", heard, games[0].Ending(), games[1].Ending())
	}
}
