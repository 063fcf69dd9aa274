package web

import (
	"fmt"
	"strings"
	"time"
)

// These cases of TestBrowser see that the page loses nothing.

func outlivesItsWindow(b tab) {
	first := b.openAnother()
	first.await(`$("#game-view").dataset.table`)
	first.typeMoves("h2e2")
	first.awaitPlies(2)
	moves := evaluate[string](first, `$("#moves").textContent`)
	first.awaitText("#saved-games", "2 plies")
	check(b, first.close())

	second := b.openAnother()
	second.awaitText("#moves", moves)
	second.typeMoves("i0i1")
	second.awaitPlies(4)

	second.begin("banqi", "", "")
	second.click("#saved-games .open")
	second.awaitText("#moves", moves)
}

func keepsTheGamesOfTwoWindows(b tab) {
	b.begin("xiangqi", "", "")
	b.typeMoves("h2e2")
	other := b.openAnother()
	other.awaitPlies(1)
	other.typeMoves("h9g7")
	b.typeMoves("h7e7")
	b.await(`$$("#saved-games .open").length === 2`)
	b.restart("")
	b.reload()
	b.awaitText("#moves", "C2.5C8.5")
	other.reload()
	other.awaitText("#moves", "C2.5H8+7")
}

func outlivesTheServer(b tab) {
	b.begin("jieqi", "builtin", "")
	b.losing.Store(new("/move"))
	b.touch("a3", "a4")
	b.awaitPlies(2)
	b.losing.Store(nil)
	before := evaluate[string](b, `$("#moves").textContent`)

	b.down.Store(true)
	b.restart("")
	b.touch("i3", "i4")
	b.awaitText("#status", "Waiting for the server")
	b.awaitText("#trouble", "does not answer")
	if pgn := b.saved(); !strings.Contains(pgn, "1. a3a4") {
		b.Errorf("with no server, the game is saved as\n%s", pgn)
	}
	b.down.Store(false)
	b.awaitText("#status", "Your move")
	b.restart("")
	b.typeMoves("e0e1")
	b.awaitPlies(4)
	b.awaitText("#moves", before)
}

func survivesAReload(b tab) {
	b.set("setup-level", "5")
	b.paste(`[Red "a"] h2e2 h9g7 h0g2 * [Red "b"] c3c4`)
	b.click("#forward")
	b.click("#flip")
	// A read waits for the writes before it, which a busy browser may not have begun when it is told to reload.
	b.await(`(import(new URL("storage.js", location)).then((s) => s.entries()).then(() => window.stored = true), window.stored)`)
	b.restart("")
	b.reload()
	b.await(`$("#moves [aria-current=true]")?.textContent === "C2.5" && $("#far").textContent.includes("aRed") && $("#setup-level").value === "5" && $$("#file-games button").length === 2`)
}

func keepsItsOpponent(b tab) {
	run := newTrainer(b.T, "gate.enabled=false")
	run.train(1)
	b.restart(run.Path)
	b.reload()
	b.begin("xiangqi", "champion", "")
	b.typeMoves("h2e2")
	b.awaitPlies(2)
	b.networks(`count().onsuccess = (event) => { window.done = event.target.result === 1; }`)
	run.train(1)

	for i, dir := range []string{"", run.Path} {
		b.restart(dir)
		b.reload()
		b.typeMoves([]string{"i0i1", "a0a1"}[i])
		b.awaitPlies(4 + 2*i)
		b.awaitText("#far", "Generation 1 ·")
	}

	b.networks(`clear().onsuccess = () => { window.done = true; }`)
	b.restart("")
	b.click("#undo")
	b.awaitPlies(4)
	b.typeMoves("a0a1")
	b.awaitText("#trouble", "opponent, gen-1, is not in the run")
	b.replacing(func() { b.click("#play-from") })
	b.awaitPlies(6)
	b.awaitText("#far", "Built-in network")
}

// networks repeats a request to the browser's store of networks until it sets window.done.
func (b tab) networks(request string) {
	b.Helper()
	b.await(`window.done || (indexedDB.open("chuhe").onsuccess = (event) => { event.target.result.transaction("networks", "readwrite").objectStore("networks").` + request + `; }, false)`)
}

func waitsForTheServer(b tab) {
	b.typeMoves("h2e2")
	b.awaitPlies(2)
	b.down.Store(true)
	b.click(`[href="#games"]`)
	b.awaitText("#status", "Waiting for the server")
	b.await(`getComputedStyle($("#board")).visibility === "hidden"`)
	b.snap("waiting")
	b.down.Store(false)
	b.await(`$("#game-view.study:not(.vacant)")`)
	b.typeMoves("c3c4")
	b.awaitPlies(1)

	b.goTo("play")
	b.down.Store(true)
	b.restart("")
	b.reloadUntil(`$("#status").textContent.includes("Waiting")`)
	b.down.Store(false)
	b.awaitText("#moves", "C2.5")
	b.awaitPlies(2)
}

func keepsTheClock(b tab) {
	b.set("setup-clock", "3+2")
	b.begin("xiangqi", "", "")
	b.typeMoves("h2e2", "h9g7")
	// Red thinks for 20 seconds, by the page's own time.
	b.await(`(now => performance.now = () => now() + 20_000)(performance.now.bind(performance))`)
	b.await(`$("#clock0").textContent <= "2:42"`)
	time.Sleep(500 * time.Millisecond)
	b.restart("")
	b.reload()
	if left := evaluate[string](b, `$("#clock0").textContent`); left > "2:42" || left < "2:00" {
		b.Errorf("Red has %s left, want a little under 2:42", left)
	}
	b.click("#undo")
	b.awaitPlies(1)
	b.awaitText("#clock0", "3:02")
}

func opensWhatTheFirstVersionSaved(b tab) {
	b.await(fmt.Sprintf(`(Object.entries(%s).forEach(([key, value]) => sessionStorage.setItem(key, value)), true)`, golden(b, "session-1.json")))
	b.down.Store(true)
	b.reloadUntil(`$("#status").textContent.includes("Waiting")`)
	b.down.Store(false)
	for range 2 {
		b.reload()
		b.goTo("play")
		b.awaitText("#moves", "1.C2.5")
		b.awaitText("#far", "Built-in network · level 3")
		b.await(`$("#clock0").textContent < "3:02"`)
		b.goTo("games")
		b.awaitText("#moves", "1.C2.5central 1.H8+71…C8.5 2.H2+3 2.H2+31-0")
		b.awaitText("#moves .variation [aria-current=true]", "H2+3")
		b.await(`$("#far .dot.red") && sessionStorage.getItem("games game") === null`)
	}
}
