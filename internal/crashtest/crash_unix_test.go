//go:build unix

package crashtest

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"chuhe/internal/cli"
	"chuhe/internal/rundir"
	"chuhe/internal/train"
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
	train.Progress               `json:"-"`
}

func verify(t *testing.T, dir string) (c counters) {
	t.Helper()
	status := chuhe(t, "status", "--dir", dir, "--verify", "--json")
	status.Stderr = os.Stderr
	out, err := status.Output()
	if err != nil || json.Unmarshal(out, &c) != nil {
		t.Fatalf("status --verify: %v\n%s", err, out)
	}
	champion, err := rundir.LoadNetwork(dir)
	if err != nil {
		t.Fatal(err)
	}
	checkpoint, err := train.Load(filepath.Join(dir, "checkpoint.safetensors"), champion)
	if err != nil {
		t.Fatal(err)
	}
	c.Progress = checkpoint.Progress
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
		run := runIn(t, dir)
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
			t.Fatalf("round %d: it ended by itself: %v", round, run.ProcessState)
		}
		if generationOf(dir) < 0 {
			continue
		}
		now := verify(t, dir)
		if now.Generation < before.Generation || now.Games < before.Games || now.Steps < before.Steps || now.Progress.Positions > now.Positions {
			t.Fatalf("round %d: went from %+v to %+v", round, before, now)
		}
		before = now
	}

	if out, err := runIn(t, dir, "--positions", "1").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	d, _ := rundir.Open(dir)
	metrics, err := d.Metrics()
	champion, _ := d.Champion()
	leftovers, _ := filepath.Glob(filepath.Join(dir, "*.safetensors.*"))
	if err != nil || len(metrics) != d.State.Generation || champion.Generation != d.State.Champion || len(leftovers) > 0 {
		t.Errorf("%d metrics (%v) and champion %d for %+v; left over: %v", len(metrics), err, champion.Generation, d.State, leftovers)
	}
	// Every stored position has had its samples, or is still owed them, exactly once.
	if c := verify(t, dir); c.Steps == 0 || float64(c.Samples)+c.Owed != d.Config.Train.Reuse*float64(c.Progress.Positions) {
		t.Errorf("got %+v", c)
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
		t.Errorf("a second run got %v: %s", err, out)
	}
	_ = run.Process.Signal(os.Interrupt)
	if err := run.Wait(); err != nil {
		t.Fatal(err)
	}
	if c := verify(t, dir); c.Progress.Positions != c.Positions || !strings.Contains(summary.String(), "Played "+strconv.FormatInt(c.Games, 10)+" games") {
		t.Errorf("got %+v after %q", c, summary.String())
	}
}

func TestFullDiskLeavesTheLastGoodState(t *testing.T) {
	dir := t.TempDir()
	if out, err := runIn(t, dir, "--generations", "2").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	// The limits stop a shard, a network and a checkpoint in turn.
	for _, limit := range []string{"2000", "300000", "2000000"} {
		before, run := verify(t, dir), runIn(t, dir)
		run.Env = append(run.Env, fileLimit+"="+limit)
		out, err := run.CombinedOutput()
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 || !strings.Contains(string(out), "file too large") {
			t.Fatalf("limit %s: got %v\n%s", limit, err, out)
		}
		if now := verify(t, dir); now.Games < before.Games || now.Progress != before.Progress {
			t.Errorf("limit %s: went from %+v to %+v", limit, before, now)
		}
	}
	if out, err := runIn(t, dir, "--generations", "1").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
