// Package formats writes any of the exports, for the command line and the library alike.
package formats

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"chuhe/internal/export"
	"chuhe/internal/export/dataset"
	"chuhe/internal/export/nnue"
	"chuhe/internal/export/onnx"
	"chuhe/internal/export/plain"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/atomicfile"
	"chuhe/internal/store/rundir"
)

// A Request is one export. Each format takes only some of the fields.
type Request struct {
	Net, Format, Out string

	Scale    export.Scale
	Time     time.Duration
	Threads  int
	Width    int
	Ranks    protocol.Dialect
	Tactical bool

	Warn     func(error)
	Progress export.Progress
}

// The defaults of a request.
const (
	DefaultScale = 500
	DefaultTime  = 10 * time.Minute
	DefaultWidth = 256
)

// An OutError says that a request's Out is of no use.
type OutError struct{ error }

// Write returns a sentence on what it wrote.
func (r Request) Write(ctx context.Context) (summary string, err error) {
	write, known := map[string]func(context.Context) (string, error){"onnx": r.onnx, "nnue": r.nnue, "plain": r.plain, "dataset": r.dataset}[r.Format]
	if !known {
		return "", fmt.Errorf("format %q is unknown: use onnx, nnue, plain or dataset", r.Format)
	}
	if err := r.checkOut(); err != nil {
		return "", err
	}
	return write(ctx)
}

// checkOut finds what would stop a file being written, before minutes are spent on it.
func (r Request) checkOut() error {
	if r.Format == "dataset" && r.Out != "" {
		return nil
	}
	if info, err := os.Stat(r.Out); r.Out == "" || err == nil && !info.Mode().IsRegular() {
		return OutError{fmt.Errorf("%q is not the name of a plain file", r.Out)}
	}
	if rundir.SamePath(r.Out, r.Net) || rundir.SamePath(r.Out, (&rundir.Dir{Path: r.Net}).ChampionPath()) {
		return OutError{fmt.Errorf("%s would overwrite the network itself", r.Out)}
	}
	writable := errors.New("writable")
	if err := atomicfile.WriteFunc(r.Out, func(io.Writer) error { return writable }); !errors.Is(err, writable) {
		return err
	}
	return nil
}

func (r Request) onnx(context.Context) (summary string, err error) {
	n, _, err := rundir.LoadPlayable(r.Net)
	if err != nil {
		return "", err
	}
	summary = fmt.Sprintf("It is generation %d of %s, with the encoding %s", n.Generation, n.Game, n.Encoding.Name)
	return summary, atomicfile.Write(r.Out, onnx.Encode(n))
}

func (r Request) openXiangqi() (*export.Run, error) {
	run, err := export.OpenRun(r.Net, r.Warn)
	if err != nil {
		return nil, err
	}
	return run, run.CheckXiangqi()
}

func (r Request) nnue(ctx context.Context) (summary string, err error) {
	run, err := r.openXiangqi()
	if err != nil {
		return "", err
	}
	if nnue.Ignored(r.Out) {
		r.Warn(fmt.Errorf("the name of %s must begin with \"xiangqi\", or Fairy-Stockfish will silently ignore it", r.Out))
	}
	n, err := nnue.Train(ctx, run, nnue.Options{Budget: r.Time, Threads: r.Threads, Width: r.Width, Scale: r.Scale, Progress: r.Progress})
	if err != nil {
		return "", err
	}
	return n.Description, atomicfile.WriteFunc(r.Out, n.Write)
}

func (r Request) plain(ctx context.Context) (summary string, err error) {
	run, err := r.openXiangqi()
	if err != nil {
		return "", err
	}
	var written int
	err = atomicfile.WriteFunc(r.Out, func(w io.Writer) (err error) {
		written, err = plain.Write(ctx, w, run, plain.Options{Dialect: r.Ranks, Tactical: r.Tactical, Scale: r.Scale, Progress: r.Progress})
		return err
	})
	return fmt.Sprintf("It has %d of the run's %d positions", written, run.Positions), err
}

func (r Request) dataset(ctx context.Context) (summary string, err error) {
	run, err := export.OpenRun(r.Net, r.Warn)
	if err != nil {
		return "", err
	}
	positions, parts, err := dataset.Write(ctx, r.Out, run, r.Threads, r.Progress)
	return fmt.Sprintf("It has %d positions in %d parts, with the encoding %s", positions, parts, run.Network.Encoding.Name), err
}
