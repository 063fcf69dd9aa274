package cli

import (
	"errors"
	"runtime"
	"strings"
	"testing"
)

type outcome struct {
	status         int
	stdout, stderr string
}

// chuhe runs a command line in this process.
func chuhe(t *testing.T, args ...string) outcome {
	t.Helper()
	return piped(t, "", args...)
}

// piped runs a command line with text on its standard input.
func piped(t *testing.T, input string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	status := execute(&environment{t.Context(), strings.NewReader(input), &stdout, &stderr}, "", args)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeeds runs a command line and returns its standard output.
func succeeds(t *testing.T, args ...string) string {
	t.Helper()
	got := chuhe(t, args...)
	if got.status != exitDone {
		t.Fatalf("%v: exit status %d, want 0\n%s", args, got.status, got.stderr)
	}
	return got.stdout
}

// fails runs a command line that must end with a status and a message.
func fails(t *testing.T, status int, message string, args ...string) {
	t.Helper()
	if got := chuhe(t, args...); got.status != status || !strings.Contains(got.stderr, message) {
		t.Errorf("%v: got status %d and %q, want %d and %q", args, got.status, got.stderr, status, message)
	}
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	overview := succeeds(t, "--help")
	for _, c := range commands {
		if !strings.Contains(overview, c.name) {
			t.Errorf("the overview leaves out %s", c.name)
		}
		if help := succeeds(t, c.name, "--help"); !strings.Contains(help, "Examples:") {
			t.Errorf("%s has no examples:\n%s", c.name, help)
		}
	}
}

func TestVersionNeedsNoCommand(t *testing.T) {
	if got := succeeds(t, "--version"); !strings.HasPrefix(got, "chuhe ") || !strings.Contains(got, runtime.Version()) {
		t.Errorf("got %q, want the program's name and Go's version", got)
	}
}

func TestWrongUsage(t *testing.T) {
	fails(t, exitUsage, "frobnicate", "frobnicate")
	fails(t, exitUsage, "--depth", "perft", "--depth", "3")
	fails(t, exitUsage, `"chess" is unknown`, "perft", "--game", "chess", "1")
}

func TestPerft(t *testing.T) {
	if got := succeeds(t, "perft", "3"); got != "79666\n" {
		t.Errorf("got %q, want 79666", got)
	}
	if got := succeeds(t, "perft", "--divide", "--fen", "3k5/9/9/9/9/9/9/9/9/5K3 w", "2"); got != "f0e0: 1\nf0f1: 2\n3\n" {
		t.Errorf("got %q; want f0e0: 1, f0f1: 2 and the total 3", got)
	}
	fails(t, exitFailed, `bad FEN "foobar"`, "perft", "--fen", "foobar", "1")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostResultsAreAFailure(t *testing.T) {
	dir := t.TempDir()
	succeeds(t, brief(dir)...)
	for _, args := range [][]string{{"eval", dir}, {"status", dir}, {"judge", "h2e2"}, {"arena", "random", "random", "--games", "2"}, {"perft", "1"}} {
		var stderr strings.Builder
		if status := execute(&environment{t.Context(), nil, fullDisk{}, &stderr}, "", args); status != exitFailed || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%v: got status %d and %q, want 1 and the cause", args, status, stderr.String())
		}
	}
}

func TestHelpIsACommand(t *testing.T) {
	for _, topic := range [][]string{nil, {"run"}} {
		if got, want := succeeds(t, append([]string{"help"}, topic...)...), succeeds(t, append(topic, "--help")...); got != want {
			t.Errorf("help %v printed\n%s\nwant\n%s", topic, got, want)
		}
	}
	fails(t, exitUsage, "frobnicate", "help", "frobnicate")
}
