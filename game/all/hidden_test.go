package all

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/gametest"
	"chuhe/internal/testing/sharedtest"
)

var fullPerft = flag.Bool("full-perft", false, "also count the largest rows of outside perft data")

func mustFind(tb testing.TB, name string) game.Game {
	tb.Helper()
	g, err := Find(name, game.Rules{})
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func forHiddenGames(t *testing.T, test func(*testing.T, game.Game)) {
	for _, name := range Names() {
		if g := mustFind(t, name); name != Default {
			t.Run(name, func(t *testing.T) { test(t, g) })
		}
	}
}

// playDealt plays a random game under one deal, and calls visit before each move and outcome.
func playDealt(s game.State, deal, seed uint64, visit func(m game.Move)) {
	random := rand.New(rand.NewPCG(seed, 1))
	for !game.Judge(s).Over() {
		moves := s.AppendMoves(nil)
		m := moves[random.IntN(len(moves))]
		if s.Mover() == game.Chance {
			m = s.(game.ChanceState).Dealt(deal)
		}
		visit(m)
		s.Play(m)
	}
}

func TestOutsidePerft(t *testing.T) {
	for _, row := range sharedtest.Table(t, "hidden-perft.tsv") {
		depth, _ := strconv.Atoi(row["depth"])
		want, _ := strconv.ParseUint(row["nodes"], 10, 64)
		if want > 3_000_000 && !*fullPerft {
			continue
		}
		s, err := mustFind(t, row["game"]).Parse(row["position"])
		if err != nil {
			t.Fatal(err)
		}
		if got := game.Perft(s, depth); got != want || s.FEN() != row["position"] {
			t.Errorf("%v: got %d, and %s; want %d and the position unchanged", row, got, s.FEN(), want)
		}
	}
}

func TestPerftFromTheStart(t *testing.T) {
	// A second flip has 13 outcomes after a general and otherwise 14. Jieqi has 41 moves
	// that reveal one piece, 2 that reveal two, and one of the king.
	for _, c := range []struct {
		game        string
		depth, want int
	}{{"banqi", 2, 32 * 31 * (2*13 + 12*14)}, {"banqi-simple", 1, 32 * 14}, {"jieqi", 1, 41*6 + 2*36 + 1}} {
		if got := game.Perft(mustFind(t, c.game).Start(), c.depth); got != uint64(c.want) {
			t.Errorf("%+v: got %d, want %d", c, got, c.want)
		}
	}
}

func TestADealDoesNotDependOnTheOrderOfPlay(t *testing.T) {
	forHiddenGames(t, func(t *testing.T, g game.Game) {
		dealt := map[string]string{}
		for seed := range uint64(8) {
			s := g.Start()
			var origins []string
			playDealt(s, 5, seed, func(m game.Move) {
				text := s.MoveText(m)
				if s.Mover() != game.Chance {
					// The mover is revealed first, unless it is face up.
					origins = []string{text[:2], text[2:]}
					if !isCovered(s.FEN(), text[:2]) {
						origins = origins[1:]
					}
					return
				}
				if earlier, ok := dealt[origins[0]]; ok && earlier != text || !slices.Contains(s.AppendMoves(nil), m) {
					t.Fatalf("%s held %s, and now %s; want the same piece", origins[0], earlier, text)
				}
				dealt[origins[0]], origins = text, origins[1:]
			})
		}
		if len(dealt) < 30 {
			t.Errorf("only %d squares were revealed, want at least 30", len(dealt))
		}
	})
}

func isCovered(fen, square string) bool {
	rows := strings.Split(strings.Fields(fen)[0], "/")
	row := rows[len(rows)-1-int(square[1]-'0')]
	for n := 1; n <= 9; n++ {
		row = strings.ReplaceAll(row, strconv.Itoa(n), strings.Repeat(".", n))
	}
	return row[square[0]-'a']|0x20 == 'x'
}

func TestDealsHaveTheOddsEvenAfterForcedReveals(t *testing.T) {
	forHiddenGames(t, func(t *testing.T, g game.Game) {
		s := g.Start().(game.ChanceState)
		random := rand.New(rand.NewPCG(1, 2))
		for ply := 0; ply < 12 || s.Mover() != game.Chance && ply < 100; ply++ {
			moves := s.AppendMoves(nil)
			s.Play(moves[random.IntN(len(moves))])
		}
		const deals = 4000
		counts := map[game.Move]float64{}
		for deal := range uint64(deals) {
			counts[s.Dealt(deal)]++
		}
		for _, m := range s.AppendMoves(nil) {
			if want := deals * float64(s.Odds(m)); math.Abs(counts[m]-want) > 4*math.Sqrt(want) {
				t.Errorf("%s came %v times, not about %.0f", s.MoveText(m), counts[m], want)
			}
			delete(counts, m)
		}
		if len(counts) > 0 {
			t.Errorf("pieces outside the pool were dealt: %v", counts)
		}
	})
}

func TestPliesAreWrittenAndReadWithTheirReveals(t *testing.T) {
	forHiddenGames(t, func(t *testing.T, g game.Game) {
		played, read := g.Start(), g.Start()
		var moves, back []game.Move
		playDealt(played, 1, 2, func(m game.Move) { moves = append(moves, m) })
		texts, err := game.PlyTexts(g.Start(), moves)
		for i := 0; i < len(texts) && err == nil; i++ {
			back, err = game.PlayPly(read, texts[i], back)
		}
		if err != nil || !slices.Equal(back, moves) || len(texts) == len(moves) || read.FEN() != played.FEN() {
			t.Errorf("%v: %v; want a word for each ply, which reads back as the same moves", texts, err)
		}
	})
}

func TestSearchNeedsNoAllocation(t *testing.T) {
	forHiddenGames(t, func(t *testing.T, g game.Game) {
		s, moves := g.Start(), make([]game.Move, 0, game.MaxMoves)
		encoder, _ := g.Encoder("")
		allocations := testing.AllocsPerRun(3, func() {
			for i := range 100 {
				if moves = s.AppendMoves(moves[:0]); s.Mover() != game.Chance {
					s.Judge(i)
					encoder.Position(s, 0)
					encoder.Moves(s, moves, 0)
				}
				s.Play(moves[i*7%len(moves)])
			}
			for range 100 {
				s.Undo()
			}
		})
		if allocations > 0 {
			t.Errorf("%v allocations, want 0", allocations)
		}
	})
}

// FuzzHiddenText feeds any position and plies to each game. What is accepted must play on soundly.
func FuzzHiddenText(f *testing.F) {
	f.Add("X7/8/C1X1g3/4S1sG b R1H1 0 60", "a3a3R c1-c1H e1e0")
	f.Add("xxxxkxxxx/9/1x5x1/x1x1x1x1x/9/9/X1X1X1X1X/1X5X1/9/XXXXKXXXX w R2A2C2P5N2B2r2a2c2p5n2b2 - 0 1", "b2b9Pn h7h0r")
	f.Add("3k1x3/9/9/9/9/9/9/9/9/3XK4 b R1P2r1 Cc 3", "f9e8r d0e1P")
	f.Fuzz(func(t *testing.T, fen, plies string) {
		for _, name := range Names() {
			g := mustFind(t, name)
			s, err := g.Parse(fen)
			if err != nil {
				continue
			}
			for text := range strings.FieldsSeq(plies) {
				before := s.FEN()
				if _, err := game.PlayPly(s, text, nil); err != nil && s.FEN() != before {
					t.Fatalf("the refused %q changed %s", text, before)
				}
			}
			gametest.CheckFrom(t, g, s)
		}
	})
}
