package engine

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/play/protocol"
	"chuhe/internal/testing/nntest"
	"chuhe/nn"
)

func connectFor(t *testing.T, gameName string) *gui {
	t.Helper()
	_, network := nntest.Small(t, gameName)
	return connectTo(t, Config{Network: "test", Load: func(name string) (*nn.Network, error) {
		if name == "test" {
			return network, nil
		}
		return randomNetwork(1), nil
	}})
}

// wantReplies sends each request, and checks how its reply begins.
func (g *gui) wantReplies(dialogue ...string) {
	g.Helper()
	for pair := range slices.Chunk(dialogue, 2) {
		g.send(pair[0])
		if got := g.until("=", "?").last(); !strings.HasPrefix(got, pair[1]) {
			g.Errorf("%s: got %q, want %q", pair[0], got, pair[1])
		}
	}
}

func TestMGTP(t *testing.T) {
	board := "18 init_board " + strings.Join(protocol.MGTPBoard("4g1Es/7S/s7/Ga6 r -"), " ")
	g := connectFor(t, "banqi")
	g.wantReplies(
		"1 name", "=1 Chuhe",
		"3 known_command flip", "=3 true",
		"7 reset_board", "=7",
		"8 num_repetition 4", "=8",
		"9 num_moves_to_draw 180", "=9",
		"15 time_setting 200", "=15",
		"14 ready", "=14",
		"12 genmove unknown", "=12 ",
		"11 flip b8 g", "=11",
		"17 showboard", "=17 XXXXXXXX/XXXXXXXX/XXXXXXXa/XXXXXXXX r ",
		"12 genmove black", "?12 black has no move",
		"10 move a1 a2", "?10 ",
		"11 flip b7 z", "?11 ",
		"16 time_left red soon", "?16 ",
		"99 frobnicate", "?99 unknown command",
		board, "=18",
		"16 time_left black 0", "=16",
		"12 genmove black", "=12 ",
		"10 move a1 a2", "=10",
		"17 showboard", "=17 4g1Es/7S/s7/1G6 b ",
		strings.Replace(board, "K", "X", 1), "?18 ",
		"5 quit", "=5",
	)
	if rest := g.rest(); len(rest) > 0 {
		t.Errorf("after quit: %v, want nothing", rest)
	}
	connect(t).wantReplies("7 reset_board", "?7 MGTP is for banqi, and the network plays xiangqi")
}

var timings = regexp.MustCompile(` (time|nps) \d+`)

func TestJieqiOverUCI(t *testing.T) {
	g := connectFor(t, "jieqi")
	small := must(must(all.Find("jieqi", game.Rules{})).Parse("3k1x3/9/9/9/9/9/9/9/9/4KX3 w R1P1r1"))
	g.wantText(g.sync("position fen 3k1x3/9/9/9/9/9/9/9/9/4KX3 w R1P1r1", "go perft 3"), "Nodes searched: "+strconv.FormatUint(game.Perft(small, 3), 10))
	g.wantText(g.sync("position startpos moves a3a4"), "needs its letter")
	g.wantText(g.sync("setoption name EvalFile value other"), "plays xiangqi, not jieqi")

	// Black is not to know what it lost, even if the GUI tells.
	searches := map[string]bool{}
	for _, victim := range []string{"", "n", "r"} {
		g.ask("ucinewgame", "setoption name MultiPV value 20", "position startpos moves a3a4R", "go nodes 100")
		lines := g.ask("position startpos moves a3a4R a6a5p b2b9P"+victim, "go nodes 250")
		if move := lines.search().Move; len(move) != 4 {
			t.Errorf("bestmove %q, want four characters", move)
		}
		searches[timings.ReplaceAllString(lines.String(), "")] = true
	}
	if len(searches) != 1 {
		t.Errorf("the search depends on the lost piece: %v", searches)
	}
}
