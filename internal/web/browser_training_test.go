package web

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"chuhe/data"
	"chuhe/internal/store/rundir"
)

// These cases of TestBrowser watch runs. What a short run never shows is written to its folder as a long one would.

// watch serves a new run, and shows its tab.
func (b tab) watch() trainer {
	b.Helper()
	run := newTrainer(b.T)
	b.restart(run.Path)
	b.goTo("training")
	b.awaitText("#activity", "under way")
	return run
}

func showsARun(b tab) {
	run := b.watch()
	for _, points := range []string{"1", "2"} {
		run.train(1)
		b.await(`$("#chart-valueLoss .uplot")?.dataset.points === "` + points + `" && $$("#gates tr").length === 1 + ` + points)
	}
	archive, err := run.Archive()
	check(b, err)
	b.await(fmt.Sprintf(`$("#totals").textContent.replaceAll(",", "").includes("Positions%d")`, archive.Totals.Positions))

	b.goTo("games")
	b.await(`$("#stored [aria-current=true]") && $("#curve polygon")`)
	b.set("source", "gate")
	b.await(`$$("#stored button").every(row => /Candidate|Older/.test(row.textContent))`)
	b.click("#stored button")
	b.await(`/Candidate/.test($(".table").textContent) && $("#stored [aria-current=true]").textContent.includes($$("#moves button").length + " plies")`)
	b.restart(run.Path)
	b.reload()
	b.click("#last")
	b.click("#back")
	b.await(`$("#curve polygon") && $("#preferred").textContent`)

	check(b, os.MkdirAll(filepath.Join(run.Path, "ladder"), 0o777))
	check(b, os.WriteFile(filepath.Join(run.Path, "ladder", "ratings.csv"), []byte("name,run,generation,elo,elo_error,bound\nrandom,,,0,0,\ngen 0,a,0,5,20,\ngen 1,a,1,300,50,at_least\n"), 0o666))
	b.goTo("training")
	b.awaitText("#chart-ladderElo .u-legend", "Generation1Value≥ +250")
	b.awaitText("#ratings", "0+5 ± 20")
	b.awaitText("#chart-ladderElo h2", "Elo over a random player")

	other := newTrainer(b.T, "seed=2", "gate.enabled=false")
	other.train(3)
	other.Close()
	b.restart(other.Path)
	b.awaitText("#activity", "has ended")
	b.await(`$("#gates-card").hidden && $("#chart-ladderElo").hidden && $("#chart-speed .uplot").dataset.points === "3"`)
}

func warnsOfTrends(b tab) {
	run := b.watch()
	run.train(1)
	gaining, level, losing := [5]int{5, 10, 30, 30, 25}, [5]int{10, 25, 30, 25, 10}, [5]int{25, 30, 30, 10, 5}
	for i, step := range []struct {
		pairs       [5]int
		gain, worry string
	}{
		{gaining, "+108 ±", ""},
		{level, "0 ±", ""},
		{level, "0 ±", "The run seems to have stopped gaining. Measured for generation 30"},
		{losing, "-108 ±", "The run has slid back"},
		{[5]int{100}, "≤ -", "The run has slid back"},
		{gaining, "+108 ±", ""},
	} {
		generation := 10 * (i + 1)
		check(b, run.AddGain(rundir.Gain{Generation: generation, EarlierPairs: step.pairs, BuiltinPairs: losing}))
		b.awaitText("#totals", fmt.Sprintf("Measured for generation %d, ", generation))
		b.awaitText("#totals", "second half"+step.gain)
		b.await(fmt.Sprintf(`$("#trend").hidden === %v && $("#trend").textContent.startsWith(%q)`, step.worry == "", step.worry))
		if step.pairs == losing {
			b.snap("sliding")
		}
	}
	// The match that was lost in every game gives no point to draw.
	b.await(`$("#chart-recentGain .uplot").dataset.points === "5" && $$("#measurements tr").length === 7`)
	b.awaitText("#chart-againstBuiltin .u-legend", "Generation60Value-108 ±")
}

func listsWorkers(b tab) {
	run := b.watch()
	ledger, err := run.Ledger()
	check(b, err)
	deliver := func(name string, ago time.Duration) {
		check(b, ledger.Expect([]rundir.Delivery{{ID: name, Name: name, Threads: 8, Games: 50, Seen: time.Now().Add(-ago)}}, data.Mark{}))
		ledger.Fulfil()
		check(b, ledger.Save())
	}
	b.await(`$("#workers-card").hidden`)
	deliver("<b>attic</b>", 15*time.Second)
	deliver("<b>attic</b>", 5*time.Second)
	b.awaitText("#workers", "<b>attic</b>81005")
	deliver("cellar", 0)
	b.await(`$$("#workers tr").length === 3 && !$("#workers b")`)
	b.snap("workers")

	later := func(by time.Duration) {
		s := newSite(run.Path)
		s.now = func() time.Time { return time.Now().Add(by) }
		b.site.Store(s)
	}
	deliver("cellar", -workerSilence)
	later(workerSilence)
	b.await(`$$("#workers tr").length === 2 && $("#workers").textContent.includes("cellar8100")`)
	later(2*workerSilence + time.Second)
	b.await(`$("#workers-card").hidden`)
	deliver("<b>attic</b>", -2*workerSilence)
	b.awaitText("#workers", "<b>attic</b>8150")
}
