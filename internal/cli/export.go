package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"chuhe/internal/atomicfile"
	"chuhe/internal/export"
	"chuhe/internal/export/nnue"
	"chuhe/internal/export/onnx"
	"chuhe/internal/export/plain"
	"chuhe/internal/pipeline"
	"chuhe/internal/protocol"
	"chuhe/internal/rundir"
)

func init() {
	commands = append(commands, entry{"export", "Write a model, or a run's positions, for other programs.", func() command { return new(exportCommand) }})
}

// Beyond these scales, scores lose their precision or reach those of mates.
const minScale, maxScale = 50, 2000

type exportCommand struct {
	Net    string       `arg:"" help:"A network file or a run folder. nnue and plain need a run folder."`
	Format string       `required:"" enum:"onnx,nnue,plain" placeholder:"onnx|nnue|plain" help:"What to write."`
	Out    string       `required:"" placeholder:"FILE" help:"The file to write."`
	Scale  export.Scale `default:"500" placeholder:"N" help:"nnue, plain: units of score for each unit of log-odds (default: 500)."`

	Time    time.Duration `default:"10m" placeholder:"10m" help:"nnue: how long to train (default: 10m)."`
	Threads int           `placeholder:"N" help:"nnue: threads (default: one a core)."`
	Width   int           `default:"256" placeholder:"N" help:"nnue: how many of the 512 sums to train, a multiple of 32 (default: 256)."`

	Ranks    string `default:"0-9" enum:"0-9,1-10" placeholder:"0-9|1-10" help:"plain: the ranks of moves (default: 0-9). Fairy-Stockfish's tools read 1-10."`
	Tactical bool   `help:"plain: also keep positions in check, and those whose best move captures."`
}

func (*exportCommand) Help() string {
	return `onnx is the network itself. nnue trains a Fairy-Stockfish network on the run's positions; Ctrl-C ends that early and still writes it. plain is the positions as text for NNUE trainers. The file appears whole or not at all.

Examples:

    chuhe export runs/xiangqi --format onnx --out chuhe.onnx
    chuhe export runs/xiangqi --format nnue --out xiangqi-chuhe.nnue --time 10m
    chuhe export runs/xiangqi --format plain --out positions.plain --ranks 1-10`
}

func (c *exportCommand) Run(env *environment) error {
	if inRange := c.Scale >= minScale && c.Scale <= maxScale; !inRange {
		return usagef("--scale is %v, outside %d to %d", c.Scale, minScale, maxScale)
	}
	if err := c.checkOut(); err != nil {
		return err
	}
	var text string
	var share float64
	bar := newStageProgress(env, func(*stageProgress) (string, float64) { return text, share })
	var shownAt time.Time
	progress := func(newText string, newShare float64) {
		if time.Since(shownAt) >= 100*time.Millisecond {
			text, share, shownAt = newText, newShare, time.Now()
			bar.Progress(pipeline.Status{})
		}
	}
	var summary string
	var err error
	switch c.Format {
	case "onnx":
		summary, err = c.writeONNX()
	case "nnue":
		summary, err = c.writeNNUE(env.ctx, bar.Warn, progress)
	case "plain":
		summary, err = c.writePlain(env.ctx, bar.Warn, progress)
	}
	bar.clear()
	if err != nil && env.ctx.Err() != nil && errors.Is(err, context.Cause(env.ctx)) {
		env.logf("Interrupted: %s was not written.", c.Out)
		return nil
	} else if err != nil {
		return err
	}
	env.printf("Wrote %s. %s.\n", c.Out, summary)
	return nil
}

// checkOut finds what would stop the file being written, before minutes are spent on it.
func (c *exportCommand) checkOut() error {
	if info, err := os.Stat(c.Out); c.Out == "" || err == nil && !info.Mode().IsRegular() {
		return usagef("--out %q is not the name of a plain file", c.Out)
	}
	if samePath(c.Out, c.Net) || samePath(c.Out, (&rundir.Dir{Path: c.Net}).ChampionPath()) {
		return usagef("--out %s would overwrite the network itself", c.Out)
	}
	writable := errors.New("writable")
	if err := atomicfile.WriteFunc(c.Out, func(io.Writer) error { return writable }); !errors.Is(err, writable) {
		return err
	}
	return nil
}

func (c *exportCommand) writeONNX() (summary string, err error) {
	n, _, err := loadNetwork(c.Net)
	if err != nil {
		return "", err
	}
	summary = fmt.Sprintf("It is generation %d of %s, with the encoding %s", n.Generation, n.Game, n.Encoding.Name)
	return summary, atomicfile.Write(c.Out, onnx.Encode(n))
}

func (c *exportCommand) openRun(warn func(error)) (*export.Run, error) {
	if info, err := os.Stat(c.Net); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, and --format %s needs a run folder for its positions", c.Net, c.Format)
	}
	return export.OpenRun(c.Net, warn)
}

func (c *exportCommand) writeNNUE(ctx context.Context, warn func(error), progress export.Progress) (summary string, err error) {
	threads, err := threadCount(c.Threads)
	switch {
	case err != nil:
		return "", err
	case c.Time <= 0:
		return "", usagef("--time must be above zero")
	case c.Width <= 0 || c.Width > nnue.MaxWidth || c.Width%32 != 0:
		return "", usagef("--width is %d, not a multiple of 32 up to %d", c.Width, nnue.MaxWidth)
	}
	run, err := c.openRun(warn)
	if err != nil {
		return "", err
	}
	if nnue.Ignored(c.Out) {
		warn(fmt.Errorf("the name of %s must begin with \"xiangqi\", or Fairy-Stockfish will silently ignore it", c.Out))
	}
	n, err := nnue.Train(ctx, run, nnue.Options{Budget: c.Time, Threads: threads, Width: c.Width, Scale: c.Scale, Progress: progress})
	if err != nil {
		return "", err
	}
	return n.Description, atomicfile.WriteFunc(c.Out, n.Write)
}

func (c *exportCommand) writePlain(ctx context.Context, warn func(error), progress export.Progress) (summary string, err error) {
	run, err := c.openRun(warn)
	if err != nil {
		return "", err
	}
	options := plain.Options{Dialect: protocol.UCI, Tactical: c.Tactical, Scale: c.Scale, Progress: progress}
	if c.Ranks == "1-10" {
		options.Dialect = protocol.UCI10
	}
	var written int
	err = atomicfile.WriteFunc(c.Out, func(w io.Writer) (err error) {
		written, err = plain.Write(ctx, w, run, options)
		return err
	})
	return fmt.Sprintf("It has %d of the run's %d positions", written, run.Positions), err
}
