package protocol

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestReadGo(t *testing.T) {
	const second = time.Second
	for text, want := range map[string]Go{
		"wtime 9 btime 7 winc 2 binc 1 movestogo 3": {Limits: Limits{Own: Clock{7 * ms, ms, 3}, Opponent: Clock{9 * ms, 2 * ms, 0}}},
		"time 60 increment 2 opptime 30":            {Limits: Limits{Own: Clock{60 * second, 2 * second, 0}, Opponent: Clock{Left: 30 * second}}},
		"btime -20":                                 {Limits: Limits{Own: Clock{Left: ms}}},
		"movetime 50 nodes 1e3 depth 4 mate 2":      {Limits: Limits{MoveTime: 50 * ms, Nodes: 1000, Depth: 4}, Mate: 2},
		"searchmoves a0a1 b0c2 ponder draw":         {SearchMoves: []string{"a0a1", "b0c2"}, Ponder: true, DrawOffered: true},
		"depth infinite":                            {Infinite: true},
		"movestogo 5":                               {},
	} {
		if got, err := UCCI.ReadGo(text, false, second); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v and %v, want %+v", text, got, err, want)
		}
	}
}

func TestReadSetOption(t *testing.T) {
	for text, want := range map[string][2]string{
		"name Move  Overhead value 10":        {"Move Overhead", "10"},
		`name EvalFile value C:\a  b\value x`: {"EvalFile", `C:\a  b\value x`},
		"name Clear Hash":                     {"Clear Hash", ""},
		"hashsize 64":                         {"hashsize", "64"},
	} {
		if name, value := ReadSetOption(text); [2]string{name, value} != want {
			t.Errorf("%s: got %q and %q", text, name, value)
		}
	}
}

func TestInfoInEachDialect(t *testing.T) {
	p := Progress{Depth: 9, Nodes: 600, Time: 20 * ms, Variations: []Variation{{[]string{"h2e2", "h9g7"}, 400, [3]int{850, 120, 30}}}}
	for d, want := range map[Dialect][]string{
		UCI:  {"info depth 9 seldepth 2 multipv 1 score cp 400 wdl 850 120 30 nodes 600 nps 30000 time 20 pv h2e2 h9g7"},
		UCCI: {"info time 20 nodes 600", "info depth 9 score 100 pv h2e2 h9g7"},
	} {
		if got := d.Info(p); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", d, got)
		}
	}
}

func FuzzCommand(f *testing.F) {
	for _, line := range []string{
		"go wtime 1e999 btime -inf winc nan movestogo -1 searchmoves a0a1 depth",
		"go ponder time 0.0001 oppincrement 9 nodes 0",
		"\uFEFFposition fen 9/9 w moves a0a1 moves\r",
		"setoption name a value b\nc",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		_, rest := SplitCommand(line)
		g, _ := UCCI.ReadGo(rest, true, time.Second)
		if min(g.Nodes, g.Depth, g.Mate, g.Perft, g.Own.MovesToGo) < 0 || min(g.MoveTime, g.Own.Left, g.Own.Increment) < 0 || g.Own.Running() && g.Own.Left == 0 {
			t.Errorf("limits that make no sense: %+v", g)
		}
		if fen, moves, err := ReadPosition(rest); err == nil {
			_, written := SplitCommand(Position(fen, moves))
			if fenAgain, movesAgain, err := ReadPosition(written); err != nil || fenAgain != fen || !slices.Equal(movesAgain, moves) {
				t.Errorf("%q does not come back from %q", rest, written)
			}
		}
		if name, value := ReadSetOption(rest); strings.ContainsAny(UCI.Message(name+value), "\r\n") {
			t.Errorf("a message about %q is not one line", rest)
		}
	})
}
