package web

import "fmt"

// These cases of TestBrowser try the page on small screens.

func scrollsWithoutFlipping(b tab) {
	b.begin("banqi", "", "")
	p := b.at("c1")
	// A browser that takes a touch for a scroll cancels its pointer.
	b.await(fmt.Sprintf(`["pointerdown", "pointercancel"].every(type => $("#board").dispatchEvent(new PointerEvent(type, {clientX: %v, clientY: %v})))`, p.X, p.Y))
	b.touch("d1")
	b.awaitText("#moves", "flip d1")
	b.await(`$("[data-square=c1]").dataset.piece === "X" && getComputedStyle($("#board")).touchAction === "manipulation"`)
}

// hintFits puts the move box's hint in as its text, which makes a box that is too narrow scroll.
const hintFits = `(box => {
	box.value = box.placeholder;
	const fits = box.scrollWidth <= box.clientWidth;
	box.value = "";
	return fits;
})($("#typed-move"))`

func fitsEveryScreen(b tab) {
	screen, ok := b.window.(chromiumWindow)
	if !ok {
		b.Skip("only Chromium takes on a phone's size")
	}
	run := newTrainer(b.T)
	run.train(1)
	b.restart(run.Path)
	b.paste(`[Red "许银川"] [Black "赵国荣"] [Event "全国个人赛"] 1. h2e2 {a comment} (1. c3c4 g6g5 (1... b7c7!)) i9i8 2. h0g2 i8b8 3. b2b8 1-0 [Red "b"] c3c4`)
	b.click("#review")
	b.awaitText("#accuracy", "Red")
	for _, language := range []string{"en", "zh"} {
		for _, size := range [][2]int64{{1280, 800}, {390, 740}, {320, 568}, {740, 360}} {
			check(b, screen.emulate(size[0], size[1], map[string]string{"en": "light", "zh": "dark"}[language]))
			b.click("#first")
			top := evaluate[float64](b, `(scrollTo(0, 0), $("#forward").getBoundingClientRect().top)`)
			b.click("#moves .blunder")
			b.await(fmt.Sprintf(`$("#remark").textContent && $("#forward").getBoundingClientRect().top === %v`, top))
			for _, name := range []string{"training", "play", "games"} {
				b.goTo(name)
				b.snap(fmt.Sprintf("%s-%d-%s", name, size[0], language))
				b.await(`document.documentElement.scrollWidth <= innerWidth && ` + hintFits)
				b.await(`$$(".card, #moves, .games, .scroll").every(box => box.scrollWidth <= box.clientWidth + 1)`)
				b.await(`$$("#board, #forward, #remark").every(part => part.getBoundingClientRect().bottom <= innerHeight)`)
			}
		}
		b.click("#language")
	}
	b.await(`[...document.fonts].every(font => font.status === "loaded")`)
	b.await(`performance.getEntriesByType("resource").every(entry => entry.name.startsWith(location.origin)) && location.search === ""`)
}
