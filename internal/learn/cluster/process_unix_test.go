//go:build unix

package cluster_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/cli"
	"chuhe/internal/learn/cluster"
	"chuhe/internal/store/rundir"
)

const (
	asChuhe = "CHUHE_TEST_AS_PROGRAM"
	// serverVariable names a nats-server program, which then must be there.
	serverVariable = "CHUHE_TEST_NATS_SERVER"
	token          = "workers-secret"
	learnerToken   = "learners-secret"
)

var check, await = cluster.Check, cluster.Await

// TestMain lets the test binary stand in for chuhe.
func TestMain(m *testing.M) {
	if os.Getenv(asChuhe) != "" {
		cli.Main("")
	}
	os.Exit(m.Run())
}

// A trial is processes that keep their run, logs and receipts in one folder.
type trial struct {
	*testing.T
	folder string
}

func (t trial) file(name string) string { return filepath.Join(t.folder, name) }

func (t trial) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(os.Environ(), asChuhe+"=1", cluster.TokenVariable+"="+token, cluster.LearnerTokenVariable+"="+learnerToken)
	return cmd
}

type process struct {
	*os.Process
	wait func() error
}

func (t trial) start(name, program string, args ...string) process {
	log, err := os.Create(t.file(name + ".log"))
	check(t, err)
	defer log.Close()
	cmd := t.command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	check(t, cmd.Start())
	p := process{cmd.Process, sync.OnceValue(cmd.Wait)}
	t.Cleanup(func() {
		if _ = p.wait(); t.Failed() {
			text, _ := os.ReadFile(log.Name())
			t.Logf("%s:\n%s", name, text)
		}
	})
	return p
}

func (t trial) kill(p process) {
	t.Helper()
	_ = p.Kill()
	if err := p.wait(); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Fatalf("a process had ended by itself: %v, want it to be killed", err)
	}
}

func (t trial) interrupt(p process) {
	t.Helper()
	check(t, p.Signal(os.Interrupt))
	check(t, p.wait())
}

// receipts returns the moves of each game that a worker has had acknowledged.
func (t trial) receipts(worker string) []string {
	text, _ := os.ReadFile(t.file(worker + ".receipts"))
	lines := strings.Split(string(text), "\n")
	return lines[:len(lines)-1]
}

// awaitReceipts waits for two more batches from each worker: the first may have been on its way already.
func (t trial) awaitReceipts(workers ...string) {
	t.Helper()
	for _, worker := range append(workers, workers...) {
		before := len(t.receipts(worker))
		await(t, "a receipt for "+worker, func() bool { return len(t.receipts(worker)) > before })
	}
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func TestKillsWithTheEmbeddedServer(t *testing.T) {
	trial{t, t.TempDir()}.killInTurn(freeAddress(t), func() {})
}

func TestKillsWithASeparateServer(t *testing.T) {
	program := os.Getenv(serverVariable)
	if program == "" {
		var err error
		if program, err = exec.LookPath("nats-server"); err != nil {
			t.Skipf("nats-server is not on the PATH, and %s does not name it", serverVariable)
		}
	}
	tr, address, starts := trial{t, t.TempDir()}, freeAddress(t), 0
	host, port, _ := net.SplitHostPort(address)
	// Each server begins with empty stores.
	start := func() process {
		starts++
		name := fmt.Sprint("server", starts)
		p := tr.start(name, program, "--config", "accounts.conf", "--jetstream", "--store_dir", tr.file(name), "--addr", host, "--port", port)
		await(t, name, func() bool {
			log, _ := os.ReadFile(tr.file(name + ".log"))
			return bytes.Contains(log, []byte("Server is ready"))
		})
		return p
	}
	server := start()
	tr.killInTurn("nats://"+address, func() {
		tr.kill(server)
		server = start()
	})
}

func (t trial) killInTurn(address string, restartServer func()) {
	learn := func(name string) process {
		return t.start(name, os.Args[0], "run", "--dir", t.file("run"), "--listen", address, "--config", "smoke", "--threads", "1",
			"--set", "train.reuse=0.5", "--set", "gate.generation_base=1000", "--set", "selfplay.max_plies=60")
	}
	work := func(name string) process {
		return t.start(name, os.Args[0], "selfplay", "--join", address, "--threads", "1", "--receipts", t.file(name+".receipts"))
	}
	a, b, learner := work("a1"), work("b1"), learn("learner1")
	t.awaitReceipts("a1", "b1")

	t.kill(a)
	a = work("a2")
	t.awaitReceipts("a2")
	t.kill(learner)
	learner = learn("learner2")
	t.awaitReceipts("a2", "b1")
	t.kill(b)
	b = work("b2")
	t.awaitReceipts("b2")
	restartServer()
	t.awaitReceipts("a2", "b2")
	t.kill(learner)
	learner = learn("learner3")
	t.awaitReceipts("a2", "b2")

	t.interrupt(a)
	t.interrupt(b)
	t.interrupt(learner)
	t.checkStatus(t.checkStoredOnce("a1", "a2", "b1", "b2"))
	t.checkSecretsAreNowhere()
}

func (t trial) checkStoredOnce(workers ...string) (acknowledged int64) {
	dir, err := rundir.Open(t.file("run"))
	check(t, err)
	gameType, err := dir.Config.NewGame()
	check(t, err)
	archive, err := dir.Archive()
	check(t, err)
	stored := map[string]int{}
	for g, err := range archive.After(0) {
		check(t, err)
		var moves []string
		_, err = g.Replay(gameType, func(ply *data.Ply, s game.State, _ []game.Move) { moves = append(moves, s.MoveText(ply.Move)) })
		check(t, err)
		stored[strings.Join(moves, " ")]++
	}
	longestOpening := dir.Config.SelfPlay.OpeningMax
	for _, worker := range workers {
		for _, moves := range t.receipts(worker) {
			// The games of a pair share their opening, and may be alike by chance if they end soon after it.
			if n := stored[moves]; n == 0 || n > 1 && len(strings.Fields(moves)) > longestOpening+12 {
				t.Errorf("a game of %s is stored %d times: %s, want once", worker, n, moves)
			}
			acknowledged++
		}
	}
	return acknowledged
}

func (t trial) checkStatus(acknowledged int64) {
	out, err := t.command(os.Args[0], "status", "--dir", t.file("run"), "--verify", "--json").Output()
	check(t, err)
	var status struct {
		Games   int64
		Remote  int64 `json:"remote_games"`
		Workers []rundir.Worker
	}
	check(t, json.Unmarshal(out, &status))
	var listed int64
	for _, w := range status.Workers {
		if w.PositionsPerSecond > 0 {
			listed += w.Games
		}
	}
	// A killed worker may have missed its last receipt.
	if status.Remote < acknowledged || status.Remote > status.Games || listed != status.Remote || len(status.Workers) != 4 {
		t.Errorf("%d games were acknowledged, and the status is %s, want four workers whose games add up to at least that", acknowledged, out)
	}
}

func (t trial) checkSecretsAreNowhere() {
	check(t, filepath.WalkDir(t.folder, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(token)) || bytes.Contains(content, []byte(learnerToken)) {
			t.Errorf("%s holds a secret", path)
		}
		return nil
	}))
}
