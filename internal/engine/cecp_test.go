package engine

import (
	"slices"
	"strings"
	"testing"
)

const rookMates = "3k5/9/9/9/9/9/9/9/9/R3K4 w"

// ping sends commands and reads all that they cause, a move included.
func (g *gui) ping(commands ...string) transcript {
	g.Helper()
	g.send(append(commands, "ping 7")...)
	return g.until("pong 7")
}

func TestAGameInCECP(t *testing.T) {
	g := connect(t)
	g.send("xboard", "protover 2")
	g.wantText(g.until("feature done=1"), `variants="xiangqi"`, "setboard=1", `option="Skill Level -spin 20`, `option="UCI_LimitStrength -check 0"`)
	if lines := g.ping("new", "variant xiangqi", "sd 3", "post", "usermove h2e2"); lines.count("move ") != 1 || !strings.HasPrefix(lines[0], "1 ") {
		t.Errorf("got\n%v\nwant its thinking and Black's reply", lines)
	}
	if lines := g.ping("force", "undo", "h9g7", "h0g2"); len(lines) != 1 {
		t.Errorf("in force mode it said:\n%v", lines)
	}
	g.wantText(g.ping("usermove a0a1"), "Illegal move: a0a1")
	g.wantText(g.ping("setboard 9/9 w"), "Illegal position")
	g.wantText(g.ping("frobnicate"), "Error (")
	g.wantText(g.ping("variant shogi"), "Error (")
	g.wantText(g.ping("setboard "+rookMates, "level 0 0:01 0.1", "time 100", "go"), " 100001 ", "move a0")
	g.wantText(g.ping("force", "setboard "+rookMates, "a0d0", "go"), "1-0 {White mates}")
}

func TestAnalysisInCECPFollowsTheMoves(t *testing.T) {
	g := connect(t)
	g.send("xboard", "new", "force", "analyze")
	g.until("3 ")
	g.ping("usermove h2e2")
	if best := strings.Fields(g.until("3 ").last())[4]; best[1] < '5' {
		t.Errorf("it analyses %s, want a move of Black's", best)
	}
	if lines := g.ping("exit"); lines.count("move ") > 0 {
		t.Errorf("analysis ended in a move:\n%v", lines)
	}
}

func TestAnalysisInCECPStartsAgainForAnOption(t *testing.T) {
	g := connect(t)
	g.send("xboard", "new", "force", "analyze")
	g.until("3 ")
	g.send("option MultiPV=3")
	g.until("1 ")
	if lines := g.until("2 "); len(lines) != 3 {
		t.Errorf("after the first line of depth 1 came\n%v\nwant two more", lines)
	}
}

func TestNewInCECPForgetsTheNodeRateAndADrawOffer(t *testing.T) {
	g := connect(t)
	game := []string{"post", "st 60", "sd 4", "force", "setboard R2k5/9/1R7/9/9/9/9/9/9/4K4 b", "go"}
	g.wantText(g.ping(slices.Concat([]string{"xboard", "new", "draw"}, game)...), "offer draw")
	if lines := g.ping(slices.Concat([]string{"draw", "new"}, game)...); lines.count("offer draw") > 0 {
		t.Errorf("it accepted the offer of an earlier game:\n%v", lines)
	}
	if lines := g.ping("new", "st 100", "nps 0.1", "new", "sd 4", "go"); lines.count("\n4 ") == 0 {
		t.Errorf("want depth 4, which the earlier game's nps would not allow:\n%v", lines)
	}
}

func TestTheGUIsMovesDecideRanksThatAreInDoubt(t *testing.T) {
	for options, moves := range map[string][2]string{
		"setoption name UCI_Variant value xiangqi":                                  {"h2e2", "h9g7"},
		"setoption name UCI_Variant value xiangqi\nsetoption name Ranks value auto": {"h2e2", "h9g7"},
		"setoption name Ranks value auto":                                           {"h3e3", "h10g8"},
	} {
		if got := connect(t).ask(options, "position startpos moves "+moves[0], "go depth 1 searchmoves "+moves[1]).search().Move; got != moves[1] {
			t.Errorf("after %q and %s it played %q, want %s", options, moves[0], got, moves[1])
		}
	}
	g := connect(t)
	g.wantText(g.sync("position startpos moves h3e3"), "position refused")
}

func TestRanksCountFromOneForGUIsOfFairyStockfish(t *testing.T) {
	const variant = "setoption name UCI_Variant value xiangqi"
	for options, want := range map[string]string{
		"":                                "a0a9",
		variant:                           "a1a10",
		"setoption name Ranks value 1-10": "a1a10",
		"setoption name Ranks value 0-9\n" + variant: "a0a9",
	} {
		g := connect(t)
		g.wantText(g.sync("uci", options), "option name UCI_Variant type combo default none var none var xiangqi")
		if got := g.ask("position fen "+rookMates, "go depth 1 searchmoves "+want).search().Move; got != want {
			t.Errorf("after %q it played %q, want %s", options, got, want)
		}
	}
}
