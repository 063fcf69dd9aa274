package crashtest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnExportedEngineStandsAloneOrSaysThatItIsDamaged(t *testing.T) {
	made, moved := filepath.Join(t.TempDir(), "made"), filepath.Join(t.TempDir(), "engine")
	network := filepath.Join(t.TempDir(), "run")
	if said, err := runIn(t, network, "--generations", "1").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	// The second export replaces the first.
	for _, name := range []string{"first", "Red Cliff"} {
		export := chuhe(t, "export", network, "--format", "engine", "--out", made, "--name", name, "--author", "me", "--set", "Hash=2,aspiration=20", "--set", "ShowConstants=true")
		if said, err := export.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	if err := errors.Join(os.Rename(made, moved), os.RemoveAll(network)); err != nil {
		t.Fatal(err)
	}
	ask := func(input string) (string, error) {
		engine := exec.CommandContext(t.Context(), moved)
		engine.Dir, engine.Env, engine.Stdin = filepath.Dir(moved), []string{asChuhe + "=1"}, strings.NewReader(input)
		said, err := engine.CombinedOutput()
		return string(said), err
	}
	said, err := ask("uci\nposition fen 3k5/9/9/9/9/9/9/9/4N4/4K4 w\ngo depth 2\n")
	for _, want := range []string{"id name Red Cliff\nid author me\n", "Hash type spin default 2 ", "aspiration type spin default 20 ", "bestmove e"} {
		if err != nil || !strings.Contains(said, want) || strings.Contains(said, "tbhits 0 ") {
			t.Fatalf("got %v and\n%s\nwant %q, and answers from the tables", err, said, want)
		}
	}
	info, _ := os.Stat(moved)
	if err := os.Truncate(moved, info.Size()-100); err != nil {
		t.Fatal(err)
	}
	if said, err := ask("uci\n"); err == nil || !strings.Contains(said, "is damaged") {
		t.Errorf("cut short, it said %q and ended with %v; want a failure", said, err)
	}
}
