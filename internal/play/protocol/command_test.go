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
	for text, want := range map[string]goCommand{
		"wtime 9 btime 7 winc 2 binc 1 movestogo 3": {Go: Go{Limits: Limits{Own: Clock{7 * ms, ms, 3}, Opponent: Clock{9 * ms, 2 * ms, 0}}}},
		"time 60 increment 2 opptime 30":            {Go: Go{Limits: Limits{Own: Clock{60 * second, 2 * second, 0}, Opponent: Clock{Left: 30 * second}}}},
		"btime -20":                                 {Go: Go{Limits: Limits{Own: Clock{Left: ms}}}},
		"movetime 50 nodes 1e3 depth 4 mate 2":      {Go: Go{Limits: Limits{MoveTime: 50 * ms, Nodes: 1000, Depth: 4}, Mate: 2}},
		"searchmoves a0a1 b0c2 ponder draw":         {searchMoves: []string{"a0a1", "b0c2"}, Go: Go{Ponder: true, DrawOffered: true}},
		"depth infinite":                            {Go: Go{Infinite: true}},
		"movestogo 5":                               {},
	} {
		if got, err := readGo(text, false, second); err != nil || !reflect.DeepEqual(got, want) {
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
		if name, value := readSetOption(text); [2]string{name, value} != want {
			t.Errorf("%s: got %q and %q, want %q", text, name, value, want)
		}
	}
}

func TestInfoInEachDialect(t *testing.T) {
	p := Progress{Depth: 9, Nodes: 600, Time: 20 * ms, Variations: []Variation{{[]string{"h2e2", "h9g7"}, 400, [3]int{850, 120, 30}}}}
	for d, want := range map[wording][]string{
		uci{}:  {"info depth 9 seldepth 2 multipv 1 score cp 400 wdl 850 120 30 nodes 600 nps 30000 tbhits 0 time 20 pv h2e2 h9g7"},
		ucci{}: {"info time 20 nodes 600", "info depth 9 score 100 pv h2e2 h9g7"},
	} {
		if got := d.info(p); !slices.Equal(got, want) {
			t.Errorf("%T: got %q, want %q", d, got, want)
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
		_, rest := splitCommand(line)
		g, _ := readGo(rest, true, time.Second)
		if min(g.Nodes, g.Depth, g.Mate, g.perft, g.Own.MovesToGo) < 0 || min(g.MoveTime, g.Own.Left, g.Own.Increment) < 0 || g.Own.Running() && g.Own.Left == 0 {
			t.Errorf("limits that make no sense: %+v", g)
		}
		if fen, moves, err := splitPosition(rest); err == nil {
			written := "startpos"
			if fen != "" {
				written = "fen " + fen
			}
			written += " moves " + strings.Join(moves, " ")
			if fenAgain, movesAgain, err := splitPosition(written); err != nil || fenAgain != fen || !slices.Equal(movesAgain, moves) {
				t.Errorf("%q does not come back from %q", rest, written)
			}
		}
		var message string
		name, value := readSetOption(rest)
		voice{uci{}, UCI, func(lines ...string) { message = lines[0] }}.tell(name + value)
		if strings.ContainsAny(message, "\r\n") {
			t.Errorf("a message about %q is not one line", rest)
		}
	})
}
