package web

import (
	"fmt"
	"strings"
)

// These cases of TestBrowser use the page as a study board.

func opensARecord(b tab) {
	const markup = "<img src=x><b>bold</b>"
	b.openFile(`[Red "` + markup + `"]` + "\n1. 炮二平五 {" + markup + "} 马８进７ 1-0\n")
	b.awaitText("#near", markup)
	b.awaitText("#moves", markup)
	b.click("#forward")
	b.await(fmt.Sprintf(`$("#comment").value === %q && !$("img") && $("[data-square=e2]")`, markup))

	b.paste("")
	b.dismissError("The box is empty")
	b.awaitPlies(2)

	b.paste(mateInOne)
	b.await(`$$("[data-piece]").length === 4`)
	b.paste("4k4/9/9/9/9/9/9/9/9/R2K5 黑先")
	b.awaitText("#status", "Black to move")
	b.paste("4k4/9/9/9/9/9/9/9/9/R2K5 b - - 0 17\ne9e8")
	b.awaitText("#moves", "17.K5+1")
	b.click("#new-board")
	b.await(`$$("[data-piece]").length === 32`)
}

func keepsFlawsInView(b tab) {
	b.paste(`[FEN "9/9 w"] h2e2 * [Red "甲"] [Black "乙"] h2e2 h9g7 h0h1 1-0 [Title "丙"] c3c4 (a0a5)`)
	b.awaitText("#warning", "game 2, ply 3")
	b.await(`$$("#file-games button").length === 3`)
	b.awaitText("#file-games [aria-current=true]", "2.⚠ 甲 – 乙")
	b.reload()
	b.awaitText("#warning", "game 2, ply 3")
	b.click("#file-games button:nth-child(3)")
	b.awaitText("#moves", "P7+1")
	b.awaitText("#warning", "in variation 1 of ply 1")
}

func editsATree(b tab) {
	b.paste(`[Red "甲"] 1. h2e2! h9g7 (1... h7e7 $14 {same side} 2. h0g2 (2. b0c2)) 2. h0g2 1-0`)
	b.awaitText("#moves", "1.C2.5!H8+71…C8.5 += same side 2.H2+3 2.H8+7 2.H2+3")
	b.clickMove("C8.5")
	b.awaitText("#status", "Variation · Red to move")
	b.await(`$("#comment").value === "same side" && $("[data-square=e7]")`)
	b.typeMoves("e2e6")
	b.awaitText("#moves .variation .variation:last-child", "2.C5+4")
	b.typeInto("#comment", "too soon ")
	b.click("#promote")
	b.awaitText("#moves", "same side 2.C5+4 too soon")
	b.click("#promote")
	b.await(`$("#promote").disabled && $("#main-line").hidden`)
	b.snap("tree")
	b.await(`(document.activeElement.blur(), true)`)
	check(b, b.press('v'))
	b.awaitText("#moves [aria-current=true]", "H2+3")
	b.click("#delete")
	b.click("dialog[open] [value=yes]")
	b.awaitPlies(6)
	b.clickMove("H8+7")
	b.typeInto("#comment", "new")

	// The last comment has not reached any server yet.
	b.restart("")
	b.reload()
	b.await(`$("#comment").value === "new"`)
	const want = `1. H2-E2! H7-E7 $14 {same side} (1. ... H9-G7 {new} 2. H0-G2 {The game ended here: 1-0}) 2. E2-E6 {too soon} (2. B0-C2) *`
	if pgn := b.saved(); !strings.HasSuffix(oneLine(pgn), want) || !strings.Contains(pgn, "甲") {
		b.Errorf("the study is saved as\n%s\nwant its tags and %s", pgn, want)
	}

	b.paste("c3c4")
	b.click("#saved-games .open")
	b.awaitText("#moves", "too soon")
	b.paste("c3c4")
	b.click("#saved-games .delete:enabled")
	b.click("dialog[open] [value=yes]")
	b.await(`$("#saved-card").hidden`)
}

func walksAGreatTree(b tab) {
	b.openFile(greatTree(b, 226_000))
	b.await(`$$("#moves button").length < 200`)
	for depth := 1; depth <= 3; depth++ {
		b.click("#moves" + strings.Repeat(" .variation", depth) + " button")
		b.await(fmt.Sprintf(`$("#moves%s > span > [aria-current=true]")`, strings.Repeat(" .variation", depth)))
	}
	b.typeInto("#comment", "deep")
	b.awaitText("#moves", "deep")
	b.restart("")
	b.reload()
	b.await(`$("#comment").value === "deep"`)
}

