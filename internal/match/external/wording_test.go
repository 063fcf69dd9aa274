package external

import (
	"reflect"
	"testing"
	"time"

	"chuhe/internal/play/protocol"
)

const ms = time.Millisecond

func TestRequests(t *testing.T) {
	clocks := protocol.Limits{Own: protocol.Clock{Left: 9000 * ms, Increment: 100 * ms}, Opponent: protocol.Clock{Left: 2500 * ms}}
	for _, c := range [][2]string{
		{uci{}.setOption("Skill Level", "3"), "setoption name Skill Level value 3"},
		{uci{}.setOption("Clear Hash", ""), "setoption name Clear Hash"},
		{ucci{}.setOption("hashsize", "64"), "setoption hashsize 64"},
		{positionCommand("", nil), "position startpos"},
		{positionCommand("F w", []string{"a0a1", "a9a8"}), "position fen F w moves a0a1 a9a8"},
		{uci{}.search(protocol.Limits{Nodes: 5, MoveTime: 20 * ms}, true, true), "go movetime 20 nodes 5"},
		{uci{}.search(protocol.Limits{Depth: 3}, true, true), "go depth 3"},
		{uci{}.search(clocks, true, true), "go wtime 9000 btime 2500 winc 100 binc 0"},
		{uci{}.search(clocks, false, true), "go wtime 2500 btime 9000 winc 0 binc 100"},
		{uci{}.search(protocol.Limits{Own: protocol.Clock{Left: 1, MovesToGo: 2}}, true, true), "go wtime 1 btime 1 winc 0 binc 0 movestogo 2"},
		{ucci{}.search(clocks, true, true), "go time 9000 increment 100 opptime 2500 oppincrement 0"},
		{ucci{}.search(clocks, true, false), "go time 9 increment 0 opptime 2 oppincrement 0"},
		{ucci{}.search(protocol.Limits{MoveTime: 20 * ms}, true, true), "go time 20 movestogo 1"},
		{ucci{}.search(protocol.Limits{Nodes: 7}, true, true), "go nodes 7"},
		{ucci{}.search(protocol.Limits{Depth: 2}, true, true), "go depth 2"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestIdentity(t *testing.T) {
	var got identity
	for _, line := range []string{"Welcome to Fake", "", "id name Fake  1.0", "id author Me"} {
		got.read(line)
	}
	got.read("option name Move Overhead type spin default 30 min 0 max 5000")
	got.read("option name UCI_Variant type combo default chess var chess var xiangqi")
	got.read("option usemillisec type check default false")
	want := identity{"Fake 1.0", []offer{{name: "Move Overhead"}, {name: "UCI_Variant", choices: []string{"chess", "xiangqi"}}, {name: "usemillisec"}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if option, ok := got.option("move overhead"); !ok || option.name != "Move Overhead" {
		t.Errorf("found %+v, want Move Overhead", option)
	}
}

func FuzzIdentity(f *testing.F) {
	f.Add("option name type var")
	f.Add("id name")
	f.Fuzz(func(t *testing.T, line string) {
		var id identity
		if id.read(line); len(id.options) > 0 && id.options[0].name == "" {
			t.Error("an option has no name")
		}
	})
}
