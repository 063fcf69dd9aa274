package web

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// TestBrowser takes each browser through the page. Every case has its own window and server.
func TestBrowser(t *testing.T) {
	cases := map[string]func(tab){
		"replies": getsReplies, "keyboard": finishesAGameByKeyboard, "analysis": drawsArrows, "two people": endsAGameOfTwoPeople,
		"rules": explainsTheRules, "covered capture": showsACoveredCapture, "refusals": explainsRefusals,

		"record": opensARecord, "flaws": keepsFlawsInView, "tree": editsATree, "great tree": walksAGreatTree, "search": searchesAFile,
		"review": reviewsAGame, "remark": explainsTheClickedMove, "wrong result": doubtsAResult, "exact": statesExactResults,

		"closed window": outlivesItsWindow, "two windows": keepsTheGamesOfTwoWindows, "restart": outlivesTheServer, "reload": survivesAReload,
		"opponent": keepsItsOpponent, "server down": waitsForTheServer, "clock": keepsTheClock, "first version": opensWhatTheFirstVersionSaved,

		"training": showsARun, "trends": warnsOfTrends, "workers": listsWorkers,

		"touch": scrollsWithoutFlipping, "screens": fitsEveryScreen,
	}
	for name, start := range map[string]func(*testing.T) window{"chromium": startChromium, "webkit": startWebKit} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			browser := start(t)
			for _, name := range slices.Sorted(maps.Keys(cases)) {
				t.Run(name, func(t *testing.T) {
					b := openTab(t, browser, "")
					if cases[name](b); !evaluate[bool](b, `$("#error").hidden`) {
						t.Errorf("the page shows an error: %s", evaluate[string](b, `$("#error").textContent`))
					}
				})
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
	check(b, b.drag(b.at("a3"), b.at("a4")))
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
	b.typeInto("#board", strings.Repeat(string(keyRight), 4)+strings.Repeat(string(keyUp), 7))
	b.awaitText("#spoken", "i7, Red chariot")
	b.typeInto("#board", string([]rune{keyEnter, keyUp, keyUp, keyEnter}))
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

func endsAGameOfTwoPeople(b tab) {
	b.set("setup-clock", "3+2")
	b.begin("xiangqi", "", "")
	b.typeMoves("h2e2")
	b.click("#start")
	b.click("dialog[open] [value='']")
	b.click("#back")
	b.awaitText("#status", "Looking back: ply 0 of 1")
	b.click("#present")
	b.click("#undo")
	b.awaitPlies(0)
	b.awaitText("#clock0", "3:00")
	b.typeMoves("h2e2", "h9g7")
	for answer, status := range map[string]string{"1": "Red wins · resignation", "draw": "Draw · by agreement"} {
		b.click("#resign")
		b.awaitText("dialog[open]", "Red resignsBlack resigns")
		b.click("dialog[open] [value='" + answer + "']")
		b.awaitText("#status", status)
		b.restart("")
		b.reload()
		b.awaitText("#status", status)
		b.click("#undo")
		b.awaitText("#status", "Red to move")
		b.awaitPlies(2)
	}
}

func explainsTheRules(b tab) {
	b.await(`$("#rules-card").open && $$("#rules svg").length === 14 && $("[data-square=b0] title").textContent === "Red horse"`)
	b.awaitText("#rules", "Horse (H): one step")
	b.snap("rules")
	b.click("#rules-title")
	b.await(`localStorage.getItem("xiangqi rules") === "closed"`)
	b.reload()
	b.await(`!$("#rules-card").open`)
}

func showsACoveredCapture(b tab) {
	b.begin("jieqi", "", "")
	b.typeMoves("h2h9")
	b.awaitText("#moves", "×covered")
	b.awaitText("#rules", "neither sees what it was")
	b.await(`$("#near .captures .covered")`)
	b.begin("jieqi", "builtin", "")
	b.typeMoves("h2h9")
	b.await(`/×[士象車馬砲卒]/.test($("#moves button").textContent)`)
	b.awaitText("#rules", "Only the side that takes")
}

func explainsRefusals(b tab) {
	b.click("#language")
	for text, want := range map[string]string{
		"9/9/9/9 w": "FEN 有误：棋盘应有 10 行", "你好": "其中没有可读的棋谱", "1. 车一进五": "粘贴的内容：第 1 局第 1 步：车一进五 不合规则",
	} {
		b.paste(text)
		b.dismissError(want)
	}
	b.goTo("play")
	b.touch("a0", "a5")
	b.dismissError("a0 处的红俥现在不能走到 a5")
	b.begin("banqi", "", "XXXXXXXX/XXXXXXXX/XXXXXXXX/GsXXXXXX r A2E2R2H2C2S5g1a2e2r2h2c2s4")
	b.touch("b0")
	b.dismissError("现在轮到红方")
	b.touch("a0", "b0")
	b.dismissError("a0 处的红帥不能吃 b0 处的黑卒")
}
