package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"chuhe/internal/export/standalone"
	"chuhe/internal/testing/nntest"
)

func TestEnginePlaysTheGivenNetwork(t *testing.T) {
	path := filepath.Join(t.TempDir(), "n.safetensors")
	fails(t, exitFailed, "n.safetensors", "engine", "--net", path)

	_, network := nntest.Small(t, "xiangqi")
	if err := network.Save(path); err != nil {
		t.Fatal(err)
	}
	got := piped(t, "setoption name Hash value 1\ngo nodes 9 searchmoves h2e2", "engine", "--net", path)
	if got.status != exitDone || !strings.Contains(got.stdout, "bestmove h2e2") {
		t.Errorf("got %+v, want success and bestmove h2e2", got)
	}
}

func TestWithNoArgumentsOnAPipeItIsTheEngine(t *testing.T) {
	if bare, named := piped(t, "uci\n"), piped(t, "uci\n", "engine", "--net", "builtin"); bare != named || !strings.Contains(bare.stdout, "uciok") {
		t.Errorf("got %+v, want %+v", bare, named)
	}
}

func TestBadEnginesAreNotExported(t *testing.T) {
	if standalone.CheckSystem("darwin") == nil {
		t.Error("macOS is not refused")
	}
	if err := standalone.CheckSystem(runtime.GOOS); err != nil {
		t.Skip(err)
	}
	out := filepath.Join(t.TempDir(), "engine.exe")
	for want, flags := range map[string][]string{
		"not an option": {"--set", "colour=red"}, "outside": {"--set", "aspiration=1"}, "another file": {"--set", "EvalFile=a"},
		"one line": {"--name", "a\nuciok"}, "--time does not go": {"--time", "1m"},
	} {
		fails(t, exitUsage, want, append([]string{"export", "builtin", "--format", "engine", "--out", out}, flags...)...)
	}
	fails(t, exitUsage, "--name does not go", "export", "builtin", "--format", "onnx", "--out", out, "--name", "a")
	if _, err := os.Stat(out); err == nil {
		t.Error("a file was written")
	}
}
