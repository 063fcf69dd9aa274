//go:build unix

package crashtest

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"chuhe/internal/architecture"
	"chuhe/internal/cli"
	"chuhe/internal/store/checkpoint"
	"chuhe/internal/store/rundir"
)

const (
	asChuhe   = "CHUHE_TEST_AS_PROGRAM"
	fileLimit = "CHUHE_TEST_FILE_LIMIT"
)

// TestMain lets the test binary stand in for chuhe.
func TestMain(m *testing.M) {
	if os.Getenv(asChuhe) == "" {
		os.Exit(m.Run())
	}
	// Past this limit, writes fail as they do on a full disk.
	if limit, err := strconv.ParseUint(os.Getenv(fileLimit), 10, 64); err == nil {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
			panic(err)
		}
	}
	cli.Main("")
}

func chuhe(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), asChuhe+"=1")
	return cmd
}

func runIn(t *testing.T, dir string, more ...string) *exec.Cmd {
	return chuhe(t, append([]string{"run", "--dir", dir, "--config", "smoke", "--threads", "2",
		"--set", "gate.generation_base=300", "--set", "gate.min_pairs=1"}, more...)...)
}

// counters are what must never go back.
type counters struct {
	Generation, Games, Positions int64
	checkpoint.Progress          `json:"-"`
}

func verify(t *testing.T, dir string) (c counters) {
	t.Helper()
	status := chuhe(t, "status", "--dir", dir, "--verify", "--json")
	status.Stderr = os.Stderr
	out, err := status.Output()
	if err != nil || json.Unmarshal(out, &c) != nil {
		t.Fatalf("status --verify: %v\n%s", err, out)
	}
	state, err := checkpoint.Load(filepath.Join(dir, "checkpoint.safetensors"), architecture.Spec{})
	if err == nil {
		c.Progress = state.Progress
	} else if !errors.Is(err, os.ErrNotExist) {
		t.Fatal(err)
	}
	return c
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func generationOf(dir string) int64 {
	if d, err := rundir.Open(dir); err == nil {
		return int64(d.State.Generation)
	}
	return -1
}

func TestResumesAfterKills(t *testing.T) {
	dir, random := filepath.Join(t.TempDir(), "run"), rand.New(rand.NewPCG(1, 2))
	var before counters
	for round := range 14 {
		// The network grows several times meanwhile.
		run := runIn(t, dir, "--set", "growth.positions=100000", "--set", "growth.max_hidden=128")
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		// Early rounds kill it as it makes the folder, and later ones among its generations and checkpoints.
		pause := time.Duration(round*8) * time.Millisecond
		if round >= 6 {
			await(t, "a generation", func() bool { return generationOf(dir) > before.Generation })
			verify(t, dir)
			pause = time.Duration(random.IntN(1200)) * time.Millisecond
		}
		time.Sleep(pause)
		_ = run.Process.Kill()
		if _ = run.Wait(); run.ProcessState.Exited() {
			t.Fatalf("round %d: it ended by itself: %v, want it killed", round, run.ProcessState)
		}
		if generationOf(dir) < 0 {
			continue
		}
		now := verify(t, dir)
		if now.Generation < before.Generation || now.Games < before.Games || now.Steps < before.Steps || now.Progress.Positions > now.Positions {
			t.Fatalf("round %d: went from %+v to %+v, want no count to fall", round, before, now)
		}
		before = now
	}

	if out, err := runIn(t, dir, "--positions", "1").CombinedOutput(); err != nil {
		t.Fatalf("a run after the kills got %v, want success\n%s", err, out)
	}
	d, _ := rundir.Open(dir)
	metrics, err := d.Metrics()
	champion, _ := d.Champion()
	leftovers, _ := filepath.Glob(filepath.Join(dir, "*.safetensors.*"))
	if err != nil || len(metrics) != d.State.Generation || champion.Generation != d.State.Champion || len(leftovers) > 0 {
		t.Errorf("%d metrics (%v) and champion %d for %+v; left over: %v; want them to match the state, and no leftovers", len(metrics), err, champion.Generation, d.State, leftovers)
	}
	// Every stored position has had its samples, or is still owed them, exactly once. A kill before the first
	// checkpoint leaves only the champion, whose samples then count as prior ones, rounded down.
	if c := verify(t, dir); c.Steps == 0 || math.Abs(float64(c.PriorSamples+c.Samples)+c.Owed-d.Config.Train.Reuse*float64(c.Progress.Positions)) >= 1 {
		t.Errorf("got %+v; want steps, and samples trained or owed in the reuse ratio", c)
	}
}

func TestCtrlCEndsCleanly(t *testing.T) {
	dir := t.TempDir()
	run := runIn(t, dir)
	var summary strings.Builder
	run.Stdout = &summary
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, "a generation", func() bool { return generationOf(dir) > 0 })
	if out, err := runIn(t, dir).CombinedOutput(); err == nil || !strings.Contains(string(out), "in use by another") {
		t.Errorf("a second run got %v: %s, want it refused as in use", err, out)
	}
	_ = run.Process.Signal(os.Interrupt)
	if err := run.Wait(); err != nil {
		t.Fatal(err)
	}
	if c := verify(t, dir); c.Progress.Positions != c.Positions || !strings.Contains(summary.String(), "Played "+strconv.FormatInt(c.Games, 10)+" games") {
		t.Errorf("got %+v after %q, want every position learned from and every game in the summary", c, summary.String())
	}
}

