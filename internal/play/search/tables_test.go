package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/endgame"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/builtin"
)

const rookAgainstGuards = "2bak4/4a4/4b4/9/9/7R1/9/9/9/3K5 w"

func TestTablesGiveExactResults(t *testing.T) {
	eachSearch(t, func(t *testing.T, g game.Game, search func(game.State, int) Line) {
		for fen, want := range map[string]int{
			rookAgainstGuards:                   0,
			"2b1k4/4a4/4b4/9/9/7R1/9/9/9/3K5 w": exactWin,
			"2b1k4/4a4/4b4/9/9/7R1/9/9/9/3K5 b": -exactWin,
			// The rook takes the cannon, and so enters a table.
			"2b1k4/4a4/4b4/9/9/c6R1/9/9/9/3K5 w": exactWin,
			// The advisor takes the rook.
			"2bak4/4a4/3Rb4/9/9/7N1/9/9/9/3K5 b": 0,
			// A mate is still shown as one.
			"4k4/9/9/9/9/9/9/9/9/3K4R w": protocol.ScoreOfMate(2),
		} {
			if line := search(parse(t, g, fen), 2000); line.Score() != want || !line.Exact {
				t.Errorf("%s: got a score of %d in %+v, want exactly %d", fen, line.Score(), line, want)
			}
		}
	})
}

func newSearcher(t *testing.T, tables string) (*Searcher, game.Game) {
	t.Helper()
	g, _ := all.Find("xiangqi", game.Rules{})
	network, err := builtin.Load("xiangqi")
	if err != nil {
		t.Fatal(err)
	}
	settings := Strongest(g)
	settings.Tables = tables
	s, err := New(Config{Settings: settings, Game: g, Network: network, Bytes: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	return s, g
}

func TestTablesCanBeTurnedOff(t *testing.T) {
	for tables, used := range map[string]bool{"": true, "OFF": false} {
		s, g := newSearcher(t, tables)
		s.Reset(parse(t, g, rookAgainstGuards))
		found := s.Search(t.Context(), Request{Limits: protocol.Limits{Nodes: 500}, Lines: 3})
		if found.Best.Exact != used || found.TableHits > 0 != used || len(found.Lines) != 3 {
			t.Errorf("with tables=%s: got %+v, want three lines, and the tables used: %v", tables, found, used)
		}
	}
}

// The player with tables has so few nodes that only they can tell it the way.
func TestTheResultOfATableIsKeptToTheEnd(t *testing.T) {
	with, g := newSearcher(t, "")
	without, _ := newSearcher(t, endgame.Off)
	results := map[game.Result]int{}
	for seed := range uint64(24) {
		for start, answer := range with.tables.NewSampler().Draw(1, rand.New(rand.NewPCG(seed, 0))) {
			s, seat := parse(t, g, start.FEN()), game.Seat(seed%2)
			if answer.Result == game.WinFor(seat.Other()) {
				seat = seat.Other()
			}
			for !game.Judge(s).Over() {
				player, nodes := without, 300
				if s.Mover() == seat {
					player, nodes = with, 1
				}
				player.Jump(s)
				s.Play(player.Search(t.Context(), Request{Limits: protocol.Limits{Nodes: nodes}}).Best.Moves[0])
			}
			if got := game.Judge(s); got.Result.Score(seat) < answer.Result.Score(seat) {
				t.Errorf("%s ended %+v, want %v", start.FEN(), got, answer.Result)
			}
			results[answer.Result]++
		}
	}
	if results[game.Draw] == 0 || results[game.FirstWins] == 0 {
		t.Errorf("the positions were %v, want wins and draws", results)
	}
}

func TestADrawSetsTheHardestProblem(t *testing.T) {
	s, g := newSearcher(t, "")
	s.Reset(parse(t, g, rookAgainstGuards))
	var risks []float32
	for _, m := range s.tables.Moves(s.root) {
		if m.Outlook == endgame.Draws && m.Idle {
			risks = append(risks, s.riskAfter(m.Move))
		}
	}
	chosen := s.riskAfter(s.Search(t.Context(), Request{Limits: protocol.Limits{Nodes: 500}}).Best.Moves[0])
	if chosen < 0.75*slices.Max(risks) || chosen <= slices.Min(risks) {
		t.Errorf("the move leaves a risk of %v, want nearly the most of %v", chosen, risks)
	}
}

func TestAWinThatComesTooLateStillFollowsTheTable(t *testing.T) {
	with, g := newSearcher(t, "")
	tried := 0
	for seed := range uint64(150) {
		for start, answer := range with.tables.NewSampler().Draw(1, rand.New(rand.NewPCG(seed, 1))) {
			s, seat := parse(t, g, strings.Replace(start.FEN(), " 0 1", " 100 51", 1)), start.Mover()
			if answer.Result != game.WinFor(seat) || with.tables.Moves(s)[0].Outlook != endgame.MayWin {
				continue
			}
			for tried++; !game.Judge(s).Over(); {
				m := with.tables.Moves(s)[0]
				if with.Jump(s); s.Mover() == seat {
					if chosen := with.Search(t.Context(), Request{Limits: protocol.Limits{Nodes: 50}}).Best.Moves[0]; m.Outlook == endgame.MayWin && chosen != m.Move {
						t.Fatalf("%s: got %s, want the table's %s, which never repeats", s.FEN(), s.MoveText(chosen), s.MoveText(m.Move))
					}
				}
				s.Play(m.Move)
			}
		}
	}
	if tried == 0 {
		t.Error("no win came too late")
	}
}
