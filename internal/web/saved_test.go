package web

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func golden(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	return string(text)
}

// firstVersion returns what the first release's page saved of a tab's game.
func firstVersion(t testing.TB, tab string) string {
	var session map[string]string
	check(t, json.Unmarshal([]byte(golden(t, "session-1.json")), &session))
	var stored struct{ Memento json.RawMessage }
	check(t, json.Unmarshal([]byte(session[tab+" game"]), &stored))
	return string(stored.Memento)
}

func TestGoldenSavedGames(t *testing.T) {
	v := visit(t, "")
	if at := fetch[view](v, "POST /api/restore", firstVersion(t, "play")); len(at.Frames) != 3 || at.Level != 3 || !at.Clock.Running || at.Clock.Seconds[0] < 170 {
		t.Errorf("the first version's game came back as %+v, want two plies at level 3 with the clock running", at)
	}
	study := fetch[view](v, "POST /api/restore", firstVersion(t, "games"))
	if got, want := v.moveText(study), "1. H2-E2 {central} 1. ... H9-G7 (1. ... H7-E7 2. H0-G2) 2. H0-G2 1-0"; got != want {
		t.Errorf("the first version's study came back as %s, want %s", got, want)
	}
	saved := strings.TrimSpace(golden(t, "saved-2.json"))
	if at := fetch[view](v, "POST /api/restore", saved); encode(at.Saved) != saved || at.Reason != reasonResigned || at.Accuracy == nil {
		t.Errorf("the second version's game came back as\n%s\nwant it resigned, reviewed and unchanged", encode(at.Saved))
	}
	v.refused("POST /api/restore", `{"version":3,"novelty":1}`, 400, "newer version")
}

func TestTakingBackRewindsTheClocksOfARestoredGame(t *testing.T) {
	v, now := visit(t, ""), time.Unix(0, 0)
	v.now = func() time.Time { return now }
	at := v.open(setup{Game: "xiangqi", Seconds: 60, Increment: 2})
	for _, m := range []string{"h2e2", "h9g7", "h0g2"} {
		now = now.Add(10 * time.Second)
		at = v.play(at, m)
	}
	at = v.reopen(at)
	for _, want := range []clockView{{[2]float64{52, 52}, true}, {[2]float64{62, 50}, true}, {[2]float64{60, 60}, false}} {
		if at = v.act(at, "undo", tableRequest{}); *at.Clock != want {
			t.Errorf("after %d plies the clock is %v, want %v", len(at.Path), at.Clock, want)
		}
	}
}

func TestARestoredGameHasTheSameOpponentOrNone(t *testing.T) {
	run, other := newTrainer(t, "gate.enabled=false"), newTrainer(t, "gate.enabled=false", "seed=2")
	run.train(1)
	other.train(1)
	first := visit(t, run.Path)
	at := first.open(setup{Game: "xiangqi", Network: "champion", Level: 1, Seat: 1})
	file := first.call("GET /api/tables/"+at.ID+"/opponent", "").Body.String()
	another := first.call("GET /api/tables/"+first.open(setup{Game: "xiangqi", Network: "gen-0", Level: 1}).ID+"/opponent", "").Body.String()
	run.train(1)
	for _, dir := range []string{"", other.Path} {
		v := visit(t, dir)
		again := v.reopen(at)
		table := "POST /api/tables/" + again.ID
		v.refused(table+"/reply", "", 400, "gen-1, is not in the run")
		v.refused(table+"/opponent", another, 400, "not this game's opponent")
		v.refused(table+"/opponent", file[:100], 400, "the stored opponent is")
		fetch[struct{}](v, table+"/opponent", file)
		if len(v.act(again, "reply", tableRequest{}).Frames) != 2 {
			t.Error("the stored opponent made no move")
		}
	}
	v := visit(t, run.Path)
	if at = v.act(v.reopen(at), "reply", tableRequest{}); at.Network != "gen-1" || len(at.Frames) != 2 {
		t.Errorf("%s made %d moves, want one by gen-1", at.Network, len(at.Path))
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(firstVersion(f, "play"))
	f.Add(firstVersion(f, "games"))
	f.Add(golden(f, "saved-2.json"))
	f.Add(`{"version":2,"setup":{"study":true},"record":"[Game \"jieqi\"] b2b9P (a3a4R)","path":[1],"notes":{"0":{"ending":{"result":3}},"1":{"review":{"line":[1]},"search":{}}}}`)
	f.Fuzz(func(t *testing.T, saved string) {
		v := visit(t, "")
		w := v.call("POST /api/restore", strings.ReplaceAll(saved, "builtin", "gen-1"))
		var at view
		if w.Code != http.StatusOK {
			return
		}
		check(t, json.Unmarshal(w.Body.Bytes(), &at))
		if again := v.reopen(at); again.last().FEN != at.last().FEN {
			t.Errorf("%s came back as %s", at.last().FEN, again.last().FEN)
		}
	})
}
