package cli

import (
	"net"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"chuhe/internal/learn/cluster"
	"chuhe/internal/match/ladder/laddertest"
)

// outputFlags has, for each flag that names an output, the rest of a quick command line that uses it.
// RUN stands for a run folder with a few games.
var outputFlags = map[string]string{
	"arena --pgn":         "random random --games 2",
	"arena --resume":      "random random --games 2",
	"arena --log":         "random random --games 2",
	"tournament --pgn":    "random random --games 2",
	"tournament --resume": "random random --games 2",
	"tournament --log":    "random random --games 2",
	"convert --out":       "RUN --to xqf",
	"export --out":        "RUN --format onnx",
	"ladder --out":        "RUN --games 2 --nodes 1",
	"run --tensorboard":   "RUN --positions 1 --threads 1",
	"run --profile":       "RUN --positions 1 --threads 1",
	// It stops for want of a secret, after it has opened the file and before it connects.
	"selfplay --receipts": "--join 127.0.0.1:0",
}

// otherFlags are the flags of free text that name no output, in any command. A run folder has its own
// rule, which TestAFolderThatIsNoRunIsLeftAlone checks.
var otherFlags = strings.Fields(`addr anchor author config constants dir engine fen fens fingerprint from game games-from init join
	limit listen moves name net openings opponent rules set starts tables zero`)

