package selfplay

import (
	"maps"
	"slices"
	"testing"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/endgame"
	"chuhe/internal/store/builtin"
	"chuhe/internal/store/starts"
)

func TestALeadCountsPliesInARowForOneSeat(t *testing.T) {
	for _, c := range []struct {
		// values are the mover's, and the first seat moves first.
		values []float32
		leader game.Seat
		lead   int
	}{
		{[]float32{0.9, -0.9, 1}, game.First, 3},
		{[]float32{-0.95, 0.95}, game.Second, 2},
		{[]float32{1, -1, 0.89}, game.First, 0},
		{[]float32{1, -0.5, 1, -1}, game.First, 2},
		{[]float32{1, -1, 1, 1}, game.Second, 1},
	} {
		var l watch
		for ply, value := range c.values {
			l.note(configs.SelfPlay{ResignValue: 0.9}, game.Seat(ply%2), value)
		}
		if l.leader != c.leader || l.lead != c.lead {
			t.Errorf("%v: seat %d leads for %d plies, want seat %d for %d", c.values, l.leader, l.lead, c.leader, c.lead)
		}
	}
}

// resignedAt applies the rule of resignation to a game's values. It returns 0 plies if that never ends the game.
func resignedAt(g *data.Game, c configs.SelfPlay) (plies int, winner game.Seat) {
	var streaks [2]int
	for i, ply := range g.Plies {
		mover := game.Seat(i % 2)
		for seat, value := range map[game.Seat]float32{mover: ply.Value, mover.Other(): -ply.Value} {
			streaks[seat]++
			if value < c.ResignValue {
				streaks[seat] = 0
			} else if streaks[seat] == c.ResignPlies {
				return i + 1, seat
			}
		}
	}
	return 0, 0
}

