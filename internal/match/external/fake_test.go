package external_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/play/protocol"
)

const fakeFlag = "-fake-engine"

// TestMain lets the test binary stand in for an engine.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == fakeFlag {
		runFake(protocol.Dialect(os.Args[2]), os.Args[3], os.Args[4:])
		return
	}
	if len(os.Args) > 1 && os.Args[1] == realFlag {
		runReal(os.Args[2], os.Args[3])
		return
	}
	// The race detector otherwise sleeps for a second as each engine exits.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	os.Exit(m.Run())
}

// fakeSpec returns the spec of an engine that plays its first legal move, and the
// file where it logs what it hears. Its quirks are the words that runFake looks for.
func fakeSpec(t *testing.T, dialect protocol.Dialect, quirks ...string) (spec, log string) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	log = t.TempDir() + "/log"
	return fmt.Sprintf(`engine="%s" %s %s "%s" %s`, self, fakeFlag, dialect, log, strings.Join(quirks, " ")), log
}

// logged returns what follows prefix in each such line of a fake engine's log.
func logged(t *testing.T, log, prefix string) (rests []string) {
	t.Helper()
	text, err := os.ReadFile(log)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			rests = append(rests, strings.TrimSpace(rest))
		}
	}
	return rests
}

type fake struct {
	dialect protocol.Dialect
	quirks  []string
	log     *os.File
	state   game.State
	// inGame tells a match's position from a question asked before it.
	inGame bool
}

func (f *fake) has(quirk string) bool { return slices.Contains(f.quirks, quirk) }

// firstTime reports whether no process of this engine has called it before.
func (f *fake) firstTime() bool { return os.Mkdir(f.log.Name()+".once", 0o777) == nil }

func runFake(dialect protocol.Dialect, logPath string, quirks []string) {
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		panic(err)
	}
	f := &fake{dialect: dialect, quirks: quirks, log: log}
	if f.has("child") {
		hang()
	}
	fmt.Fprintln(log, "pid", os.Getpid())
	if f.has("parent") {
		child := exec.Command(os.Args[0], fakeFlag, string(dialect), logPath, "child")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		if err := child.Start(); err != nil {
			panic(err)
		}
		fmt.Fprintln(log, "pid", child.Process.Pid)
	}
	fmt.Println("A fake engine")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Fprintln(log, lines.Text())
		f.obey(strings.Fields(lines.Text()))
	}
	if f.has("stays") {
		hang()
	}
}

// hang outlasts any test, but not for ever in case one fails.
func hang() {
	time.Sleep(2 * time.Minute)
	os.Exit(0)
}

func (f *fake) obey(words []string) {
	greeting := strings.TrimSuffix(string(f.dialect), "10")
	if f.dialect == protocol.CECP {
		f.obeyCECP(words)
		return
	}
	switch words[0] {
	case greeting:
		fmt.Print("id name Fake\r\noption name Threads type spin default 8\r\n")
		if f.has("variant") {
			fmt.Println("option name UCI_Variant type combo default chess var chess var xiangqi")
		}
		if f.has("fairy") {
			fmt.Println("id name Fairy-Stockfish 14")
		}
		if f.has("own-network") {
			fmt.Println("option name EvalFile type string default own.nnue")
		}
		if f.has("millisec") {
			fmt.Println("option usemillisec type check default false")
		}
		fmt.Print(greeting + "ok\r\n")
	case "uci":
		if f.has("strict") {
			os.Exit(0)
		}
	case "ucci":
		if f.has("strict") {
			panic("unknown command")
		}
	case "isready":
		if !f.has("no-isready") {
			fmt.Println("readyok")
		}
	case "position":
		f.setPosition(strings.Join(words[1:], " "))
	case "go":
		f.move()
	}
}

func (f *fake) setPosition(text string) {
	start, moves, _ := strings.Cut(text, " moves ")
	fen, ok := strings.CutPrefix(start, "fen ")
	if !ok {
		fen = xiangqi.StartFEN
	}
	f.inGame = f.inGame || moves != ""
	if f.has("horses") && ok && strings.ContainsAny(strings.Fields(fen)[0], "NnBb") || f.has("no-fen") && ok {
		fen = xiangqi.StartFEN
		moves = ""
	}
	var err error
	if f.state, err = xiangqi.ParseFEN(fen); err != nil {
		panic(err)
	}
	for word := range strings.FieldsSeq(moves) {
		iccs, err := f.dialect.ReadMove(word)
		if err != nil {
			panic(err)
		}
		m, err := f.state.ParseMove(iccs)
		if err != nil {
			panic(err)
		}
		f.state.Play(m)
	}
}

func (f *fake) move() {
	move := f.dialect.WriteMove(f.state.MoveText(f.state.AppendMoves(nil)[0]))
	switch {
	case f.has("no-network"):
		fmt.Println("info string ERROR: The network file was not loaded.\ninfo string ERROR: The engine will be terminated now.")
		os.Exit(1)
	case f.has("claims") && quietPlies(f.state) >= 100:
		fmt.Println("nobestmove")
		return
	case f.has("illegal-always"):
		move = "a1i8"
	case !f.inGame, f.has("once") && !f.firstTime():
	case f.has("crash"):
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(3)
	case f.has("hang"):
		hang()
	case f.has("flood"):
		for {
			fmt.Println("info string", strings.Repeat("x", 8000))
		}
	case f.has("endless-line"):
		for {
			fmt.Print(strings.Repeat("x", 8000))
		}
	case f.has("illegal"):
		move = "a1i8"
	case f.has("no-move"):
		move = "(none)"
	case f.has("resign"):
		move += " resign"
	case f.has("stutter"):
		move += "\nbestmove " + move
	}
	fmt.Println("info depth 1 score cp 0 nodes 7\nbestmove", move)
}

func quietPlies(s game.State) int {
	plies, _ := strconv.Atoi(strings.Fields(s.FEN())[4])
	return plies
}

// wantAllGone checks that every process in a fake engine's log has ended.
func wantAllGone(t *testing.T, log string) {
	t.Helper()
	pids := logged(t, log, "pid")
	if len(pids) == 0 {
		t.Error("no process was started")
	}
	for _, text := range pids {
		pid, err := strconv.Atoi(text)
		if err != nil {
			t.Fatal(err)
		}
		eventually(t, "process "+text+" ends", func() bool { return !running(pid) })
	}
}
