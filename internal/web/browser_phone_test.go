package web

import (
	"fmt"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// These steps of TestBrowser try the page on small screens.

func scrollsWithoutFlipping(b tab) {
	b.begin("banqi", "", "")
	x, y := b.at("c1")
	// A browser that takes a touch for a scroll cancels its pointer.
	b.await(fmt.Sprintf(`["pointerdown", "pointercancel"].every(type => $("#board").dispatchEvent(new PointerEvent(type, {clientX: %v, clientY: %v})))`, x, y))
	b.touch("d1")
	b.awaitText("#moves", "翻 d1")
	b.await(`$("[data-square=c1]").dataset.piece === "X" && getComputedStyle($("#board")).touchAction === "manipulation"`)
}

func fitsEveryScreen(b tab) {
	b.paste("1. h2e2 {a comment\nof two lines} i9i8 2. h0g2 i8b8 3. b2b8")
	b.click("#review")
	b.awaitText("#accuracy", "红方")
	for _, size := range [][2]int64{{1280, 800}, {390, 740}, {320, 568}, {740, 360}} {
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		for _, name := range []string{"training", "play", "games"} {
			b.click(`[href="#` + name + `"]`)
			b.await(`$("nav [aria-current=true]").hash === "#` + name + `" && document.documentElement.scrollWidth <= innerWidth`)
			b.await(`$$(".card, #moves, #stored, .scroll").every(box => box.scrollWidth <= box.clientWidth + 1)`)
			b.await(`(scrollTo(0, 0), $$("#board, #forward").every(part => part.getBoundingClientRect().bottom <= innerHeight))`)
			for _, scheme := range []string{"light", "dark"} {
				b.paint(scheme)
				b.snap(fmt.Sprintf("%s-%d-%s", name, size[0], scheme))
			}
		}
		b.click("#first")
		top := evaluate[float64](b, `$("#forward").getBoundingClientRect().top`)
		b.click("#forward")
		b.await(fmt.Sprintf(`$("#comment").textContent && $("#forward").getBoundingClientRect().top === %v`, top))
	}
	b.await(`[...document.fonts].every(font => font.status === "loaded")`)
	b.await(`performance.getEntriesByType("resource").every(entry => entry.name.startsWith(location.origin)) && location.search === ""`)
}

func (b tab) paint(scheme string) {
	b.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	check(b, err)
}
