package web

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"chuhe/game"
	"chuhe/game/all"
)

func TestEachGameIsPlayedToItsEndAndSaved(t *testing.T) {
	for _, name := range all.Names() {
		v := visit(t, "")
		at := v.open(setup{Game: name, Network: "builtin", Level: 2, Seat: game.Second})
		for at.Result == "*" {
			if legal := at.last().Legal; legal != nil {
				at = v.play(at, legal[len(at.Frames)%len(legal)])
			} else {
				at = v.act(at, "reply", tableRequest{})
			}
		}
		again := v.upload(v.pgn(at))
		if at.Reason == "" || again.Warnings != nil || again.Result != at.Result || again.last().FEN != at.last().FEN || again.Names != at.Names {
			t.Errorf("%s: %s (%s) at %s came back as %s at %s %v, want the same finished game", name, at.Result, at.Reason, at.last().FEN, again.Result, again.last().FEN, again.Warnings)
		}
	}
}

func TestTakeBackAndResign(t *testing.T) {
	v := visit(t, "")
	at := v.play(v.open(setup{Game: "xiangqi", Network: "builtin", Level: 1}), "炮二平五")
	v.refused("POST /api/tables/"+at.ID+"/move", `{"move":"h9g7","ply":1}`, 409, "not your turn")
	v.act(at, "reply", tableRequest{})
	if at = v.act(at, "resign", tableRequest{}); at.Result != "0-1" || at.Reason != reasonResigned || len(at.Frames) != 3 {
		t.Errorf("after resigning: %s, %s, %d frames; want 0-1, resignation, 3 frames", at.Result, at.Reason, len(at.Frames))
	}
	if at = v.act(at, "undo", tableRequest{}); at.Result != "*" || len(at.Frames) != 3 {
		t.Errorf("after taking back the resignation: %s, %d frames; want the game to go on with 3", at.Result, len(at.Frames))
	}
	if at = v.act(at, "undo", tableRequest{}); at.Result != "*" || len(at.Frames) != 1 || at.CanTakeBack || len(at.last().Legal) != 44 {
		t.Errorf("after taking back: %+v; want the start, with 44 moves and nothing to take back", at)
	}
}

func TestFullStrengthMatesWithinItsClock(t *testing.T) {
	v := visit(t, "")
	at := v.open(setup{Game: "xiangqi", FEN: "4k4/9/9/9/9/9/9/9/9/RR1K5 w", Network: "builtin", Level: len(levels), Seat: game.Second, Seconds: 5})
	for at.Result == "*" && len(at.Frames) < 20 {
		if legal := at.last().Legal; legal != nil {
			at = v.play(at, legal[0])
		} else {
			at = v.act(at, "reply", tableRequest{})
		}
	}
	if at.Result != "1-0" {
		t.Errorf("got %s (%s) at %s, want the two rooks to mate", at.Result, at.Reason, at.last().FEN)
	}
}

func TestClock(t *testing.T) {
	v, now := visit(t, ""), time.Unix(0, 0)
	v.now = func() time.Time { return now }
	at := v.open(setup{Game: "xiangqi", Seconds: 60, Increment: 2})
	for _, m := range []string{"h2e2", "h9g7"} {
		now = now.Add(10 * time.Second)
		at = v.play(at, m)
	}
	if want := (clockView{[2]float64{62, 52}, true}); *at.Clock != want {
		t.Errorf("the clock is %v, want %v", at.Clock, want)
	}
	now = now.Add(62 * time.Second)
	v.refused("POST /api/tables/"+at.ID+"/move", `{"move":"h0g2","ply":2}`, 409, "over")
	if at = fetch[view](v, "GET /api/tables/"+at.ID, ""); at.Result != "0-1" || at.Reason != reasonTime || at.Clock.Running {
		t.Errorf("after the flag fell: %s, %s, %v; want 0-1 on time, with the clock stopped", at.Result, at.Reason, at.Clock)
	}
}

// Whatever the deal, all that is sent must be a function of what the player saw.
func TestTheBrowserLearnsNoHiddenIdentity(t *testing.T) {
	for _, opponentSeat := range []game.Seat{game.First, game.Second, game.Chance} {
		sent := map[string]bool{}
		for deal := range uint64(20) {
			v := visit(t, "")
			// A face-up rook takes a covered piece.
			at := v.open(setup{Game: "jieqi", FEN: "xx2k4/9/9/9/9/9/9/9/9/R2K5 w r2a2c2p5n2b2"})
			table, err := v.tables.find(at.ID, true)
			check(t, err)
			table.deal = deal
			if v.play(at, "a0a9"); opponentSeat != game.Chance {
				table.setup.Network, table.setup.Seat = "builtin", opponentSeat.Other()
			}
			sent[strings.ReplaceAll(v.call("GET /api/tables/"+at.ID, "").Body.String(), at.ID, "")] = true
		}
		if capturer := opponentSeat == game.Second; (len(sent) > 1) != capturer {
			t.Errorf("with the network in seat %d, 20 deals look %d ways; want more than one only if the person captures", opponentSeat, len(sent))
		}
	}
}

