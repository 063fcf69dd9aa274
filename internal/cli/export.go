package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"chuhe/internal/export"
	"chuhe/internal/export/formats"
	"chuhe/internal/export/nnue"
	"chuhe/internal/learn/pipeline"
	"chuhe/internal/play/protocol"
)

// Beyond these scales, scores lose their precision or reach those of mates.
const minScale, maxScale = 50, 2000

type exportCommand struct {
	Net    string       `arg:"" help:"A network file or a run folder. All formats but engine and onnx need a run folder."`
	Format string       `required:"" enum:"engine,onnx,nnue,plain,dataset" placeholder:"engine|onnx|nnue|plain|dataset" help:"What to write."`
	Out    string       `required:"" placeholder:"FILE" help:"The file to write, or for dataset a new folder."`
	Scale  export.Scale `default:"500" placeholder:"N" help:"nnue, plain: units of score for each unit of log-odds (default: 500)."`

	forceFlag

	Name   string   `placeholder:"NAME" help:"engine: what it calls itself (default: Chuhe, with the network's name)."`
	Author string   `placeholder:"WHO" help:"engine: who made it."`
	Set    []string `placeholder:"KEY=VALUE" sep:"none" help:"engine: the default of an option or of a constant of the search, or the list that tune prints. May be repeated."`

	Time    time.Duration `default:"10m" placeholder:"10m" help:"nnue: how long to train (default: 10m)."`
	Threads int           `placeholder:"N" help:"nnue, dataset: threads (default: one a core)."`
	Width   int           `default:"256" placeholder:"N" help:"nnue: how many of the 512 sums to train, a multiple of 32 (default: 256)."`

	Ranks    string `default:"0-9" enum:"0-9,1-10" placeholder:"0-9|1-10" help:"plain: the ranks of moves (default: 0-9). Fairy-Stockfish's tools read 1-10."`
	Tactical bool   `help:"plain: also keep positions in check, and those whose best move captures."`
}

func (*exportCommand) Help() string {
	return `engine is one executable that plays with the network; it can be made on Linux and Windows, and runs on the system that made it. onnx is the network itself. nnue trains a Fairy-Stockfish network on the run's positions; Ctrl-C ends that early, and writes it under another name if the file exists. plain is the positions as text for NNUE trainers, and dataset as tensors for PyTorch. What is written appears whole or not at all.

Examples:

    chuhe export runs/xiangqi --format engine --out redcliff --name "Red Cliff 1.0" --set Hash=64
    chuhe export runs/xiangqi --format onnx --out chuhe.onnx
    chuhe export runs/xiangqi --format nnue --out xiangqi-chuhe.nnue --time 10m
    chuhe export runs/xiangqi --format plain --out positions.plain --ranks 1-10
    chuhe export runs/xiangqi --format dataset --out dataset`
}

// formatsOf names the formats that a flag is for, unless it is for all.
var formatsOf = map[string][]string{
	"name": {"engine"}, "author": {"engine"}, "set": {"engine"},
	"scale": {"nnue", "plain"}, "time": {"nnue"}, "threads": {"nnue", "dataset"}, "width": {"nnue"}, "ranks": {"plain"}, "tactical": {"plain"},
}

// Validate refuses the flags of other formats.
func (c *exportCommand) Validate(parsed *kong.Context) error {
	for _, step := range parsed.Path {
		if flag := step.Flag; flag != nil && formatsOf[flag.Name] != nil && !slices.Contains(formatsOf[flag.Name], c.Format) {
			return fmt.Errorf("--%s does not go with --format %s", flag.Name, c.Format)
		}
	}
	return nil
}

func (c *exportCommand) request() (r formats.Request, err error) {
	switch inRange := c.Scale >= minScale && c.Scale <= maxScale; {
	case !inRange:
		return r, usagef("--scale is %v, outside %d to %d", c.Scale, minScale, maxScale)
	case c.Format == "nnue" && c.Time <= 0:
		return r, usagef("--time must be above zero")
	case c.Format == "nnue" && (c.Width <= 0 || c.Width > nnue.MaxWidth || c.Width%32 != 0):
		return r, usagef("--width is %d, not a multiple of 32 up to %d", c.Width, nnue.MaxWidth)
	}
	r = formats.Request{Net: c.Net, Format: c.Format, Out: c.Out, Force: c.Force, Scale: c.Scale, Time: c.Time, Width: c.Width, Ranks: protocol.UCI, Tactical: c.Tactical}
	if c.Ranks == "1-10" {
		r.Ranks = protocol.UCI10
	}
	r.Threads, err = threadCount(c.Threads)
	return r, err
}

func (c *exportCommand) Run(env *environment) error {
	if c.Format == "engine" {
		return c.writeEngine(env)
	}
	request, err := c.request()
	if err != nil {
		return err
	}
	var text string
	var share float64
	bar := newStageProgress(env, func(*stageProgress) (string, float64) { return text, share })
	request.Warn, request.Progress = bar.Warn, func(newText string, newShare float64) {
		text, share = newText, newShare
		bar.Progress(pipeline.Status{})
	}
	summary, err := request.Write(env.ctx)
	switch bar.clear(); {
	case errors.As(err, new(formats.PartialError)):
		return err
	case err != nil && env.ctx.Err() != nil && errors.Is(err, context.Cause(env.ctx)):
		return fmt.Errorf("interrupted: %s was not written", c.Out)
	case err != nil:
		return err
	}
	env.printf("Wrote %s. %s.\n", c.Out, summary)
	return nil
}
