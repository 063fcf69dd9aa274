package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// recordFolder makes a folder that holds the named texts.
func recordFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func recordFile(t *testing.T, text string) string {
	t.Helper()
	return filepath.Join(recordFolder(t, map[string]string{"games.pgn": text}), "games.pgn")
}

func TestConvertToJSON(t *testing.T) {
	got := succeeds(t, "convert", recordFile(t, "[Red \"<甲>\"]\n1. 炮二平五 {好} 1-0\n[Round \"2\"]\n"), "--to", "json")
	const start = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"
	want := `{"fen":"` + start + `","moves":["h2e2"],"final_fen":"rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b - - 1 1",` +
		`"result":"1-0","tags":{"Red":"<甲>"},"comments":{"1":"好"}}` + "\n" +
		`{"fen":"` + start + `","moves":[],"final_fen":"` + start + `","result":"*","tags":{"Round":"2"}}` + "\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestConvertToPGN(t *testing.T) {
	file := recordFile(t, "h2e2 h9g7")
	for flags, want := range map[string]string{
		"":                                  "1. H2-E2 H9-G7\n",
		"--notation wxf":                    "1. C2.5 H8+7\n",
		"--notation chinese":                "1. 炮二平五 马８进７\n",
		"--notation chinese --encoding gbk": "1. \xc5\xda\xb6\xfe\xc6\xbd\xce\xe5 ",
	} {
		if got := succeeds(t, append([]string{"convert", file, "--to", "pgn"}, strings.Fields(flags)...)...); !strings.Contains(got, want) {
			t.Errorf("%q: got\n%s\nwant %q in it", flags, got, want)
		}
	}
}

func TestConvertGoesOnAfterAFlaw(t *testing.T) {
	file := recordFile(t, "1. h2e2 *\n1. b2e2 h9h8 *\n1. c3c4 *\n")
	got := chuhe(t, "convert", "no-such-file", file, "--to", "json")
	if got.status != exitFailed || strings.Count(got.stdout, "\n") != 2 || !strings.Contains(got.stdout, "c3c4") {
		t.Errorf("got %+v, want failure and the two good games", got)
	}
	for _, want := range []string{"no-such-file: ", "games.pgn: game 2, ply 2: h9h8 is illegal", "games read: 2; games or files that failed: 2"} {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("%q is not in %q", want, got.stderr)
		}
	}
	for format, want := range map[string]string{"json": `"moves":["b2e2"]`, "pgn": `[Error "h9h8 is illegal`} {
		if got := chuhe(t, "convert", file, "--partial", "--to", format); got.status != exitFailed || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want failure and %q", format, got, want)
		}
	}
}

func TestConvertWalksFolders(t *testing.T) {
	folder := recordFolder(t, map[string]string{
		"a/one.txt": "1. h2e2", "b.pgn": "1. b2e2", "README.md": "My games.", ".hidden/c.pgn": "1. c3c4",
	})
	got := chuhe(t, "convert", folder, "--to", "pgn")
	first, second := strings.Index(got.stdout, "H2-E2"), strings.Index(got.stdout, "B2-E2")
	if got.status != exitDone || first < 0 || second < first || strings.Contains(got.stdout, "C3-C4") || !strings.Contains(got.stderr, "README.md: skipped") {
		t.Errorf("got %+v; want the games in order of name, no hidden file, and README.md skipped", got)
	}
	fails(t, exitFailed, "README.md: it holds no game", "convert", filepath.Join(folder, "README.md"), "--to", "pgn")
	fails(t, exitFailed, "empty.XQF: it holds no game", "convert", recordFolder(t, map[string]string{"empty.XQF": ""}), "--to", "pgn")
	fails(t, exitFailed, "the folder holds no games", "convert", t.TempDir(), "--to", "pgn")
}

