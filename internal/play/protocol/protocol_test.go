package protocol

import (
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
			t.Errorf("%s reads %s as %s, %v; want %s", c.dialect, c.text, got, err, c.iccs)
		}
	}
	for _, text := range []string{"", "a0a1", "a11a1", "j1a1", "a1a1q"} {
		if got, err := UCI10.ReadMove(text); err == nil {
			t.Errorf("%q was read as %s, want an error", text, got)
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

func TestSearch(t *testing.T) {
	for text, want := range map[string]Search{
		"info depth 4 multipv 1 score cp -153 nodes 1004 pv h7h1\nbestmove h7h1 ponder a0a1": {Score: -153, Scored: true, Nodes: 1004, Move: "h7h1"},
		"info depth 4 score 20 pv h2e2\ninfo time 5 nodes 77\nbestmove h2e2 draw":            {Score: 80, Scored: true, Nodes: 77, Move: "h2e2"},
		"info multipv 1 score cp 9\ninfo multipv 2 score cp -80 nodes 3\nbestmove h2e2":      {Score: 9, Scored: true, Nodes: 3, Move: "h2e2"},
		"info string score cp 5 nodes 6\n\nbestmove h2e2 resign":                             {Move: "h2e2", Resigns: true},
		"info score mate 2\nbestmove a0a9":                                                   {Score: MateScore - 2, Scored: true, Move: "a0a9"},
		"info score mate -3\nnobestmove":                                                     {Score: 3 - MateScore, Scored: true},
		"info score cp 310\ninfo score mate 10 lowerbound\nbestmove a0a9":                    {Score: 310, Scored: true, Move: "a0a9"},
		"info depth 9 score 9995\nbestmove a0a9":                                             {Score: MateScore - 3, Scored: true, Move: "a0a9"},
		"info depth 9 score -9996\nbestmove a0a9":                                            {Score: 2 - MateScore, Scored: true, Move: "a0a9"},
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

func TestSearchInCECP(t *testing.T) {
	for text, want := range map[string]Search{
		"# a remark\n4 -35 12 900 h2e2\n5 80 20 1500 b2e2!\nmove h2e2": {Score: -35, Scored: true, Nodes: 1500, Move: "h2e2"},
		"9 100003 1 50 a0a9\nmove a0a9":                                {Score: MateScore - 3, Scored: true, Nodes: 50, Move: "a0a9"},
		"0-1 {White resigns}":                                          {Resigns: true},
		"1-0 {White mates}":                                            {},
		"1/2-1/2 {50 move rule}":                                       {ClaimsDraw: true},
	} {
		var got Search
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			if got.ReadCECP(line, true) != (i == len(lines)-1) {
				t.Errorf("%q: wrong about the end of the search", line)
			}
		}
		if got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func FuzzReplies(f *testing.F) {
	for _, line := range []string{"info score mate -9223372036854775808 nodes 1", "bestmove h10g8 ponder", "h10g8", "3 -9223372036854775808 0 -1 a0a1"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		var search Search
		search.Read(line)
		search.ReadCECP(line, true)
		if search.Score < -MateScore || search.Score > MateScore || search.Nodes < 0 {
			t.Errorf("out of range: %+v, want a score within ±MateScore and no negative nodes", search)
		}
		if iccs, err := UCI10.ReadMove(line); err == nil && UCI10.WriteMove(iccs) != strings.ToLower(line) {
			t.Errorf("read as %s, which is written as %s", iccs, UCI10.WriteMove(iccs))
		}
	})
}
