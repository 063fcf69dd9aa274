package cli

import (
	"context"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"chuhe/internal/export/formats"
	"chuhe/internal/testing/errtest"
)

func runWithGames(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	succeeds(t, "selfplay", "--dir", dir, "--config", "smoke", "--games", "2", "--threads", "1")
	return dir
}

func TestEval(t *testing.T) {
	dir := runWithGames(t)
	e := decoded[networkEvaluation](t, "eval", dir)
	var mass float32
	for _, m := range e.Moves {
		mass += m.Probability
	}
	if len(e.Moves) != 44 || len(e.Inputs) < 32 || math.Abs(float64(mass-1)) > 1e-4 || math.Abs(float64(e.Win+e.Draw+e.Loss-1)) > 1e-4 ||
		e.Moves[0].Probability < e.Moves[43].Probability {
		t.Errorf("got %+v; want every legal move, likeliest first", e)
	}
	const mated = "R3k4/R8/9/9/9/9/9/9/9/3K5 b"
	if got := succeeds(t, "eval", dir, "--fen", mated); !strings.Contains(got, "no legal move") {
		t.Errorf("got %q, want a note that there is no legal move", got)
	}
	fens := filepath.Join(t.TempDir(), "fens.txt")
	if err := os.WriteFile(fens, []byte("\uFEFF"+mated+"\r\n\r\n"+e.FEN+"\r\nfoobar\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	got := chuhe(t, "eval", dir, "--fens", fens, "--json")
	if got.status != exitFailed || strings.Count(got.stdout, "\n") != 2 || !strings.Contains(got.stderr, fens+", line 4: bad FEN") {
		t.Errorf("got %+v; want two reports, then failure at line 4", got)
	}
	fails(t, exitUsage, "--fen", "eval", dir, "--fen", mated, "--fens", fens)
	fails(t, exitFailed, fens, "eval", fens)
}

func TestExportFormats(t *testing.T) {
	dir, out := runWithGames(t), t.TempDir()
	export := func(name string, flags ...string) (contents, log string) {
		path := filepath.Join(out, name)
		got := chuhe(t, append([]string{"export", dir, "--format", filepath.Ext(name)[1:], "--out", path}, flags...)...)
		file, err := os.ReadFile(path)
		if got.status != exitDone || err != nil {
			t.Fatalf("%s: got %+v and %v, want success and a file", name, got, err)
		}
		return string(file), got.stderr
	}
	if model, _ := export("a.onnx"); !strings.Contains(model, "move_scores") {
		t.Error("the model has no policy")
	}
	from0, _ := export("a.plain")
	if from1, _ := export("b.plain", "--ranks", "1-10"); !strings.HasPrefix(from0, "fen ") || from0 == from1 {
		t.Errorf("got %.200q and %.200q, want two different texts that begin with a FEN", from0, from1)
	}
	for name, ignored := range map[string]bool{"xiangqi-a.nnue": false, "my-xiangqi.nnue": true} {
		if _, log := export(name, "--time", "1ms", "--width", "32", "--threads", "1"); strings.Contains(log, "ignore") != ignored {
			t.Errorf("%s: got %q, want a warning about the name: %t", name, log, ignored)
		}
	}
	e := decoded[nnueEvaluation](t, "eval", filepath.Join(out, "xiangqi-a.nnue"), "--fen", "3k5/9/9/9/9/9/9/9/4K4/8R b")
	if e.RedPawns != float64(-e.Score)/208 {
		t.Errorf("got %+v, want red_pawns to be -score / 208", e)
	}
}

func TestFailedExportLeavesNoFile(t *testing.T) {
	dir, folder := runWithGames(t), t.TempDir()
	out, champion := filepath.Join(folder, "xiangqi.out"), filepath.Join(dir, "champion.safetensors")
	fails(t, exitUsage, "--format", "export", dir, "--format", "pb", "--out", out)
	fails(t, exitUsage, "--time", "export", dir, "--format", "nnue", "--out", out, "--time", "0s")
	fails(t, exitUsage, "--width", "export", dir, "--format", "nnue", "--out", out, "--width", "100")
	fails(t, exitUsage, "--scale", "export", dir, "--format", "plain", "--out", out, "--scale", "NaN")
	fails(t, exitUsage, "--threads does not go", "export", dir, "--format", "onnx", "--out", out, "--threads", "2")
	fails(t, exitUsage, "plain file", "export", dir, "--format", "onnx", "--out", folder)
	fails(t, exitUsage, "overwrite", "export", dir, "--format", "onnx", "--out", champion)
	fails(t, exitFailed, "cannot write", "export", dir, "--format", "nnue", "--out", filepath.Join(out, "xiangqi.nnue"))
	fails(t, exitFailed, "needs a run folder", "export", champion, "--format", "nnue", "--out", out)
	fails(t, exitFailed, "holds no run", "export", folder, "--format", "plain", "--out", out)
	fails(t, exitFailed, "missing", "export", folder, "--format", "onnx", "--out", out)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, format := range []string{"nnue", "plain"} {
		var log strings.Builder
		status := execute(&environment{ctx, nil, io.Discard, &log}, "", []string{"export", dir, "--format", format, "--out", out})
		if status != exitFailed || !strings.Contains(log.String(), "not written") {
			t.Errorf("%s: an interruption gave %d and %q, want a failure and a note that nothing was written", format, status, &log)
		}
	}

	shards, _ := filepath.Glob(filepath.Join(dir, "games", "*"))
	for _, shard := range shards {
		if err := os.Truncate(shard, 5); err != nil {
			t.Fatal(err)
		}
	}
	fails(t, exitFailed, shards[0], "export", dir, "--format", "plain", "--out", out)
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v was left, want an empty folder", left)
	}
}

func TestAnInterruptedExportSparesTheOldNetwork(t *testing.T) {
	dir, out := runWithGames(t), filepath.Join(t.TempDir(), "xiangqi-a.nnue")
	succeeds(t, "export", dir, "--format", "nnue", "--out", out, "--time", "1ms", "--width", "32", "--threads", "1")
	good := contentOf(t, out)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := formats.Request{
		Net: dir, Format: "nnue", Out: out, Time: time.Minute, Width: 32, Threads: 1, Scale: 500, Warn: func(error) {},
		Progress: func(text string, _ float64) {
			if strings.Contains(text, "samples") {
				cancel()
			}
		},
	}.Write(ctx)
	partial := filepath.Join(filepath.Dir(out), "xiangqi-a.partial.nnue")
	if errtest.Want(t, err, partial); contentOf(t, out) != good {
		t.Error("the old network was replaced")
	}
	succeeds(t, "eval", partial)
}

func TestEachFormatReplacesOnlyItself(t *testing.T) {
	dir, out := runWithGames(t), filepath.Join(t.TempDir(), "xiangqi.out")
	for i, flags := range [][]string{{"onnx"}, {"plain"}, {"nnue", "--time", "1ms", "--width", "32", "--threads", "1"}} {
		args := append([]string{"export", dir, "--out", out, "--format"}, flags...)
		if i > 0 {
			fails(t, exitUsage, out+" exists and is not", args...)
		}
		succeeds(t, append(args, "--force")...)
		succeeds(t, args...)
	}
	set := []string{"export", dir, "--out", out + ".set", "--format", "dataset"}
	succeeds(t, set...)
	fails(t, exitUsage, "not a new or empty folder", set...)
	succeeds(t, append(set, "--force")...)
	fails(t, exitUsage, "--time does not go with --format onnx", "export", dir, "--out", out, "--format", "onnx", "--time", "1s")
}
