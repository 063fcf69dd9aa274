package web

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// TestBrowser takes one tab through the page, as starting Chromium is the slow part.
func TestBrowser(t *testing.T) {
	chromium, run := findChromium(t), newTrainer(t)
	first := openTab(t, chromium, run.Path)
	for _, step := range []struct {
		name string
		test func(tab)
	}{
		{"replies", getsReplies}, {"keyboard", finishesAGameByKeyboard}, {"analysis", drawsArrows},
		{"training", func(b tab) { seesAChartGrow(b, run) }}, {"runs", func(b tab) { tellsRunsApart(b, run) }},
		{"record", opensARecord}, {"flaws", keepsFlawsInView}, {"review", reviewsAGame}, {"two people", endsAGameOfTwoPeople},
		{"restart", outlivesTheServer}, {"reload", survivesAReload}, {"refusals", explainsRefusals}, {"touch", scrollsWithoutFlipping}, {"phone", fitsEveryScreen},
	} {
		t.Run(step.name, func(t *testing.T) {
			b := tab{t, first.ctx, first.relay}
			if step.test(b); !evaluate[bool](b, `$("#error").hidden`) {
				t.Errorf("the page shows an error: %s", evaluate[string](b, `$("#error").textContent`))
			}
		})
	}
}

func getsReplies(b tab) {
	b.touch("h2")
	b.await(`$$(".target").length === 12`)
	b.touch("e2")
	b.awaitPlies(2)
	b.await(`$("[data-square=e2]").dataset.piece === "C" && $$(".trail").length === 2`)
	b.click("#undo")
	b.awaitPlies(0)

	b.begin("jieqi", "builtin", "")
	b.await(`$$("#board .covered").length === 30`)
	b.drag("a3", "a4")
	b.awaitPlies(2)
	b.await(`/^a3-a4 [仕相俥傌炮兵]$/.test($("#moves button").textContent) && $("#rules svg")`)
	b.awaitText("#far", "Built-in network · level 3Black")

	for _, game := range []string{"banqi", "banqi-simple"} {
		b.begin(game, "builtin", "")
		b.touch("c1")
		b.awaitPlies(2)
		b.await(`$$("#board .covered").length < 32 && $("[data-square=c1]")?.dataset.piece !== "X"`)
	}
}

func finishesAGameByKeyboard(b tab) {
	b.begin("xiangqi", "builtin", mateInOne)
	b.do(chromedp.Focus(chromedp.CSS("#board")))
	for key, times := range map[string]int{kb.ArrowRight: 4, kb.ArrowUp: 7} {
		for range times {
			b.do(chromedp.KeyEvent(key))
		}
	}
	b.awaitText("#spoken", "i7, Red chariot")
	b.do(chromedp.KeyEvent(kb.Enter + kb.ArrowUp + kb.ArrowUp + kb.Enter))
	b.awaitText("#status", "You win · checkmate")
	b.await(`$(".check")`)
}

func drawsArrows(b tab) {
	b.begin("xiangqi", "", "")
	b.click("#analyse")
	b.await(`$$(".arrow").length === 3 && $$("#analysis .line").length === 3`)
	b.click("#analyse")
	b.await(`!$(".arrow")`)
}

func seesAChartGrow(b tab, run trainer) {
	run.t = b.T
	b.click(`[href="#training"]`)
	for _, points := range []string{"1", "2"} {
		run.train(1)
		b.await(`$("#chart-valueLoss .uplot")?.dataset.points === "` + points + `" && $$("#gates tr").length === 1 + ` + points)
	}
	b.click(`[href="#games"]`)
	b.await(`$("#stored [aria-current=true]") && $("#curve polygon")`)
}

func opensARecord(b tab) {
	const markup = "<img src=x><b>bold</b>"
	path := filepath.Join(b.TempDir(), "game.pgn")
	check(b, os.WriteFile(path, []byte(`[Red "`+markup+`"]`+"\n1. 炮二平五 {"+markup+"} 马８进７ 1-0\n"), 0o666))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
	b.awaitText("#near", markup)
	b.awaitPlies(2)
	b.click("#forward")
	b.awaitText("#comment", markup)
	b.await(`!$("img") && $("[data-square=e2]")`)

	b.set("paste", mateInOne)
	b.click("#paste-open")
	b.await(`$$("[data-piece]").length === 4`)
}