func TestConvertReadsStandardInput(t *testing.T) {
	var stdout strings.Builder
	env := &environment{t.Context(), strings.NewReader("C2.5"), &stdout, io.Discard}
	if status := execute(env, "", []string{"convert", "-", "--to", "json"}); status != exitDone || !strings.Contains(stdout.String(), `["h2e2"]`) {
		t.Errorf("got status %d and %q, want success and the move h2e2", status, stdout.String())
	}
}

func TestConvertStopsAtCtrlCWhileWaitingForInput(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, typed := io.Pipe()
	defer typed.Close()
	go func() {
		_, _ = io.WriteString(typed, "1. h2e2 h9")
		interrupt()
	}()
	var stdout, stderr strings.Builder
	status := execute(&environment{ctx, stdin, &stdout, &stderr}, "", []string{"convert", "-", "--to", "pgn"})
	if status != exitDone || stdout.Len() > 0 || stderr.String() != "Interrupted after 0 games.\n" {
		t.Errorf("got status %d, %q and %q; want success, no output and a note of the interruption", status, stdout.String(), stderr.String())
	}
}

func TestConvertWrongUsage(t *testing.T) {
	fails(t, exitUsage, "--to", "convert", "a.pgn")
	fails(t, exitUsage, "--to", "convert", "a.pgn", "--to", "cbr")
	fails(t, exitUsage, "--out is for XQF", "convert", "a.pgn", "--to", "pgn", "--out", "b")
	fails(t, exitUsage, `"san" is unknown`, "convert", "a.pgn", "--to", "pgn", "--notation", "san")
	fails(t, exitUsage, "always UTF-8", "convert", "a.pgn", "--to", "json", "--encoding", "gbk")
}

// TestEveryOutputKeepsTheRule then tries this flag too.
func init() { outputFlags["convert --out"] = "RUN --to xqf" }

const withVariation = "[Event \"Club\"]\n1. h2e2! (1. c3c4 {also fine} g6g5 (1... b7c7)) 1... h9g7 $1 *\n"

func TestConvertKeepsVariationsThroughEveryFormat(t *testing.T) {
	const want = `"tags":{"Event":"Club"},"signs":{"1":["!"],"2":["$1"]},"variations":{"0":[{"moves":["c3c4","g6g5"],"comments":{"1":"also fine"},"variations":{"1":[{"moves":["b7c7"]}]}}]}}`
	file := recordFile(t, withVariation)
	for _, content := range []string{withVariation, succeeds(t, "convert", file, "--to", "xqf")} {
		if got := piped(t, content, "convert", "-", "--to", "json").stdout; !strings.Contains(got, want) {
			t.Errorf("from %.2q: got %s, want %s", content, got, want)
		}
	}
	got := piped(t, "1. h2e2 (1. c3c4 a9a5) h9g7", "convert", "-", "--to", "pgn")
	if got.status != exitDone || !strings.Contains(got.stdout, "(1. C3-C4 {Not legal here: a9a5})") || !strings.Contains(got.stderr, "game 1: ply 2, in variation 1 of ply 1: a9a5 is illegal") {
		t.Errorf("got %+v, want the game, and the flaw's place", got)
	}
}

func TestConvertWritesAFolderOfXQF(t *testing.T) {
	folder := recordFolder(t, map[string]string{"a/x.pgn": "1. h2e2 * 1. c3c4 *", "b/x.pgn": "1. b2e2 *"})
	fails(t, exitUsage, "name a folder for them with --out", "convert", folder, "--to", "xqf")
	out := filepath.Join(folder, "xqf")
	succeeds(t, "convert", folder, "--to", "xqf", "--out", out)
	if files, _ := filepath.Glob(out + "/*"); len(files) != 3 || !strings.Contains(succeeds(t, "convert", filepath.Join(out, "x-0003.xqf"), "--to", "json"), "b2e2") {
		t.Errorf("got %v, want three files, of which the last has b2e2", files)
	}
	fails(t, exitUsage, "is read by this command", "convert", folder, "--to", "xqf", "--out", out)
	fails(t, exitFailed, "game 1: XQF holds only xiangqi", "convert", recordFile(t, `[Game "banqi"] c2c2h`), "--to", "xqf")
}
