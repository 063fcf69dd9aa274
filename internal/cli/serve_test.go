package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

// servedRun starts a command that serves the page, reads its report of the run, and interrupts it.
func servedRun(t *testing.T, args ...string) string {
	t.Helper()
	t.Setenv(pageTokenVariable, "")
	ctx, interrupt := context.WithCancel(t.Context())
	log, stderr := io.Pipe()
	status := make(chan int)
	go func() {
		code := execute(&environment{ctx, strings.NewReader(""), io.Discard, stderr}, "", append(args, "--addr", "127.0.0.1:0"))
		_ = stderr.Close()
		status <- code
	}()
	defer func() {
		interrupt()
		rest, _ := io.ReadAll(log)
		if code := <-status; code != exitDone {
			t.Errorf("%v: exit status %d, want 0\n%s", args, code, rest)
		}
	}()
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, link, found := strings.Cut(lines.Text(), "The page is at "); found {
			response, err := http.Get(link + "api/run")
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			report, _ := io.ReadAll(response.Body)
			return string(report)
		}
	}
	return ""
}

func TestServe(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ command, game string }{
		{"serve", ""},
		{"run --serve --config smoke --threads 1", "xiangqi"},
		{"serve", "xiangqi"},
	} {
		if report := servedRun(t, strings.Fields(c.command)...); !strings.Contains(report, `"game":"`+c.game+`"`) {
			t.Errorf("%s reports %q, want the game %q", c.command, report, c.game)
		}
	}
	fails(t, exitFailed, "holds no run", "serve", "--dir", "missing")
	fails(t, exitUsage, "HOST:PORT", "serve", "--addr", "8080")
	fails(t, exitUsage, "goes with --serve", "run", "--addr", "127.0.0.1:0")
}
