package engine

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

const networkVariable = "CHUHE_TEST_ENGINE_NET"

// TestMain lets the test binary stand in for the engine's process.
func TestMain(m *testing.M) {
	network := os.Getenv(networkVariable)
	if network == "" {
		os.Exit(m.Run())
	}
	if err := Run(context.Background(), Config{Network: network, Load: rundir.LoadNetwork}, os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var testGame = must(xiangqi.New(game.Rules{}))

func randomNetwork(seed uint64) *nn.Network {
	return must(nn.New(testGame, nn.Shape{Hidden: 32, Value: 32, Policy: 32}, rand.New(rand.NewPCG(seed, 0))))
}

func networkFile(tb testing.TB, seed uint64) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "my net.safetensors")
	if err := randomNetwork(seed).Save(path); err != nil {
		tb.Fatal(err)
	}
	return path
}

var inMemory = sync.OnceValue(func() Config {
	network := randomNetwork(1)
	return Config{Network: "test", Load: func(name string) (*nn.Network, error) {
		if name == "test" {
			return network, nil
		}
		return rundir.LoadNetwork(name)
	}}
})

// smallHash spares each test the clearing of the default tree.
const smallHash = "setoption name Hash value 2"

// A gui is the other end of an engine's pipes.
type gui struct {
	testing.TB
	input  io.WriteCloser
	output *bufio.Scanner
	// wait returns how the engine ended.
	wait func() error
}

// connect starts an engine in this process.
func connect(t *testing.T) *gui {
	t.Helper()
	return connectTo(t, inMemory())
}

func connectTo(t *testing.T, config Config) *gui {
	t.Helper()
	commands, input := io.Pipe()
	output, answers, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() {
		defer answers.Close()
		defer commands.Close()
		ended <- Run(t.Context(), config, commands, answers)
	}()
	g := newGUI(t, input, output, func() error { return <-ended })
	g.send(smallHash)
	return g
}

// launch starts an engine as a process of its own.
func launch(tb testing.TB, network string) *gui {
	tb.Helper()
	process := exec.CommandContext(tb.Context(), must(os.Executable()))
	process.Env, process.Stderr = append(os.Environ(), networkVariable+"="+network), os.Stderr
	input, output := must(process.StdinPipe()), must(process.StdoutPipe())
	if err := process.Start(); err != nil {
		tb.Fatal(err)
	}
	return newGUI(tb, input, output, process.Wait)
}

func newGUI(tb testing.TB, input io.WriteCloser, output io.ReadCloser, wait func() error) *gui {
	g := &gui{tb, input, bufio.NewScanner(output), sync.OnceValue(wait)}
	hangUp := func() { _, _ = input.Close(), output.Close() }
	tb.Cleanup(func() {
		hangUp()
		_ = g.wait()
	})
	if _, isTest := tb.(*testing.T); isTest {
		// A missing answer then fails its own test, with what was said so far.
		watchdog := time.AfterFunc(2*time.Minute, hangUp)
		tb.Cleanup(func() { watchdog.Stop() })
	}
	return g
}

func (g *gui) send(commands ...string) {
	g.Helper()
	for _, command := range commands {
		if _, err := io.WriteString(g.input, command+"\n"); err != nil {
			g.Fatalf("sending %.80q: %v", command, err)
		}
	}
}

// A transcript is some lines from the engine.
type transcript []string

func (t transcript) last() string   { return t[len(t)-1] }
func (t transcript) String() string { return strings.Join(t, "\n") }

func (t transcript) count(text string) int { return strings.Count(t.String(), text) }

// search returns the lines as the arena understands them.
func (t transcript) search() (s protocol.Search) {
	for _, line := range t {
		s.Read(line)
	}
	return s
}

// until reads up to a line that opens with one of the prefixes.
func (g *gui) until(prefixes ...string) (lines transcript) {
	g.Helper()
	for g.output.Scan() {
		lines = append(lines, g.output.Text())
		if slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(lines.last(), p) }) {
			return lines
		}
	}
	g.Fatalf("the output ended without %q:\n%v", prefixes, lines)
	return nil
}

// ask sends commands and reads up to the end of a search.
func (g *gui) ask(commands ...string) transcript {
	g.Helper()
	g.send(commands...)
	return g.until("bestmove", "nobestmove")
}

// sync sends commands and reads what they caused at once.
func (g *gui) sync(commands ...string) transcript {
	g.Helper()
	g.send(append(commands, "isready")...)
	return g.until("readyok")
}

// rest reads to the end of the output, which must be a clean one.
func (g *gui) rest() (lines transcript) {
	g.Helper()
	for g.output.Scan() {
		lines = append(lines, g.output.Text())
	}
	if err := g.wait(); err != nil {
		g.Fatalf("the engine ended with %v after:\n%v", err, lines)
	}
	return lines
}

func (g *gui) wantText(lines transcript, texts ...string) {
	g.Helper()
	for _, text := range texts {
		if lines.count(text) == 0 {
			g.Errorf("no %q in:\n%v", text, lines)
		}
	}
}

// wantLegal checks the best move and every variation against what follows "position".
func (g *gui) wantLegal(lines transcript, position string) {
	g.Helper()
	if !strings.Contains(position, "moves") {
		position += " moves"
	}
	if !strings.HasPrefix(lines.last(), "bestmove ") {
		g.Fatalf("no move in:\n%v", lines)
	}
	for _, line := range lines {
		moves, ok := strings.CutPrefix(strings.Replace(line, " ponder", "", 1), "bestmove ")
		if !ok {
			_, moves, _ = strings.Cut(line, " pv ")
		}
		if err := protocol.ReadPosition(testGame, position+" "+moves).Err; err != nil {
			g.Errorf("%q: %v, want legal moves", line, err)
		}
	}
}