func TestLongTrainSurvivesItsTerminal(t *testing.T) {
	// Under nohup a child would inherit the ignored signal. One that is handled here is back to normal there.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	for _, signal := range []os.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		dir := t.TempDir()
		if out, err := chuhe(t, "selfplay", "--dir", dir, "--config", "smoke", "--games", "5").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		train := chuhe(t, "train", "--dir", dir, "--steps", "100000000", "--threads", "1")
		if err := train.Start(); err != nil {
			t.Fatal(err)
		}
		await(t, "a saved candidate", func() bool { _, err := os.Stat(filepath.Join(dir, "candidate.safetensors")); return err == nil })
		_ = train.Process.Signal(signal)
		if err := train.Wait(); (err == nil) != (signal == syscall.SIGHUP) || verify(t, dir).Steps == 0 {
			t.Errorf("%v: got %v, want the steps kept, and a clean end unless it was killed", signal, err)
		}
	}
}

func TestBudgetFreesAFullDisk(t *testing.T) {
	dir := t.TempDir()
	for range 3 {
		if out, err := runIn(t, dir, "--positions", "25000", "--set", "selfplay.simulations=2", "--set", "train.reuse=0.1", "--set", "gate.generation_base=20000").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	before, shards := verify(t, dir), filepath.Join(dir, "games", "*.games")
	// Here deleting makes no room, so the run still fails.
	run := chuhe(t, "run", "--dir", dir, "--set", "storage.max_games_mb=1")
	run.Env = append(run.Env, fileLimit+"=0")
	out, err := run.CombinedOutput()
	if left, _ := filepath.Glob(shards); err == nil || len(left) >= 3 || verify(t, dir).Positions != before.Positions {
		t.Errorf("got %v: %s, and the shards %v; want one deleted before any writing, and the totals kept", err, out, left)
	}
}

func TestStoppedExportFailsAndLeavesNothing(t *testing.T) {
	dir, folder := t.TempDir(), t.TempDir()
	if out, err := runIn(t, dir, "--positions", "300").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	out := filepath.Join(folder, "x.plain")
	if err := os.WriteFile(out+".0123abcd.tmp", []byte("what a killed export left"), 0o600); err != nil {
		t.Fatal(err)
	}
	// A pipe in the place of a shard holds the export up until it has had the signal.
	pipe := filepath.Join(dir, "games", "9.games")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	export := chuhe(t, "export", dir, "--format", "plain", "--out", out)
	if err := export.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, "the leftover to go", func() bool { left, _ := os.ReadDir(folder); return len(left) == 0 })
	_ = export.Process.Signal(syscall.SIGTERM)
	time.Sleep(200 * time.Millisecond)
	writer, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	_ = export.Wait()
	if left, _ := os.ReadDir(folder); export.ProcessState.ExitCode() != 1 || len(left) > 0 {
		t.Errorf("got %v and the files %v, want exit status 1 and none", export.ProcessState, left)
	}
}

func TestFullDiskLeavesTheLastGoodState(t *testing.T) {
	dir := t.TempDir()
	if out, err := runIn(t, dir, "--generations", "2").CombinedOutput(); err != nil {
		t.Fatalf("the first run got %v, want success\n%s", err, out)
	}
	// The limits stop a shard, a network and a checkpoint in turn.
	for _, limit := range []string{"2000", "300000", "2000000"} {
		before, run := verify(t, dir), runIn(t, dir)
		run.Env = append(run.Env, fileLimit+"="+limit)
		out, err := run.CombinedOutput()
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 || !strings.Contains(string(out), "file too large") {
			t.Fatalf("limit %s: got %v, want exit status 1 and a file too large\n%s", limit, err, out)
		}
		if now := verify(t, dir); now.Games < before.Games || now.Progress != before.Progress {
			t.Errorf("limit %s: went from %+v to %+v, want no game lost and the progress unchanged", limit, before, now)
		}
	}
	if out, err := runIn(t, dir, "--generations", "1").CombinedOutput(); err != nil {
		t.Errorf("a run without the limit got %v, want success\n%s", err, out)
	}
}
