package web

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// patience is far beyond what any step takes, so that a loaded machine passes.
const patience = time.Minute

// A window is one of a real browser.
type window interface {
	navigate(url string) error
	refresh() error
	evaluate(expression string, result any) error
	// drag presses the mouse and lets go, so it is a click if the points are the same.
	drag(from, to point) error
	press(key rune) error
	upload(selector, path string) error
	screenshot() ([]byte, error)
	// another opens a blank window of the same browser.
	another() (window, error)
	close() error
}

type point struct{ X, Y float64 }

// Keys that type nothing, by their codes in WebDriver.
const (
	keyEnter = '\uE007'
	keyUp    = '\uE013'
	keyRight = '\uE014'
)

// A tab is a window on the page of a server of its own. So it also has a store of its own.
type tab struct {
	*testing.T
	window
	*relay
	url string
}

// A relay serves whichever site it has now, and can lose answers as a bad network does.
type relay struct {
	site atomic.Pointer[site]
	// losing, if set, ends the paths whose answers are lost.
	losing atomic.Pointer[string]
	// down stands for a server that has stopped, though the page's own files still come.
	down atomic.Bool
}

// restart stands for a new process on the same port.
func (r *relay) restart(dir string) {
	s := newSite(dir)
	s.reviewNodes = 2000
	r.site.Store(s)
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	routes := r.site.Load().routes()
	down := r.down.Load() && strings.HasPrefix(request.URL.Path, "/api/")
	if end := r.losing.Load(); down || end != nil && strings.HasSuffix(request.URL.Path, *end) {
		if !down {
			routes.ServeHTTP(httptest.NewRecorder(), request)
		}
		// Headers come first, or the browser would send the request again by itself.
		w.Header().Set("Content-Length", "100")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
	routes.ServeHTTP(w, request)
}

// openTab opens the page in a new window of a browser.
func openTab(t *testing.T, browser window, dir string) tab {
	r := new(relay)
	r.restart(dir)
	server := httptest.NewServer(newGuard("127.0.0.1", false, "a token").wrap(r))
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)
	b := tab{t, browser, r, server.URL + "/?token=a+token"}.openAnother()
	b.await(`$$("[data-piece]").length === 32`)
	return b
}

// openAnother opens the same page in a new window.
func (b tab) openAnother() tab {
	b.Helper()
	w, err := b.another()
	check(b, err)
	b.Cleanup(func() { _ = w.close() }) // the test may have closed it
	b.window = w
	check(b, b.navigate(b.url))
	return b
}

// evaluate gives an expression $ and $$, as the browser's console does.
func evaluate[T any](b tab, expression string) (value T) {
	b.Helper()
	check(b, b.evaluate("(($, $$) => "+expression+")(s => document.querySelector(s), s => [...document.querySelectorAll(s)])", &value))
	return value
}

func (b tab) await(condition string) {
	b.Helper()
	for deadline := time.Now().Add(patience); !evaluate[bool](b, "Boolean("+condition+")"); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("never true: %s\nThe page says:\n%s", condition, evaluate[string](b, `$$("aside, #training-tab, #error").map(part => part.checkVisibility() ? part.innerText : "").join("")`))
		}
	}
}

func (b tab) awaitText(selector, text string) {
	b.Helper()
	b.await(fmt.Sprintf("$(%q)?.textContent.includes(%q)", selector, text))
}

func (b tab) awaitPlies(n int) {
	b.Helper()
	b.await(fmt.Sprintf(`$$("#moves button").length === %d`, n))
}

func (b tab) click(selector string) {
	b.Helper()
	b.await(fmt.Sprintf("$(%[1]q) && ($(%[1]q).click(), true)", selector))
}

func (b tab) set(id, value string) {
	b.Helper()
	b.await(fmt.Sprintf(`($("#%[1]s").value = %[2]q, $("#%[1]s").dispatchEvent(new Event("change", {bubbles: true})))`, id, value))
}

// begin starts a game, and waits until it has replaced the last.
func (b tab) begin(game, network, fen string) {
	b.Helper()
	b.set("setup-game", game)
	b.set("setup-network", network)
	b.set("setup-fen", fen)
	b.replacing(func() { b.click("#start") })
}

