package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

const repository = "../.."

// manualPages returns the text of each page, by its path.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(repository, pattern))
		for _, path := range paths {
			pages[path] = contentOf(t, path)
		}
	}
	return pages
}

var (
	commandLine = regexp.MustCompile(`(?m)(?:^|^\w*\$ |\| |\$\(|^go run )(?:\./|\./cmd/)?chuhe ((?:"[^"]*"|\\\n|[^#>)|"\n])+)`)
	commandWord = regexp.MustCompile(`"[^"]*"|[^\s\\]+`)
	// outside matches what a test does not have: another machine, another engine, or a value from the reader's shell.
	outside = regexp.MustCompile(`--listen|--join|engine=|--engine|\$`)
	// smallBudgets replace the manual's.
	smallBudgets = map[string]string{"--time": "100ms", "--games": "2", "--steps": "2", "--pairs": "1", "--seeds": "2"}
)

// newcomersFolder has the runs and files that the manual takes for granted.
func newcomersFolder(t *testing.T) string {
	t.Helper()
	t.Chdir(t.TempDir())
	succeeds(t, "run", "--config", "smoke", "--generations", "2", "--threads", "1", "--seed", "1")
	for _, run := range []string{"runs/a", "runs/b"} {
		if err := os.CopyFS(run, os.DirFS("runs/xiangqi")); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"game.pgn", "games.pgn", "more.pgn", "collection/a.pgn", "masters/a.pgn", "games/a.pgn"} {
		_ = os.Mkdir(filepath.Dir(name), 0o777)
		putFile(t, name, "[Event \"?\"]\n\n1. h2e2 *\n")
	}
	for _, name := range []string{"game.xqf", "对局.xqf"} {
		putFile(t, name, succeeds(t, "convert", "game.pgn", "--to", "xqf"))
	}
	putFile(t, "endgames.fen", "4k4/9/9/9/9/9/9/9/4A4/4K3R w\n")
	putFile(t, "net.safetensors", contentOf(t, "runs/xiangqi/champion.safetensors"))
	folder, _ := os.Getwd()
	return folder
}

// runFromManual runs a command on a small budget. It only parses one that needs something from outside.
func runFromManual(t *testing.T, line string) {
	t.Helper()
	args := commandWord.FindAllString(line, -1)
	for i, arg := range args {
		if args[i] = strings.Trim(arg, `"`); i > 0 && smallBudgets[args[i-1]] != "" {
			args[i] = smallBudgets[args[i-1]]
		}
	}
	var stderr strings.Builder
	env := &environment{t.Context(), strings.NewReader(""), io.Discard, &stderr}
	if outside.MatchString(line) || strings.Contains(line, "--format engine") && runtime.GOOS == "darwin" {
		if _, err := newParser(env, "").Parse(args); err != nil {
			t.Errorf("chuhe %s: %v", line, err)
		}
		return
	}
	if args[0] == "serve" || slices.Contains(args, "--serve") {
		args = append(args, "--addr", "127.0.0.1:0")
	}
	if slices.Contains([]string{"run", "serve", "tables", "compare", "ladder", "arena"}, args[0]) {
		// These may take long whatever their budget, so they get a Ctrl-C.
		ctx, stop := context.WithCancel(env.ctx)
		defer time.AfterFunc(150*time.Millisecond, stop).Stop()
		defer stop()
		env.ctx = ctx
	}
	if status := execute(env, "", args); status != exitDone && !strings.Contains(stderr.String(), "chuhe: interrupted") {
		t.Errorf("chuhe %s: exit status %d\n%s", line, status, &stderr)
	}
}

func TestTheManualsCommandsRun(t *testing.T) {
	pages, commands := manualPages(t), 0
	folder := newcomersFolder(t)
	for path, text := range pages {
		t.Run(filepath.Base(path), func(t *testing.T) {
			lines := commandLine.FindAllStringSubmatch(text, -1)
			if commands += len(lines); len(lines) == 0 {
				return
			}
			home := t.TempDir()
			if err := os.CopyFS(home, os.DirFS(folder)); err != nil {
				t.Fatal(err)
			}
			t.Chdir(home)
			for _, cacheVariable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
				t.Setenv(cacheVariable, home)
			}
			for _, line := range lines {
				runFromManual(t, line[1])
			}
		})
	}
	if commands < 60 {
		t.Errorf("found only %d commands in the manual", commands)
	}
}

// A block of Go that is no whole program is a list of calls, each with results of its own.
const fragmentFrame = "package main\nimport (\"chuhe\"; \"context\")\nvar (ctx context.Context; err error)\nfunc main() {\n%s\n}\n"

func TestTheManualsGoCompiles(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(contentOf(t, filepath.Join(repository, "docs/library.md")), -1)
	if len(blocks) == 0 {
		t.Fatal("found no Go in the manual")
	}
	for _, block := range blocks {
		source, folder := block[1], t.TempDir()
		if !strings.HasPrefix(source, "package ") {
			source = fmt.Sprintf(fragmentFrame, regexp.MustCompile(`(?m)^\w+, err :=`).ReplaceAllString(source, "_, err ="))
		}
		// The file is laid over the module, which it could not otherwise import without a workspace.
		inModule, _ := filepath.Abs("manual/main.go")
		overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{inModule: putFile(t, filepath.Join(folder, "main.go"), source)}})
		list := exec.CommandContext(t.Context(), "go", "list", "-export", "-overlay", putFile(t, filepath.Join(folder, "overlay.json"), string(overlay)), "./manual")
		if output, err := list.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s\n%s", err, output, source)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link, heading, punctuation := regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\d -]`)
	pages := manualPages(t)
	for path, text := range pages {
		for _, parts := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if parts[1] != "" {
				target = filepath.Join(filepath.Dir(path), parts[1])
			}
			anchors := []string{""}
			for _, title := range heading.FindAllStringSubmatch(pages[target], -1) {
				anchors = append(anchors, "#"+strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
			}
			if _, err := os.Stat(target); err != nil || !slices.Contains(anchors, parts[2]) {
				t.Errorf("%s links to %s%s, which is not there", path, parts[1], parts[2])
			}
		}
	}
}