func searchesAFile(b tab) {
	var file strings.Builder
	for i := range 300 {
		fmt.Fprintf(&file, "[Event \"Cup %d\"]\n[Red \"Xu\"]\n[Black \"Player%d\"]\n1. h2e2 %s\n\n", 1990+i/100, i, []string{"1-0", "0-1", "1/2-1/2"}[i%3])
	}
	b.openFile(file.String())
	b.awaitText("#found", "300 of 300 games. The first 200")
	b.typeInto("#search", "cup 1992")
	b.awaitText("#found", "100 of 300")
	b.set("search-result", "0-1")
	b.awaitText("#found", "33 of 300")
	b.typeInto("#search", " player29")
	b.awaitText("#found", "3 of 300")
	b.restart("")
	b.click("#file-games button")
	b.awaitText("#far", "Player292")
	b.typeMoves("c3c4")
	b.click("#file-games button:nth-child(2)")
	b.awaitText("#far", "Player295")
	b.click("#file-games button")
	b.awaitText("#moves .variation", "P7+1")
}

func reviewsAGame(b tab) {
	b.paste("1. h2e2 {a comment} i9i8 2. h0g2 i8b8 3. b2b8")
	b.click("#review")
	const reviewed = `$("#accuracy").textContent.includes("Accuracy: Red") && $("#judge").textContent === "Judged by: Built-in network" &&
		$("#moves .blunder") && $("#moves .variation") && $("#curve polygon") && $("#curve .blunder") && $("#review").hidden`
	b.await(reviewed)
	pgn := b.saved()
	if !strings.Contains(pgn, "?? Blunder") || !strings.Contains(pgn, `[ReviewNetwork "builtin"]`) {
		b.Errorf("a reviewed game is saved as\n%s", pgn)
	}
	b.restart("")
	b.reload()
	b.await(reviewed + ` && !$("#moves").textContent.includes("Blunder")`)
	if again := b.saved(); again != pgn {
		b.Errorf("after a restart the game is saved as\n%s\nwant\n%s", again, pgn)
	}
	b.await(`(document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "n", bubbles: true})), $("#remark").textContent.includes("R9.2?? is a blunder")) && $(".arrow")`)
	b.snap("review")
	b.click("#back")
	b.click("#play-from")
	b.await(`location.hash === "#play" && $("#near").textContent.includes("YouBlack") && $("#reviewing").hidden`)
	b.awaitPlies(3)

	b.click("#resign")
	b.click("dialog[open] [value='0']")
	b.awaitText("#status", "resignation")
	b.click("#review")
	b.awaitText("#accuracy", "Accuracy: Red")
	b.click("#to-study")
	b.await(`$("#game-view").dataset.tab === "games"`)
	b.awaitText("#status", "resignation")
	b.awaitText("#accuracy", "Accuracy: Red")
}

func explainsTheClickedMove(b tab) {
	b.paste("1. h2e2 h7e7 2. b2b9 a9a8 3. e2e6")
	b.click("#review")
	b.awaitText("#accuracy", "Accuracy")
	b.await(`$$("#moves .mark").length > 1`)
	b.await(`$$("#moves .mark").map((_, i) => i).every(i => {
		const move = $$("#moves .mark")[i].parentElement;
		move.click();
		return $("#remark").textContent.startsWith(move.textContent + " is ");
	})`)
}

func doubtsAResult(b tab) {
	b.paste(`[FEN "4k4/R8/9/9/9/9/9/9/9/1R1K5 w"] [Result "0-1"] 1. b0b9`)
	b.click("#last")
	b.awaitText("#status", "Red wins · checkmate")
	b.awaitText("#warning", "the record's result is 0-1, but on the board it is 1-0")
}

func statesExactResults(b tab) {
	b.paste(`[FEN "9/4k4/5N3/9/6b2/9/9/9/3K5/9 w"] 1. f7d8`)
	b.click("#review")
	b.awaitText("#accuracy", "Accuracy")
	b.reload()
	b.click("#forward")
	b.awaitText("#remark", "is a blunder: the exact result falls from a win to a draw")
	b.click("#analyse")
	b.awaitText("#simulations", "Exact result")
	b.awaitText("#analysis", "Draw 100%")
	b.awaitText("#analysis .line b", "draw")
	b.snap("exact")
}
