package engine

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"chuhe/data/record"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/gamefiles"
	"chuhe/internal/testing/sharedtest"
)

var (
	benchNetwork  = flag.String("net", "builtin", "the benchmarks' network or run folder, by its absolute path")
	benchMoveTime = flag.Duration("movetime", 500*time.Millisecond, "the time for each mate, and the longest search before a stop")
	benchNodes    = flag.Int("nodes", 0, "the nodes for each mate, in place of its time")
	benchPuzzles  = flag.String("puzzles", "", "a folder of game records whose main lines mate, by its absolute path, in place of mates.tsv")
	benchThreads  = flag.Int("threads", 1, "the engine's Threads")
	benchHash     = flag.Int("hash", defaultHashMB, "the engine's Hash")
)

func launchForBenchmark(b *testing.B) *gui {
	b.Helper()
	g := launch(b, *benchNetwork)
	g.sync("uci", fmt.Sprint("setoption name Threads value ", *benchThreads), fmt.Sprint("setoption name Hash value ", *benchHash))
	return g
}

// A mateTally counts problems, and those where the engine played a key move,
// announced any mate, and announced one as short as the book's.
type mateTally struct{ problems, key, proven, shortest int }

func (t *mateTally) add(s protocol.Search, length int, keys string) {
	t.problems++
	moves, mate := protocol.MovesToMate(s.Score)
	proven := mate && moves > 0
	shortest := proven && moves <= length
	if proven {
		t.proven++
	}
	if shortest {
		t.shortest++
	}
	if shortest || s.Move != "" && strings.Contains(keys, s.Move) {
		t.key++
	}
}

// puzzles returns rows like those of mates.tsv. It leaves out the records that cannot be read.
func puzzles(b *testing.B) (rows []map[string]string) {
	b.Helper()
	if *benchPuzzles == "" {
		return sharedtest.Table(b, "mates.tsv")
	}
	walk := gamefiles.Walk{Logf: b.Logf, OnGame: func(g record.Game) error {
		if first := must(g.First()); len(g.Moves) > 0 {
			rows = append(rows, map[string]string{"fen": first.FEN(), "mate_in": strconv.Itoa((len(g.Moves) + 1) / 2), "key": first.MoveText(g.Moves[0])})
		}
		return nil
	}}
	if err := walk.Run(b.Context(), []string{*benchPuzzles}); err != nil {
		b.Fatal(err)
	}
	return rows
}

// BenchmarkMates prints how many mates the engine solves, by their length.
func BenchmarkMates(b *testing.B) {
	rows, limit := puzzles(b), fmt.Sprint("go movetime ", benchMoveTime.Milliseconds())
	if *benchNodes > 0 {
		limit = fmt.Sprint("go nodes ", *benchNodes)
	}
	g := launchForBenchmark(b)
	for b.Loop() {
		byLength, all := map[int]mateTally{}, mateTally{}
		for _, row := range rows {
			g.sync("ucinewgame", "position fen "+row["fen"])
			s := g.ask(limit).search()
			length, keys := must(strconv.Atoi(row["mate_in"])), row["key"]+" "+row["all_keys"]
			tally := byLength[length]
			tally.add(s, length, keys)
			all.add(s, length, keys)
			byLength[length] = tally
		}
		const columns = "%7v %9v %9v %7v %9v\n"
		show := func(label any, t mateTally) { fmt.Printf(columns, label, t.problems, t.key, t.proven, t.shortest) }
		fmt.Printf(columns, "mate in", "problems", "key move", "proven", "shortest")
		for _, length := range slices.Sorted(maps.Keys(byLength)) {
			show(length, byLength[length])
		}
		show("all", all)
		b.ReportMetric(float64(all.shortest), "solved")
	}
}

// BenchmarkStop measures the time from "stop" to "bestmove", in searches of many lengths.
func BenchmarkStop(b *testing.B) {
	g := launchForBenchmark(b)
	var waits []time.Duration
	for b.Loop() {
		const lengths = 10
		g.send("go infinite")
		time.Sleep(*benchMoveTime * time.Duration(len(waits)%lengths+1) / lengths)
		g.sync()
		began := time.Now()
		g.ask("stop")
		waits = append(waits, time.Since(began))
	}
	slices.Sort(waits)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(slices.Max(waits).Seconds()*1000, "worst-ms")
}
