package web

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"chuhe/internal/store/rundir"
)

// These steps of TestBrowser see that the page loses nothing and misstates nothing.

func tellsRunsApart(b tab, run trainer) {
	b.set("source", "gate")
	b.await(`$$("#stored button").some(row => row.textContent.includes("Candidate second"))`)
	b.await(`$("#stored button").textContent.includes("Candidate") && ($("#stored button").click(), true)`)
	b.await(`/Candidate/.test($(".table").textContent) && $("#stored [aria-current=true]").textContent.includes($$("#moves button").length + " plies")`)

	check(b, os.MkdirAll(filepath.Join(run.Path, "ladder"), 0o777))
	check(b, os.WriteFile(filepath.Join(run.Path, "ladder", "ratings.csv"), []byte("name,run,generation,elo,elo_error,bound\nrandom,,,0,0,\ngen 0,a,0,5,20,\ngen 1,a,1,300,50,at_least\n"), 0o666))
	b.click(`[href="#training"]`)
	b.awaitText("#chart-ladderElo .u-legend", "Generation1Value≥ +250")
	b.awaitText("#ratings", "0+5 ± 20")
	b.awaitText("#chart-ladderElo h2", "Elo over a random player")
	check(b, run.AddGain(rundir.Gain{Generation: 77, EarlierPairs: [5]int{5, 10, 30, 30, 25}, BuiltinPairs: [5]int{25, 30, 30, 10, 5}}))
	b.awaitText("#charts .card:first-child .u-legend", "Generation77Value-108 ±")
	b.awaitText("#totals", "Measured for generation 77, ")
	b.awaitText("#activity", "under way")
	archive, err := run.Archive()
	check(b, err)
	b.await(fmt.Sprintf(`$("#totals").textContent.replaceAll(",", "").includes("Positions%d")`, archive.Totals.Positions))
	b.snap("training")

	other := newTrainer(b.T, "seed=2", "gate.enabled=false")
	other.train(3)
	other.Close()
	b.restart(other.Path)
	b.awaitText("#activity", "has ended")
	b.await(`$("#gates-card").hidden && $("#chart-ladderElo").hidden && $("#chart-speed .uplot").dataset.points === "3"`)
	b.restart(run.Path)
	b.click(`[href="#games"]`)
}

func keepsFlawsInView(b tab) {
	b.paste(mateInOne + "\ni7i8 e9f9")
	b.awaitPlies(2)
	b.await(`$$("[data-piece]").length === 4`)

	b.paste(`[FEN "9/9 w"] h2e2 * [Red "甲"] [Black "乙"] h2e2 h9g7 h0h1 1-0 [Title "丙"] c3c4`)
	b.awaitText("#warning", "game 2, ply 3")
	b.await(`$$("#record-games option").length === 3 && $("#record-games").value === "2"`)
	b.typeMoves("h2e2")
	b.await(`!$(".tried") && $("#undo").disabled`)
	b.typeMoves("b9c7")
	b.await(`$$(".tried").length === 1 && $("#warning").textContent && !$(".table").textContent.includes("甲")`)
	if pgn := b.saved(); strings.Contains(pgn, "甲") || strings.Contains(pgn, "1-0") || !strings.Contains(pgn, "B9-C7\n{This move") {
		b.Errorf("a tried line is saved as\n%s", pgn)
	}
	b.set("record-games", "3")
	b.awaitText("#moves", "P7+1")
}

func reviewsAGame(b tab) {
	b.paste("1. h2e2 {a comment} i9i8 2. h0g2 i8b8 3. b2b8")
	b.click("#review")
	b.awaitText("#accuracy", "Accuracy: Red")
	b.await(`$$("#moves button")[3].querySelector(".blunder") && $("#curve polygon") && $("#curve .blunder")`)
	b.await(`(document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "n", bubbles: true})), $("#remark").textContent.includes("a blunder") && $(".arrow"))`)
	b.snap("review")
	if pgn := b.saved(); !strings.Contains(pgn, "?? Blunder") {
		b.Errorf("a reviewed game is saved as\n%s", pgn)
	}
	b.click("#play-from")
	b.await(`($("dialog[open] [value=yes]")?.click(), location.hash === "#play" && $("#near").textContent.includes("YouBlack"))`)
	b.awaitPlies(3)
	b.await(`$("#reviewing").hidden`)

	b.click("#resign")
	b.click("dialog[open] [value='0']")
	b.awaitText("#status", "resignation")
	b.click("#review")
	b.awaitText("#accuracy", "Accuracy: Red")
	b.click("#first")
	b.click("#play-from")
	b.awaitPlies(0)
	b.click(`[href="#games"]`)
	b.awaitPlies(3)
	b.awaitText("#accuracy", "Accuracy: Red")
}

func endsAGameOfTwoPeople(b tab) {
	b.click(`[href="#play"]`)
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
	b.set("setup-clock", "0+0")
	for answer, status := range map[string]string{"1": "Red wins · resignation", "draw": "Draw · by agreement"} {
		b.begin("xiangqi", "", "")
		b.click("#resign")
		b.awaitText("dialog[open]", "Red resignsBlack resigns")
		b.click("dialog[open] [value='" + answer + "']")
		b.awaitText("#status", status)
	}
}

func outlivesTheServer(b tab) {
	b.begin("jieqi", "builtin", "")
	b.losing.Store(new("/move"))
	b.touch("a3", "a4")
	b.awaitPlies(2)
	before := evaluate[string](b, `$("#moves").textContent`)

	b.losing.Store(new(""))
	b.restart(b.site.Load().dir)
	b.touch("i3", "i4")
	b.awaitText("#status", "Waiting for the server")
	b.dismissError("does not answer")
	if pgn := b.saved(); !strings.Contains(pgn, "1. a3a4") {
		b.Errorf("with no server, the game is saved as\n%s", pgn)
	}
	b.losing.Store(nil)
	b.awaitText("#status", "Your move")
	b.restart(b.site.Load().dir)
	b.typeMoves("e0e1")
	b.awaitPlies(4)
	b.awaitText("#moves", before)
}

func survivesAReload(b tab) {
	b.set("setup-level", "5")
	b.paste(`[Red "a"] h2e2 h9g7 h0g2 * [Red "b"] c3c4`)
	b.click("#forward")
	b.click("#flip")
	const kept = `$("#moves [aria-current=true]")?.textContent === "C2.5" && $("#far").textContent.includes("aRed") && $("#setup-level").value === "5" && $("#setup-game").value === "jieqi"`
	b.reload()
	b.await(kept + ` && $$("#record-games option").length === 2`)
	b.restart(b.site.Load().dir)
	b.reload()
	b.await(kept)
}

func explainsRefusals(b tab) {
	b.click("#language")
	for text, want := range map[string]string{
		"9/9/9/9 w": "FEN \"9/9/9/9 w\" 有误：棋盘应有 10 行", "4k4/9/9/9/9/9/9/9/9/K8 w": "a0 处的红帅不在九宫内", "你好": "其中没有可读的棋谱",
		"1. 车一进五": "第 1 局第 1 步：车一进五: i0i5 不合规则：i0 处的红车走不到 i5",
	} {
		b.paste(text)
		b.dismissError(want)
	}
	b.click(`[href="#play"]`)
	b.begin("banqi", "", "XXXXXXXX/XXXXXXXX/XXXXXXXX/GsXXXXXX r A2E2R2H2C2S5g1a2e2r2h2c2s4")
	b.touch("b0")
	b.dismissError("现在轮到红方")
	b.touch("a0", "b0")
	b.dismissError("a0 处的红帅不能吃 b0 处的黑卒")
}
