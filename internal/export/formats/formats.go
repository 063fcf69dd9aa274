// Package formats writes any of the exports, for the command line and the library alike.
package formats

import (
	"context"
	"fmt"
	"io"
	"time"

	"chuhe/internal/export"
	"chuhe/internal/export/dataset"
	"chuhe/internal/export/nnue"
	"chuhe/internal/export/onnx"
	"chuhe/internal/export/plain"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/output"
	"chuhe/internal/store/rundir"
)

// A Request is one export. Each format takes only some of the fields.
type Request struct {
	Net, Format, Out string
	// Force lets Out be a file of another kind.
	Force bool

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

// Write returns a sentence on what it wrote.
func (r Request) Write(ctx context.Context) (summary string, err error) {
	switch r.Format {
	case "onnx":
		return r.onnx()
	case "nnue":
		return r.nnue(ctx)
	case "plain":
		return r.plain(ctx)
	case "dataset":
		return r.dataset(ctx)
	}
	return "", fmt.Errorf("format %q is unknown: use onnx, nnue, plain or dataset", r.Format)
}

func (r Request) guard() output.Guard { return output.Guard{Inputs: []string{r.Net}, Force: r.Force} }

// A PartialError says that an export was interrupted, and that what it had made is not at Out, since a file was there.
type PartialError struct {
	Out, Partial string
	Cause        error
}

func (e PartialError) Error() string {
	return fmt.Sprintf("interrupted: %s is unchanged, and the network as trained so far is in %s", e.Out, e.Partial)
}

func (e PartialError) Unwrap() error { return e.Cause }

func (r Request) onnx() (summary string, err error) {
	n, _, err := rundir.LoadPlayable(r.Net)
	if err != nil {
		return "", err
	}
	summary = fmt.Sprintf("It is generation %d of %s, with the encoding %s", n.Generation, n.Game, n.Encoding.Name)
	return summary, r.guard().Replace(r.Out, onnx.Kind, output.Bytes(onnx.Encode(n)))
}

// openXiangqi checks the output first, since reading a long run takes a while.
func (r Request) openXiangqi(kind output.Kind) (*export.Run, error) {
	if err := r.guard().Check(r.Out, kind); err != nil {
		return nil, err
	}
	run, err := export.OpenRun(r.Net, r.Warn)
	if err != nil {
		return nil, err
	}
	return run, run.CheckXiangqi()
}

func (r Request) nnue(ctx context.Context) (summary string, err error) {
	run, err := r.openXiangqi(nnue.Kind)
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
	if ctx.Err() == nil {
		return n.Description, r.guard().Replace(r.Out, nnue.Kind, n.Write)
	}
	where, err := r.guard().KeepPartial(r.Out, nnue.Kind, n.Write)
	if err == nil && where != r.Out {
		err = PartialError{r.Out, where, context.Cause(ctx)}
	}
	return n.Description + ", until it was interrupted", err
}

func (r Request) plain(ctx context.Context) (summary string, err error) {
	run, err := r.openXiangqi(plain.Kind)
	if err != nil {
		return "", err
	}
	var written int
	err = r.guard().Replace(r.Out, plain.Kind, func(w io.Writer) (err error) {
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
	positions, parts, err := dataset.Write(ctx, r.guard(), r.Out, run, r.Threads, r.Progress)
	return fmt.Sprintf("It has %d positions in %d parts, with the encoding %s", positions, parts, run.Network.Encoding.Name), err
}
