package web

import (
	"context"
	"fmt"
	"os"
	"os/exec"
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

func openTab(t *testing.T, chromium, dir string) tab {
	server, err := Listen(Options{Addr: "127.0.0.1:0", Dir: dir, Token: "a token"})
	check(t, err)
	t.Cleanup(server.Close)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.NoSandbox, chromedp.DisableGPU,
		chromedp.WindowSize(1280, 960), chromedp.WSURLReadTimeout(patience), chromedp.StartTimeout(patience), chromedp.Flag("accept-lang", "en"))
	ctx, stopBrowser := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := tab{t, ctx}
	b.do(chromedp.Navigate(server.URL + "?token=a+token"))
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
	old := evaluate[string](b, `$("#save").href`)
	b.set("setup-game", game)
	b.set("setup-network", network)
	b.set("setup-fen", fen)
	b.click("#start")
	b.await(fmt.Sprintf(`$("#save").href !== %q`, old))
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
