//go:build unix

package external_test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"chuhe/internal/play/protocol"
	"chuhe/internal/testing/errtest"
)

// running reports whether a process exists, other than as a zombie that awaits its reaping.
func running(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func TestEnginesEndWithAKilledReferee(t *testing.T) {
	const specVariable = "CHUHE_TEST_REFEREE_OF"
	if spec := os.Getenv(specVariable); spec != "" {
		play(t, newMatch(t, spec, "random"), 1)
		t.Fatal("the engine was meant to hang")
	}
	spec, log := fakeSpec(t, protocol.UCI, "hang", "parent")
	referee := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	referee.Env = append(os.Environ(), specVariable+"="+spec+",protocol=uci,movetime=1h")
	if err := referee.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the engine thinks", func() bool { return len(logged(t, log, "go")) > 0 })
	if err := referee.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	errtest.Want(t, referee.Wait(), "killed")
	wantAllGone(t, log)
}