func TestTakingBackAFlipShufflesAgain(t *testing.T) {
	v, seen := visit(t, ""), map[string]bool{}
	at := v.open(setup{Game: "banqi"})
	v.refused("POST /api/tables/"+at.ID+"/move", `{"move":"a0a0G"}`, 400, "not a move")
	for range 30 {
		seen[v.play(at, "a0a0").last().FEN] = true
		v.act(at, "undo", tableRequest{})
	}
	if len(seen) < 2 {
		t.Errorf("a0 was always the same: %v, want at least two pieces", seen)
	}
}

func TestBadRequestsAreNamed(t *testing.T) {
	v := visit(t, "")
	at := "POST /api/tables/" + v.open(setup{Game: "xiangqi"}).ID
	for body, message := range map[string]string{
		`{"game":"go"}`: "unknown", `{"fen":"9/9"}`: "9/9", `{"seat":2}`: "seat is 2", `{"seconds":-1}`: "seconds",
		`{"network":"builtin"}`: "level is 0", `{"network":"../champion","level":1}`: "unknown", `{"colour":1}`: "colour", `{`: "body",
	} {
		v.refused("POST /api/tables", body, 400, message)
	}
	v.refused(at+"/move", `{"move":"a0a5"}`, 400, "a0")
	v.refused(at+"/move", `{"ply":-1}`, 400, "ply is -1")
	v.refused(at+"/analysis", `{"ply":1}`, 400, "ply is 1")
	v.refused(at+"/undo", "", 400, "no move")
	v.refused(at+"/analysis", `{"network":"champion"}`, 404, "no run")
	v.refused("POST /api/records?name=a.pgn", "", 400, "a.pgn")
	v.refused("POST /api/tables", strings.Repeat(" ", maxRequestBytes+1), 413, "limit")
	v.refused("POST /api/records", strings.Repeat(" ", maxRecordBytes+1), 413, "limit")
}

func TestTheLongestUnusedTableCloses(t *testing.T) {
	const room = 4
	v := visit(t, "")
	v.budget = newBudget(room*(tableBytes+nodeBytes), v.tables.closeOldest)
	used, unused := v.open(setup{Game: "xiangqi"}), v.open(setup{Game: "xiangqi"})
	used = v.play(used, "h2e2")
	for range room - 1 {
		v.open(setup{Game: "banqi"})
	}
	v.play(used, "h9g7")
	v.refused("GET /api/tables/"+unused.ID, "", 404, "no longer open")
}

func TestAnalysisFindsAMate(t *testing.T) {
	v := visit(t, "")
	at := v.open(setup{Game: "xiangqi", FEN: mateInOne, Study: true})
	reports := slices.Collect(strings.Lines(v.call("POST /api/tables/"+at.ID+"/analysis", `{"network":"builtin"}`).Body.String()))
	var final analysis
	check(t, json.Unmarshal([]byte(reports[len(reports)-1]), &final))
	if best := final.Lines[0]; best.Mate != 1 || best.Win < 0.99 || v.play(at, best.Moves[0].Squares).Result != "1-0" {
		t.Errorf("the best line is %+v, want a mate in one", best)
	}
}

func TestSearchesAreCappedAndStopWhenTheirClientLeaves(t *testing.T) {
	v := visit(t, "")
	server := httptest.NewServer(v.routes())
	defer server.Close()
	path := "/api/tables/" + v.open(setup{Game: "xiangqi"}).ID + "/analysis"
	check(t, v.jobs.Acquire(t.Context(), maxJobs-1))
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+path, strings.NewReader(`{"network":"builtin"}`))
	check(t, err)
	response, err := server.Client().Do(request)
	check(t, err)
	defer response.Body.Close()
	_, err = bufio.NewReader(response.Body).ReadString('\n')
	check(t, err)
	v.refused("POST "+path, `{"network":"builtin"}`, 429, "busy")
	leave()
	soon, cancel := context.WithTimeout(t.Context(), analysisTime*2/3)
	defer cancel()
	if v.jobs.Acquire(soon, 1) != nil {
		t.Error("the search outlived its client")
	}
}

func FuzzRequests(f *testing.F) {
	f.Add(`{"game":"jieqi","study":true}`, `{"move":"b2b9"}`)
	f.Add(`{"game":"banqi","seconds":5}`, `{"move":"a0a0"}`)
	f.Add(`{"fen":"`+mateInOne+`"}`, `{"move":"i7i9"}`)
	f.Add("[Game \"jieqi\"]\n1. b2b9P *", `{"move":"a9b9","ply":1}`)
	f.Fuzz(func(t *testing.T, opening, tableRequest string) {
		v := visit(t, "")
		for _, route := range []string{"POST /api/tables", "POST /api/records"} {
			var opened struct {
				view
				View *view
			}
			w := v.call(route, opening)
			if w.Code != http.StatusOK {
				continue
			}
			check(t, json.Unmarshal(w.Body.Bytes(), &opened))
			at := *cmp.Or(opened.View, &opened.view)
			for _, action := range []string{"move", "undo", "comment", "promote", "move", "select", "delete", "resign"} {
				v.call("POST /api/tables/"+at.ID+"/"+action, tableRequest)
			}
			v.reopen(fetch[view](v, "GET /api/tables/"+at.ID, ""))
		}
	})
}