func TestEveryFlagThatNamesAnOutputIsKnown(t *testing.T) {
	seen := map[string]bool{}
	for _, command := range newParser(new(environment), "").Model.Children {
		for _, flag := range command.Flags {
			name, of := command.Name+" --"+flag.Name, flag.Target.Type()
			for of.Kind() == reflect.Slice || of.Kind() == reflect.Pointer {
				of = of.Elem()
			}
			_, isOutput := outputFlags[name]
			seen[name] = true
			if isOutput && !slices.ContainsFunc(command.Flags, func(f *kong.Flag) bool { return f.Name == "force" }) {
				t.Errorf("%s names an output, so embed forceFlag in its command", name)
			}
			if of.Kind() == reflect.String && flag.Enum == "" && !isOutput && !slices.Contains(otherFlags, flag.Name) {
				t.Errorf("%s takes free text. If it names a file or a folder to write, embed forceFlag in the command, write only through "+
					"its guard (see go doc ./internal/store/output), and add the flag to outputFlags in outputs_test.go. If not, add %q to otherFlags there.", name, flag.Name)
			}
		}
	}
	for name := range outputFlags {
		if !seen[name] {
			t.Errorf("there is no flag %s: remove it from outputFlags", name)
		}
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func putFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryOutputKeepsTheRule(t *testing.T) {
	t.Setenv(cluster.TokenVariable, "")
	run, other := runWithGames(t), runWithGames(t)
	champion := filepath.Join(other, "champion.safetensors")
	network := contentOf(t, champion)
	for name, rest := range outputFlags {
		t.Run(name, func(t *testing.T) {
			command, flag, _ := strings.Cut(name, " ")
			line := func(out string, more ...string) []string {
				args := append([]string{command}, strings.Fields(rest)...)
				for i := range args {
					args[i] = strings.ReplaceAll(args[i], "RUN", run)
				}
				return append(append(args, flag, out), more...)
			}
			notes := putFile(t, filepath.Join(t.TempDir(), "notes"), "my notes\n")
			fails(t, exitUsage, notes, line(notes)...)
			fails(t, exitUsage, "belongs to the run", line(champion, "--force")...)
			fails(t, exitUsage, "belongs to the run", line(filepath.Join(other, "games", "new"), "--force")...)
			if contentOf(t, notes) != "my notes\n" || contentOf(t, champion) != network {
				t.Fatal("a refused output was changed: check it with the command's guard before any work")
			}
			// The second call meets what the first wrote.
			for _, args := range [][]string{line(notes, "--force"), line(notes)} {
				if got := chuhe(t, args...); got.status != exitDone && !strings.Contains(got.stderr, cluster.TokenVariable) {
					t.Errorf("%v: got %+v, want success", args, got)
				}
				if content, _ := os.ReadFile(notes); strings.Contains(string(content), "my notes") {
					t.Errorf("%v left the old text in the file", args)
				}
			}
		})
	}
}

func TestAnOutputIsNoInputAndNoOtherOutput(t *testing.T) {
	folder := t.TempDir()
	book := filepath.Join(folder, "book.pgn")
	succeeds(t, "arena", "random", "random", "--games", "2", "--pgn", book)
	fails(t, exitUsage, "is read by this command", "arena", "random", "random", "--openings", book, "--pgn", book, "--force")
	fails(t, exitUsage, "a file each", "arena", "random", "random", "--pgn", folder+"/new", "--log", folder+"/./new")
	network := putFile(t, filepath.Join(folder, "net"), contentOf(t, filepath.Join(runWithGames(t), "champion.safetensors")))
	fails(t, exitUsage, "is read by this command", "arena", network, "random", "--pgn", network, "--force")
	fails(t, exitUsage, "is read by this command", "export", network, "--format", "onnx", "--out", network, "--force")
	fails(t, exitUsage, "--force goes with", "arena", "random", "random", "--force")
}

func TestLadderReplacesOnlyItsOwnFiles(t *testing.T) {
	run := runWithGames(t)
	for _, name := range []string{"ratings.csv", "losses.png", "games.svg"} {
		mine := putFile(t, filepath.Join(t.TempDir(), name), "mine")
		fails(t, exitUsage, mine, "ladder", run, "--out", filepath.Dir(mine))
		if entries, _ := os.ReadDir(filepath.Dir(mine)); len(entries) != 1 || contentOf(t, mine) != "mine" {
			t.Errorf("the folder holds %v, want only %s as it was", entries, name)
		}
	}
}

func TestAFolderThatIsNoRunIsLeftAlone(t *testing.T) {
	trained := t.TempDir()
	succeeds(t, brief(trained)...)
	network := contentOf(t, filepath.Join(trained, "champion.safetensors"))
	for name, content := range map[string]string{
		"nets/gen-000000.safetensors": network, "nets/gen-000007.safetensors": network,
		"candidate.safetensors": network, "champion.safetensors": network, "checkpoint.safetensors": "another program's",
		"run.json": `{"id": 3}`, "metrics.jsonl": `{"loss": 0.3}` + "\n", "starts.json": "[]",
	} {
		folder := t.TempDir()
		path := putFile(t, filepath.Join(folder, name), content)
		for _, args := range [][]string{brief(folder), {"selfplay", folder, "--games", "1"}, {"repair", folder}} {
			if got := chuhe(t, args...); got.status != exitFailed || !strings.Contains(got.stderr, "holds no run") || strings.Contains(got.stderr, "chuhe repair") {
				t.Errorf("%s with only %s: got %+v, want a refusal that does not advise repair", args[0], name, got)
			}
		}
		if entries, _ := os.ReadDir(folder); len(entries) != 1 || contentOf(t, path) != content {
			t.Errorf("the folder holds %v, want only %s as it was", entries, name)
		}
	}
}

func TestAFailureLeavesNoNewRun(t *testing.T) {
	dir, gameless := filepath.Join(t.TempDir(), "new"), t.TempDir()
	laddertest.Grow(t, gameless, 1, 0)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for _, args := range [][]string{
		{"run", "--serve", "--addr", taken.Addr().String()}, {"run", "--profile", filepath.Join(dir, "missing", "profile")},
		{"train", "--steps", "1", "--games-from", gameless},
		{"import", "missing.pgn"}, {"import", putFile(t, dir+".pgn", "[Event \"a\"]\n1. a0a9 *\n")}, {"import", "--game", "banqi", "-"},
		{"selfplay", "--games", "1", "--net", "builtin", "--game", "banqi"},
	} {
		got := chuhe(t, append(args, "--dir", dir)...)
		if _, err := os.Stat(dir); got.status != exitFailed || err == nil {
			t.Fatalf("%v: got %+v, want a failure and no folder", args, got)
		}
	}
	fails(t, exitFailed, "cannot serve", "run", gameless, "--serve", "--addr", taken.Addr().String())
	succeeds(t, "status", gameless, "--verify")
}
