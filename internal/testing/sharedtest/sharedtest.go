// Package sharedtest gives tests the outside test data, which is kept beside
// the repository in ../shared/testdata and may be absent.
package sharedtest

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Path returns the path of a file or folder of outside data, or skips the test.
// With CHUHE_NEED_TESTDATA set, as in CI, missing data fails the test instead.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "..", "..", "..", "..", "shared", "testdata", name)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CHUHE_NEED_TESTDATA") != "" {
			tb.Fatalf("CHUHE_NEED_TESTDATA is set, so want the outside test data: %v", err)
		}
		tb.Skipf("no outside test data: %v", err)
	}
	return path
}

// Table returns the rows of a tab-separated file of outside data, keyed by its header.
func Table(tb testing.TB, name string) []map[string]string {
	tb.Helper()
	text, err := os.ReadFile(Path(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	lines := strings.Split(strings.TrimRight(string(text), "\n"), "\n")
	header := strings.Split(lines[0], "\t")
	var rows []map[string]string
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, field := range strings.Split(line, "\t") {
			row[header[i]] = field
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		tb.Fatalf("%s has no rows, want at least one", name)
	}
	return rows
}
