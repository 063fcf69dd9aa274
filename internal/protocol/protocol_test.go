package protocol

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

const ms = time.Millisecond

func TestMovesInEachDialect(t *testing.T) {
	for _, c := range []struct {
		dialect    Dialect
		iccs, text string
	}{
		{UCI, "h2e2", "h2e2"}, {UCCI, "h9g7", "h9g7"},
		{UCI10, "h2e2", "h3e3"}, {UCI10, "h9g7", "h10g8"}, {UCI10, "d9e9", "d10e10"}, {UCI10, "a0a9", "a1a10"},
	} {
		if got := c.dialect.WriteMove(c.iccs); got != c.text {
			t.Errorf("%s writes %s as %s, want %s", c.dialect, c.iccs, got, c.text)
		}
		if got, err := c.dialect.ReadMove(c.text); got != c.iccs || err != nil {
			t.Errorf("%s reads %s as %s, %v", c.dialect, c.text, got, err)
		}
	}
	for _, text := range []string{"", "a0a1", "a11a1", "j1a1", "a1a1q"} {
		if got, err := UCI10.ReadMove(text); err == nil {
			t.Errorf("%q was read as %s", text, got)
		}
	}
}

func TestRequests(t *testing.T) {
	clocks := Limits{Own: Clock{Left: 9000 * ms, Increment: 100 * ms}, Opponent: Clock{Left: 2500 * ms}}
	for _, c := range [][2]string{
		{UCI.SetOption("Skill Level", "3"), "setoption name Skill Level value 3"},
		{UCI10.SetOption("Clear Hash", ""), "setoption name Clear Hash"},
		{UCCI.SetOption("hashsize", "64"), "setoption hashsize 64"},
		{Position("", nil), "position startpos"},
		{Position("F w", []string{"a0a1", "a9a8"}), "position fen F w moves a0a1 a9a8"},
		{GoUCI(Limits{Nodes: 5, MoveTime: 20 * ms}, true), "go movetime 20 nodes 5"},
		{GoUCI(Limits{Depth: 3}, true), "go depth 3"},
		{GoUCI(clocks, true), "go wtime 9000 btime 2500 winc 100 binc 0"},
		{GoUCI(clocks, false), "go wtime 2500 btime 9000 winc 0 binc 100"},
		{GoUCI(Limits{Own: Clock{Left: 1, MovesToGo: 2}}, true), "go wtime 1 btime 1 winc 0 binc 0 movestogo 2"},
		{GoUCCI(clocks, ms), "go time 9000 increment 100 opptime 2500 oppincrement 0"},
		{GoUCCI(clocks, time.Second), "go time 9 increment 0 opptime 2 oppincrement 0"},
		{GoUCCI(Limits{MoveTime: 20 * ms}, ms), "go time 20 movestogo 1"},
		{GoUCCI(Limits{Nodes: 7}, ms), "go nodes 7"},
		{GoUCCI(Limits{Depth: 2}, ms), "go depth 2"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestIdentity(t *testing.T) {
	var got Identity
	for _, line := range []string{"Welcome to Fake", "", "id name Fake  1.0", "id author Me"} {
		got.Read(line)
	}
	got.Read("option name Move Overhead type spin default 30 min 0 max 5000")
	got.Read("option name UCI_Variant type combo default chess var chess var xiangqi")
	got.Read("option usemillisec type check default false")
	want := Identity{"Fake 1.0", []Option{{"Move Overhead", nil}, {"UCI_Variant", []string{"chess", "xiangqi"}}, {"usemillisec", nil}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if option, ok := got.Option("move overhead"); !ok || option.Name != "Move Overhead" {
		t.Errorf("found %+v", option)
	}
}

func TestSearch(t *testing.T) {
	for text, want := range map[string]Search{
		"info depth 4 multipv 1 score cp -153 nodes 1004 pv h7h1\nbestmove h7h1 ponder a0a1": {Score: -153, Scored: true, Nodes: 1004, Move: "h7h1"},
		"info depth 4 score 20 pv h2e2\ninfo time 5 nodes 77\nbestmove h2e2 draw":            {Score: 20, Scored: true, Nodes: 77, Move: "h2e2"},
		"info multipv 1 score cp 9\ninfo multipv 2 score cp -80 nodes 3\nbestmove h2e2":      {Score: 9, Scored: true, Nodes: 3, Move: "h2e2"},
		"info string score cp 5 nodes 6\n\nbestmove h2e2 resign":                             {Move: "h2e2", Resigns: true},
		"info score mate 2\nbestmove a0a9":                                                   {Score: MateScore - 2, Scored: true, Move: "a0a9"},
		"info score mate -3\nnobestmove":                                                     {Score: 3 - MateScore, Scored: true},
		"info score mate 0\nbestmove (none)":                                                 {Score: -MateScore, Scored: true},
	} {
		var got Search
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			if got.Read(line) != (i == len(lines)-1) {
				t.Errorf("%q: wrong about the end of the search", line)
			}
		}
		if got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestMovesToMate(t *testing.T) {
	for _, want := range []int{-3, 0, 1, 40} {
		if got, ok := MovesToMate(ScoreOfMate(want)); got != want || !ok {
			t.Errorf("mate in %d came back as %d, %v", want, got, ok)
		}
	}
	if _, ok := MovesToMate(-2500); ok {
		t.Error("a plain score was taken for a mate")
	}
}

func TestTimeForAMove(t *testing.T) {
	for _, c := range []struct {
		limits Limits
		want   time.Duration
	}{
		{Limits{Nodes: 9}, 0},
		{Limits{MoveTime: 20 * ms}, 20 * ms},
		{Limits{Own: Clock{Left: 2510 * ms, Increment: 40 * ms}}, 130 * ms},
		{Limits{Own: Clock{Left: 2510 * ms}, MoveTime: 20 * ms}, 20 * ms},
		{Limits{Own: Clock{Left: 410 * ms, MovesToGo: 1}}, 300 * ms},
		{Limits{Own: Clock{Left: 50 * ms, Increment: time.Minute}}, 30 * ms},
		{Limits{Own: Clock{Left: ms}}, leastTime},
	} {
		if got := c.limits.Time(10 * ms); got != c.want {
			t.Errorf("%+v: got %v, want %v", c.limits, got, c.want)
		}
	}
}

func FuzzReplies(f *testing.F) {
	for _, line := range []string{"info score mate -9223372036854775808 nodes 1", "bestmove h10g8 ponder", "option name type var", "id name", "h10g8"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		var search Search
		search.Read(line)
		if search.Score < -MateScore || search.Score > MateScore || search.Nodes < 0 {
			t.Errorf("out of range: %+v", search)
		}
		var id Identity
		if id.Read(line); len(id.Options) > 0 && id.Options[0].Name == "" {
			t.Error("an option has no name")
		}
		if iccs, err := UCI10.ReadMove(line); err == nil && UCI10.WriteMove(iccs) != strings.ToLower(line) {
			t.Errorf("read as %s, which is written as %s", iccs, UCI10.WriteMove(iccs))
		}
	})
}
