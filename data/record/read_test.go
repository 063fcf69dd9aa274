package record

import (
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

func readAll(content string) (games []Game, errs []error) {
	for g, err := range Read(strings.NewReader(content), "file") {
		games, errs = append(games, g), append(errs, err)
	}
	return games, errs
}

// checkRoundTrip writes a game in each notation and reads it back.
func checkRoundTrip(t *testing.T, g Game) {
	t.Helper()
	for _, n := range []Notation{ICCS, WXF, Chinese} {
		text := pgnOf(t, g, n)
		games, errs := readAll(text)
		if len(games) != 1 || errs[0] != nil {
			t.Fatalf("got %d games and %v from\n%s\nwant one game and no error", len(games), errs, text)
		}
		if got := games[0]; got.Start != g.Start || got.Result != g.Result || !slices.Equal(got.Moves, g.Moves) {
			t.Fatalf("got %v, want %v, from\n%s", got, g, text)
		}
		if got, want := movesOnly(games[0].MainLine()), movesOnly(g.MainLine()); got != want || doubtsOf(games[0]) != "" {
			t.Fatalf("got %s and %v, want %s, from\n%s", got, games[0].Doubts, want, text)
		}
	}
	if g.Variant == "" {
		if got := readOne(t, xqfOf(t, g)); got.Start != g.Start || got.Result != g.Result || movesOnly(got.MainLine()) != movesOnly(g.MainLine()) {
			t.Fatalf("XQF gave back %v, want %v", got, g)
		}
	}
}

func readOne(t *testing.T, content string) Game {
	t.Helper()
	games, errs := readAll(content)
	if len(games) != 1 || errs[0] != nil {
		t.Fatalf("got %d games and %v, want one game and no error", len(games), errs)
	}
	return games[0]
}

// summary gives a game's moves, its result and its error.
func summary(g Game, err error) string {
	var words []string
	for _, m := range g.Moves {
		words = append(words, xiangqi.From(m).String()+xiangqi.To(m).String())
	}
	if words = append(words, g.Result.String()); err != nil {
		words = append(words, err.Error())
	}
	return strings.Join(words, " ")
}

// A readCase wants the summary of each game, parted by " | ". Of an error, the start is enough.
type readCase struct{ name, content, want string }

func checkCases(t *testing.T, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		var got []string
		for g, err := range Read(iotest.HalfReader(strings.NewReader(c.content)), "file") {
			got = append(got, summary(g, err))
		}
		if !slices.EqualFunc(got, strings.Split(c.want, " | "), func(got, want string) bool {
			return got == want || strings.Contains(want, "file:") && strings.HasPrefix(got, want)
		}) {
			t.Errorf("%s:\n got %s\nwant %s", c.name, strings.Join(got, " | "), c.want)
		}
	}
}

// checkAnyContent holds Read to what it promises whatever the input.
func checkAnyContent(t *testing.T, content string) {
	games, errs := readAll(content)
	if len(games) == 0 {
		t.Fatal("neither a game nor an error")
	}
	for i, g := range games {
		if _, located := errors.AsType[*Error](errs[i]); errs[i] != nil && !located {
			t.Fatalf("%v names no place, want an *Error", errs[i])
		}
		if errs[i] == nil || len(g.Moves) > 0 {
			checkRoundTrip(t, g)
		}
	}
}

// endless repeats a text for ever.
type endless struct {
	text   string
	offset int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.offset:])
	e.offset = (e.offset + n) % len(e.text)
	return n, nil
}

func TestAnEndlessGameIsRefused(t *testing.T) {
	for _, start := range []string{"", "1. h2e2 {", "[DhtmlXQ][DhtmlXQ_title]"} {
		var errs []error
		for _, err := range Read(io.MultiReader(strings.NewReader(start), &endless{text: strings.Repeat(" ", 4096)}), "file") {
			errs = append(errs, err)
		}
		if len(errs) != 1 || !errors.Is(errs[0], errTooLarge) {
			t.Errorf("after %q: got %v, want only %v", start, errs, errTooLarge)
		}
	}
}

func TestAReadErrorIsReportedOnce(t *testing.T) {
	broken := errors.New("the disk is gone")
	for _, start := range []string{"", "1. h2e2", "1. 炮二平五 *", "[DhtmlXQ][DhtmlXQ_red]", "XQ\x12"} {
		reports := 0
		for _, err := range Read(io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken)), "file") {
			if errors.Is(err, broken) {
				reports++
			}
		}
		if reports != 1 {
			t.Errorf("after %q: got %d reports, want 1", start, reports)
		}
	}
}

// collection writes random games of the usual length, with the usual tags.
func collection(t testing.TB, games int, n Notation) string {
	var text strings.Builder
	for seed := range uint64(games) {
		g := Game{Tags: []Tag{{"Event", "全国象棋个人赛"}, {"Date", "2001.10.20"}, {"Site", "西安"}, {"Red", "甲"}, {"Black", "乙"}}}
		g.Moves = randomGame(rand.New(rand.NewPCG(seed, 2)), position(t, xiangqi.StartFEN), 90, func([]game.Move) {})
		text.WriteString(pgnOf(t, g, n))
	}
	return text.String()
}

func TestReadStreamsInFlatMemory(t *testing.T) {
	liveBytes := func() int64 {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for _, text := range []string{collection(t, 10, Chinese), ubb("title", strings.Repeat("x", 1000), "movelist", "7747")} {
		count, before := 0, liveBytes()
		for _, err := range Read(&endless{text: text}, "file") {
			if err != nil {
				t.Fatal(err)
			}
			if count++; count == 5000 {
				if grown := liveBytes() - before; grown > 1<<20 {
					t.Errorf("memory grew by %d bytes over %d games, want at most 1 MiB", grown, count)
				}
				break
			}
		}
	}
}

func BenchmarkRead(b *testing.B) {
	const games = 1000
	for _, n := range []Notation{ICCS, WXF, Chinese} {
		b.Run(n.String(), func(b *testing.B) {
			text := collection(b, games, n)
			for b.Loop() {
				for _, err := range Read(strings.NewReader(text), "file") {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(games*float64(b.N)/b.Elapsed().Seconds(), "games/s")
		})
	}
}