func TestOnlyTheConfiguredShareOfGamesResigns(t *testing.T) {
	config := configs.Default()
	config.SelfPlay.ResignValue, config.SelfPlay.DrawPlies = 0.5, 0
	gameType, _ := config.NewGame()
	network, err := builtin.Load("xiangqi")
	if err != nil {
		t.Fatal(err)
	}
	play := func(share float32, stream uint64) *data.Game {
		config.SelfPlay.ResignShare = share
		g, err := NewPlayer(config, gameType).Play(t.Context(), Setup{Champion: network, Stream: stream}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	resigned := 0
	for stream := range uint64(6) {
		whole := play(0, stream)
		if whole.Ending == data.Resigned {
			t.Fatalf("game %d was resigned, want it played out when the share is 0", stream)
		}
		plies, winner := resignedAt(whole, config.SelfPlay)
		if plies == 0 || plies == len(whole.Plies) {
			continue
		}
		resigned++
		if g := play(1, stream); g.Ending != data.Resigned || len(g.Plies) != plies || g.Result != game.WinFor(winner) {
			t.Errorf("game %d: got %v by ending %d after %d plies, want %v by resignation after %d", stream, g.Result, g.Ending, len(g.Plies), game.WinFor(winner), plies)
		}
	}
	if resigned == 0 {
		t.Error("no game reached a lost position, want at least one")
	}
}

// playGames plays with the built-in network under changed settings.
func playGames(t *testing.T, n uint64, change func(*configs.SelfPlay), from ...starts.Start) (games []*data.Game, config configs.Config, g game.Game) {
	t.Helper()
	config = configs.Default()
	config.SelfPlay.Simulations = 8
	change(&config.SelfPlay)
	g, _ = config.NewGame()
	network, err := builtin.Load("xiangqi")
	if err != nil {
		t.Fatal(err)
	}
	player := NewPlayer(config, g)
	// The list is nil if there are no starts.
	list, _ := starts.New(from, g)
	for stream := range n {
		played, err := player.Play(t.Context(), Setup{Champion: network, Stream: stream, Deal: stream, Starts: list}, nil)
		if err != nil || played.Verify(g) != nil {
			t.Fatal(err, played.Verify(g))
		}
		games = append(games, played)
	}
	return games, config, g
}

func TestOpeningsVaryInLengthAndTeachNothing(t *testing.T) {
	games, _, _ := playGames(t, 30, func(c *configs.SelfPlay) { c.OpeningMin, c.OpeningMax, c.MaxPlies, c.EndgameShare = 3, 5, 10, 0 })
	lengths := map[int]bool{}
	for _, g := range games {
		lengths[slices.IndexFunc(g.Plies, func(p data.Ply) bool { return p.Teaches() })] = true
	}
	if !maps.Equal(lengths, map[int]bool{3: true, 4: true, 5: true}) {
		t.Errorf("the openings have %v plies, want 3, 4 and 5", lengths)
	}
}

func TestLevelGamesAreDrawnEarlyUnlessPlayedOut(t *testing.T) {
	playWith := func(share float32) ([]*data.Game, configs.Config, game.Game) {
		return playGames(t, 12, func(c *configs.SelfPlay) { c.ResignShare, c.DrawPlies, c.DrawValue = share, 10, 0.3 })
	}
	short, config, g := playWith(1)
	whole, _, _ := playWith(0)
	drawn := 0
	for i, early := range short {
		if early.Ending != data.Level {
			continue
		}
		drawn++
		end, _ := early.Replay(g, nil)
		quiet, _ := end.(captureClock).NoCapturePlies()
		ahead := slices.ContainsFunc(early.Plies[len(early.Plies)-config.SelfPlay.ResignPlies:], func(p data.Ply) bool { return max(p.Value, -p.Value) > 0.3 })
		if quiet < 10 || ahead || early.Result != game.Draw {
			t.Errorf("game %d ended %v after %d quiet plies, with a side ahead: %v", i, early.Result, quiet, ahead)
		}
		if got := PlayedOut(config.SelfPlay, g, whole[i]); len(whole[i].Plies) > len(early.Plies) && got != game.Draw {
			t.Errorf("game %d, played out, could have ended %v, want a draw", i, got)
		}
	}
	if drawn == 0 {
		t.Error("no game was drawn early")
	}
}

func TestAGameThatEntersATableEndsWithItsResult(t *testing.T) {
	games, _, g := playGames(t, 8, func(c *configs.SelfPlay) { c.StartsShare, c.ResignShare = 1, 0 },
		starts.Start{FEN: "2b1k4/4a4/4b4/9/9/c6R1/9/9/9/3K5 w"}, starts.Start{FEN: "2bak4/4a4/4b4/9/2N6/7R1/9/9/9/5K3 b"}, starts.Start{FEN: "2b1k4/4a4/4b4/9/9/7R1/9/9/9/3K5 w"})
	entered := 0
	for i, played := range games {
		known := 0
		_, _ = played.Replay(g, func(ply *data.Ply, s game.State, _ []game.Move) {
			result := endgame.Builtin(g).Exact(s)
			if ply == &played.Plies[0] || result == game.Ongoing {
				return
			}
			if known++; known > 1 || !ply.ValueOnly || ply.Value != float32(result.Score(s.Mover())) || played.Result != result || played.Ending != data.ByTable {
				t.Errorf("game %d has %+v at %s and ends %v, want it ended there by the table's %v", i, ply, s.FEN(), played.Result, result)
			}
		})
		if entered += known; played.Plies[0].Policy.Len == 0 {
			t.Errorf("game %d has no search of its start", i)
		}
	}
	if entered == 0 {
		t.Error("no game entered a table")
	}
}

func TestGamesMayBeginFromRandomEndgames(t *testing.T) {
	games, _, g := playGames(t, 40, func(c *configs.SelfPlay) { c.EndgameShare, c.MaxPlies = 0.5, 10 })
	seen := map[string]bool{}
	for _, played := range games {
		if played.Start == "" {
			continue
		}
		if s, err := g.Parse(played.Start); err != nil || game.Judge(s).Over() || seen[played.Start] || played.Positions() == 0 {
			t.Errorf("a game began from %s (%v), want a new position that is played on", played.Start, err)
		}
		seen[played.Start] = true
	}
	if len(seen) < 10 || len(seen) > 30 {
		t.Errorf("%d of 40 games began from an endgame, want about half", len(seen))
	}
}
