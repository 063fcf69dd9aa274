package web

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// patience is far beyond what any step takes, so that a loaded machine passes.
const patience = 2 * time.Minute

// A tab is Chromium on the page of a server of its own.
type tab struct {
	*testing.T
	ctx context.Context
	*relay
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CHUHE_NEED_CHROMIUM") != "" {
		t.Fatal("CHUHE_NEED_CHROMIUM is set, and Chromium is not on the PATH")
	}
	t.Skip("the browser tests need chromium, chromium-browser or google-chrome on the PATH")
	return ""
}

// A relay serves whichever site it has now, and can lose answers as a bad network does.
type relay struct {
	site atomic.Pointer[site]
	// losing, if set, ends the paths whose answers are lost.
	losing atomic.Pointer[string]
}

// restart stands for a new process on the same port.
func (r *relay) restart(dir string) {
	s := newSite(dir)
	s.reviewNodes = 2000
	r.site.Store(s)
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	routes := r.site.Load().routes()
	if end := r.losing.Load(); end != nil && strings.HasSuffix(request.URL.Path, *end) {
		routes.ServeHTTP(httptest.NewRecorder(), request)
		// Headers come first, or the browser would send the request again by itself.
		w.Header().Set("Content-Length", "100")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
	routes.ServeHTTP(w, request)
}

func openTab(t *testing.T, chromium, dir string) tab {
	r := new(relay)
	r.restart(dir)
	server := httptest.NewServer(newGuard("127.0.0.1", false, "a token").wrap(r))
	t.Cleanup(server.Close)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.NoSandbox, chromedp.DisableGPU,
		chromedp.WindowSize(1280, 960), chromedp.WSURLReadTimeout(patience), chromedp.StartTimeout(patience), chromedp.Flag("accept-lang", "en"))
	ctx, stopBrowser := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := tab{t, ctx, r}
	b.do(chromedp.Navigate(server.URL + "/?token=a+token"))
	b.await(`$$("[data-piece]").length === 32`)
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	check(b, chromedp.Do(b.ctx, steps...))
}

// evaluate gives an expression $ and $$, as the browser's console does.
func evaluate[T any](b tab, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](
		"(($, $$) => "+expression+")(s => document.querySelector(s), s => [...document.querySelectorAll(s)])"))
	check(b, err)
	return value
}

func (b tab) await(condition string) {
	b.Helper()
	for deadline := time.Now().Add(patience); !evaluate[bool](b, "Boolean("+condition+")"); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("never true: %s\nThe page says:\n%s", condition, evaluate[string](b, "document.body.innerText"))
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
	old := evaluate[string](b, `$("#desk").dataset.table`)
	b.set("setup-game", game)
	b.set("setup-network", network)
	b.set("setup-fen", fen)
	b.click("#start")
	b.await(fmt.Sprintf(`($("dialog[open] [value=yes]")?.click(), $("#desk").dataset.table !== %q)`, old))
}

// at returns where a square of an unflipped board is on the screen.
func (b tab) at(square string) (x, y float64) {
	b.Helper()
	point := evaluate[[]float64](b, fmt.Sprintf(`{
		const top = $("#desk.banqi") ? 3 : 9;
		const p = new DOMPoint(100 * %d, 100 * (top - %d)).matrixTransform($("#board").getScreenCTM());
		return [p.x, p.y];
	}`, square[0]-'a', square[1]-'0'))
	return point[0], point[1]
}

func (b tab) touch(squares ...string) {
	b.Helper()
	for _, square := range squares {
		b.do(chromedp.MouseClickXY(b.at(square)))
	}
}

func (b tab) drag(from, to string) {
	b.Helper()
	event := func(kind input.DispatchMouseEventType, square string) {
		x, y := b.at(square)
		b.do(chromedp.MouseEvent(kind, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
	event(input.DispatchMouseEventTypeMousePressed, from)
	event(input.DispatchMouseEventTypeMouseMoved, to)
	event(input.DispatchMouseEventTypeMouseReleased, to)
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
	b.click(`[href="#games"]`)
	b.await(`$("nav [aria-current=true]").hash === "#games" && $("#resign").hidden`)
	old := evaluate[string](b, `$("#desk").dataset.table`)
	b.set("paste", text)
	b.click("#paste-open")
	b.await(fmt.Sprintf(`$("#desk").dataset.table !== %q || !$("#error").hidden`, old))
}

func (b tab) reload() {
	b.Helper()
	b.await(`(document.body.dataset.old = "yes")`)
	b.do(chromedp.Reload())
	b.await(`!document.body.dataset.old && $("[data-piece]")`)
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
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		check(b, err)
		check(b, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o666))
	}
}

var screenshots = flag.String("screenshots", "", "a folder for pictures of the page at each size")
