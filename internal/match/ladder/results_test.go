package ladder

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/internal/match/rating"
)

const goldenPath = "testdata/results-v1.jsonl"

var (
	goldenConditions = conditions{Game: "xiangqi", Rules: game.Rules{Repetition: game.Asian, NoCaptureLimit: 120}, Nodes: 100, Search: "{Exploration:1}", OpeningPlies: 6, Seed: 1}
	goldenResults    = results{
		{"network:0123456789abcdef", randomKey}:                 {Pairs: rating.Pentanomial{0, 0, 1, 4, 25}},
		{"engine:fedcba9876543210", "network:0123456789abcdef"}: {Pairs: rating.Pentanomial{1, 2, 3, 4, 5}, Forfeits: 2},
	}
)

func golden(tb testing.TB) []byte {
	tb.Helper()
	text, err := os.ReadFile(goldenPath)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func TestResultsFileMatchesTheGoldenOne(t *testing.T) {
	if text, err := encodeResults(goldenConditions, goldenResults); err != nil || !bytes.Equal(text, golden(t)) {
		t.Errorf("got %v and\n%s, want the text of %s", err, text, goldenPath)
	}
	if got, err := readResults(goldenPath, goldenConditions); err != nil || !maps.Equal(got, goldenResults) {
		t.Errorf("got %v and %v, want %v", got, err, goldenResults)
	}
	// Under another name, users' stored games would no longer be found.
	if got := goldenConditions.fileName(); got != "results-2197e942da35.jsonl" {
		t.Errorf("the file is called %s, want results-2197e942da35.jsonl", got)
	}
}

func TestResultsUnderXiangqisSignatureServeTheirOwnGame(t *testing.T) {
	f, c := &folder{path: t.TempDir()}, goldenConditions
	c.Game, c.Search = "banqi", "mcts signature=f74c924afc180cd9"
	if err := f.saveResults(c, goldenResults); err != nil {
		t.Fatal(err)
	}
	for signature, want := range map[string]int{"0eb22dbfc2f99c80": len(goldenResults), "0123456789abcdef": 0} {
		c.Search = "mcts signature=" + signature
		if got, err := f.gatherResults(c, nil); len(got) != want || err != nil {
			t.Errorf("%s found %v, %v; want %d pairings", signature, got, err, want)
		}
	}
}

func TestDamagedResultsAreNamed(t *testing.T) {
	good := string(golden(t))
	edit := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	for want, text := range map[string]string{
		"line 1: unexpected end":            "",
		"line 1: the header has no version": "{}\n",
		"line 1: the format's version is 2": edit(`"version":1`, `"version":2`),
		"line 1: the games were played":     edit(`"nodes":100`, `"nodes":800`),
		"line 2: the count -1":              edit("[1,", "[-1,"),
		"line 2: pairs has 4 counts":        edit("[1,", "["),
		`line 2: "zengine`:                  edit("engine", "zengine"),
		"line 3: unexpected end":            good[:len(good)-9],
		"line 4: the pairing is listed":     good + strings.SplitAfter(good, "\n")[1],
	} {
		path := filepath.Join(t.TempDir(), "results.jsonl")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := readResults(path, goldenConditions); err == nil || !strings.HasPrefix(err.Error(), path+": "+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecodeResults(f *testing.F) {
	f.Add(golden(f))
	f.Fuzz(func(t *testing.T, text []byte) {
		decoded, err := decodeResults(text, goldenConditions)
		if err != nil {
			return
		}
		if text, err = encodeResults(goldenConditions, decoded); err != nil {
			t.Fatal(err)
		}
		if again, err := decodeResults(text, goldenConditions); err != nil || !maps.Equal(again, decoded) {
			t.Errorf("%v came back as %v (%v)", decoded, again, err)
		}
	})
}
