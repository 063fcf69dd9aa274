package engine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"chuhe/internal/play/protocol"
	"chuhe/internal/testing/errtest"
	"chuhe/nn"
)

var declaredDefault = regexp.MustCompile(`(?m)^option name (.*) type \w+ default (\S*)`)

// echoes returns the commands that send each declared default back, as TCHESS does.
func echoes(hello transcript) (commands []string) {
	for _, parts := range declaredDefault.FindAllStringSubmatch(hello.String(), -1) {
		commands = append(commands, "setoption name "+parts[1]+" value "+parts[2])
	}
	return commands
}

func withoutTimings(lines transcript) string { return timings.ReplaceAllString(lines.String(), "") }

func TestSettingADefaultChangesNothing(t *testing.T) {
	for _, settings := range [][]string{nil, {"search=mcts", "exploration=1.5", "MultiPV=2", "UCI_ShowWDL=on"}} {
		config := inMemory()
		config.Settings = append([]string{"Hash=2", "ShowConstants=true"}, settings...)
		// The second search shows whether what the first one learned was kept.
		session := func(echo bool) string {
			g := connectTo(t, config)
			commands := echoes(g.sync("uci"))
			if len(commands) < 50 {
				t.Fatalf("only %d options have a default, want the constants too", len(commands))
			} else if !echo {
				commands = nil
			}
			first := g.ask(slices.Concat(commands, []string{"go depth 5"})...)
			return withoutTimings(append(first, g.ask(slices.Concat(commands, []string{"go depth 5"})...)...))
		}
		if plain, echoed := session(false), session(true); plain != echoed {
			t.Errorf("with %v it said\n%s\nand after its defaults were sent back\n%s", settings, plain, echoed)
		}
	}
}

func TestConstantsAreHiddenAndCanBeSet(t *testing.T) {
	g := connect(t)
	if hello := g.sync("uci"); hello.count("aspiration")+hello.count("ShowConstants") > 0 {
		t.Errorf("want no constants among the options, got:\n%v", hello)
	}
	for search, constant := range map[string]string{"alphabeta": "futility value 400", "mcts": "exploration value 0.05"} {
		before := g.ask("setoption name Search value "+search, "go depth 7")
		if after := g.ask("ucinewgame", "setoption name "+constant, "go depth 7"); withoutTimings(before) == withoutTimings(after) {
			t.Errorf("%s changed nothing:\n%v", constant, after)
		}
	}
	g.wantText(g.sync("setoption name exploration value NaN"), "outside")
	g.wantText(g.sync("setoption name ShowConstants value true", "uci"), "name aspiration type spin default ", "name exploration type string default ")
}

func TestBadSettingsAreRefused(t *testing.T) {
	for setting, want := range map[string]string{
		"colour=red": "not an option", "Threads": "not an option", "Clear Hash=1": "not an option", "Threads=0": "outside",
		"exploration=2": "also set search=mcts", "UCI_Elo=2000": "needs UCI_LimitStrength",
	} {
		config := inMemory()
		config.Settings = []string{setting}
		err := config.Check()
		if errtest.Want(t, err, want); !errors.As(err, new(SettingError)) {
			t.Errorf("%s: got %T, want a SettingError", setting, err)
		}
	}
}

func TestTheNameSaysWhichNetworkPlays(t *testing.T) {
	g := connect(t)
	g.wantText(g.sync("uci"), "id name Chuhe (test, generation 0)\n")
	config := inMemory()
	config.Name, config.Author = `赤壁 "1"`, "me"
	g = connectTo(t, config)
	g.wantText(g.sync("uci"), "id name 赤壁 \"1\"\nid author me\n")
	g.wantText(g.sync("setoption name EvalFile value "+networkFile(t, 2), "uci"), `id name 赤壁 "1" (my net.safetensors, generation 0)`)
	g.wantText(g.ping("xboard", "protover 2"), `myname="赤壁 '1' (`)
}

// A tchess stands in for that GUI. It sends "stop" before each search, and drops the next
// move as the stopped search's unless some line has shown that a new search has begun.
type tchess struct {
	*gui
	lastTime int
}

var depthAndTime = regexp.MustCompile(`\b(depth|time) (\d+)`)

func (g *tchess) keepsTheMove(position, limit string) bool {
	g.send("stop", "position "+position, "go "+limit)
	fresh := false
	for _, line := range g.until("bestmove") {
		if !strings.Contains(line, "depth") && !strings.Contains(line, "nps") {
			continue
		}
		for _, parts := range depthAndTime.FindAllStringSubmatch(line, -1) {
			if n, _ := strconv.Atoi(parts[2]); parts[1] == "depth" {
				fresh = fresh || n < 5
			} else {
				fresh, g.lastTime = fresh || n < g.lastTime || n > 0 && n < 70, n
			}
		}
	}
	return fresh
}

func TestTCHESSKeepsEveryMove(t *testing.T) {
	eachSearch(t, func(t *testing.T, g *gui) {
		for _, greeting := range []string{"uci", "ucci"} {
			g.sync(append(echoes(g.sync(greeting)), smallHash, "setoption name Search value "+t.Name()[strings.Index(t.Name(), "/")+1:])...)
			client := &tchess{gui: g}
			for _, position := range []string{"startpos", "startpos moves h2e2", mateInOne, matedInOne} {
				for _, limit := range []string{"depth 5", "nodes 40", "movetime 1", "movetime 20"} {
					if !client.keepsTheMove(position, limit) {
						t.Errorf("in %s, the move for %s under %s would be dropped", greeting, position, limit)
					}
				}
			}
		}
	})
}

func TestTheClockRunsFromTheCommandsArrival(t *testing.T) {
	const delay = 200 * time.Millisecond
	config := inMemory()
	load := config.Load
	config.Load = func(name string) (*nn.Network, error) {
		time.Sleep(delay)
		return load(name)
	}
	// The search's time has run out by when the network is there.
	g := connectTo(t, config)
	if lines := g.ask(fmt.Sprint("go movetime ", delay.Milliseconds()/2)); lines.count("info depth") != 1 {
		t.Errorf("want one iteration, got:\n%v", lines)
	}
	// A search that has waited behind another still gets its time.
	g.send("go movetime 100", "go movetime 100")
	if g.ask(); g.ask().count("info depth") < 2 {
		t.Error("the second search had no time")
	}
}

func TestTheBenchFollowsTheSearch(t *testing.T) {
	t.Cleanup(func(limits protocol.Limits) func() { return func() { benchLimits = limits } }(benchLimits))
	benchLimits.Depth = 3
	nodes := func(settings ...string) int {
		config := inMemory()
		config.Settings = settings
		b := must(Bench(t.Context(), config))
		if !regexp.MustCompile(`^\d+ nodes \d+ nps$`).MatchString(b.String()) {
			t.Errorf("%q is not in OpenBench's form", b)
		}
		return b.Nodes
	}
	if plain, same, changed := nodes(), nodes("Threads=3", "Skill Level=1"), nodes("futility=400"); plain != same || plain == changed {
		t.Errorf("got %d, %d and %d nodes, want only a constant to change them", plain, same, changed)
	}
}