// at returns where a square of an unflipped board is on the screen.
func (b tab) at(square string) point {
	b.Helper()
	return evaluate[point](b, fmt.Sprintf(`{
		const top = $("#game-view.banqi") ? 3 : 9;
		const p = new DOMPoint(100 * %d, 100 * (top - %d)).matrixTransform($("#board").getScreenCTM());
		return {x: p.x, y: p.y};
	}`, square[0]-'a', square[1]-'0'))
}

func (b tab) touch(squares ...string) {
	b.Helper()
	for _, square := range squares {
		check(b, b.drag(b.at(square), b.at(square)))
	}
}

func (b tab) typeInto(selector, keys string) {
	b.Helper()
	b.await(fmt.Sprintf(`($(%q).focus(), true)`, selector))
	for _, key := range keys {
		check(b, b.press(key))
	}
}

// clickMove clicks the first move of the list whose text begins so.
func (b tab) clickMove(text string) {
	b.Helper()
	b.await(fmt.Sprintf(`(move => move && (move.click(), true))($$("#moves button").find(move => move.textContent.startsWith(%q)))`, text))
	b.awaitText("#moves [aria-current=true]", text)
}

// goTo shows a tab of the page with its game.
func (b tab) goTo(name string) {
	b.Helper()
	b.click(`[href="#` + name + `"]`)
	b.await(`$("#game-view").dataset.tab === "` + name + `" && ($("#game-view").hidden || $("#game-view").dataset.table)`)
}

// replacing waits until a step has put another game on the board, or shown an error.
func (b tab) replacing(step func()) {
	b.Helper()
	old := evaluate[string](b, `$("#game-view").dataset.table`)
	step()
	b.await(fmt.Sprintf(`($("dialog[open] [value=yes]")?.click(), $("#game-view").dataset.table !== %q || !$("#error").hidden)`, old))
}

// openFile opens a record in the tab of games.
func (b tab) openFile(content string) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "game.pgn")
	check(b, os.WriteFile(path, []byte(content), 0o666))
	b.goTo("games")
	b.replacing(func() { check(b, b.upload("#file", path)) })
}

func (b tab) typeMoves(moves ...string) {
	b.Helper()
	for _, move := range moves {
		b.set("typed-move", move)
		b.await(`($("#typed").requestSubmit(), true)`)
		b.await(`$("#typed-move").value === ""`)
	}
}

// paste opens a text in the tab of games.
func (b tab) paste(text string) {
	b.Helper()
	b.goTo("games")
	b.set("paste", text)
	b.replacing(func() { b.click("#paste-open") })
}

func (b tab) reload() {
	b.Helper()
	b.reloadUntil(`$("#game-view").dataset.table`)
}

func (b tab) reloadUntil(condition string) {
	b.Helper()
	b.await(`(document.body.dataset.old = "yes")`)
	check(b, b.refresh())
	b.await(`!document.body.dataset.old && ` + condition)
}

func (b tab) dismissError(text string) {
	b.Helper()
	b.await(`!$("#error").hidden`)
	b.awaitText("#error", text)
	b.click("#error")
}

// saved returns the file that the Save button makes.
func (b tab) saved() string {
	b.Helper()
	b.await(`(() => {
		window.saved = "";
		URL.createObjectURL = (blob) => { blob.text().then((text) => { window.saved = text; }); return "#"; };
		HTMLAnchorElement.prototype.click = function () { if (!this.download) HTMLElement.prototype.click.call(this); };
		$("#save").click();
		return true;
	})()`)
	b.await(`window.saved`)
	return evaluate[string](b, `window.saved`)
}

// snap saves a screenshot, if the flag names a folder for them.
func (b tab) snap(name string) {
	b.Helper()
	if *screenshots != "" {
		picture, err := b.screenshot()
		check(b, err)
		check(b, os.WriteFile(filepath.Join(*screenshots, strings.Split(b.Name(), "/")[1]+"-"+name+".png"), picture, 0o666))
	}
}

var screenshots = flag.String("screenshots", "", "a folder for pictures of the page at each size")
