package nnue

import (
	"context"
	"fmt"
	"math"
	"time"

	"chuhe/data"
	"chuhe/internal/export"
	"chuhe/internal/learn/replay"
)

const (
	// Reading this many positions for each second of the budget takes a few hundredths of it.
	positionsPerSecond = 20_000
	// maxPositions take half a gigabyte.
	minPositions, maxPositions = 10_000, 8_000_000
)

// Options are the settings of Train.
type Options struct {
	// Budget includes the reading of the games. At least one step is always made.
	Budget  time.Duration
	Threads int
	// Width is how many of each side's sums are trained: a multiple of 32 up to MaxWidth.
	Width    int
	Scale    export.Scale
	Progress export.Progress
}

// Train distils a run into a network. If ctx ends during training, it returns the
// network as it stands; if ctx ends before, it returns the cause.
func Train(ctx context.Context, run *export.Run, o Options) (*Network, error) {
	started := time.Now()
	spent := func() float64 { return float64(time.Since(started)) / float64(o.Budget) }

	positions := int(min(max(o.Budget.Seconds()*positionsPerSecond, minPositions), maxPositions))
	window := replay.NewWindow(run.GameType, positions, run.Config.Train.Targets())
	run.Visit(ctx, int64(positions), func(g *data.Game, _ float64) error {
		o.Progress("reading the games", spent())
		return window.Add(g)
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if window.Len() == 0 {
		return nil, fmt.Errorf("%s has no games that can be read", run.Path)
	}

	t, err := newTrainer(run, window, o)
	if err != nil {
		return nil, err
	}
	for t.steps == 0 || spent() < 1 && ctx.Err() == nil {
		if err := t.step(max(1-spent(), 0)); err != nil {
			return nil, fmt.Errorf("%s: %w", run.Path, err)
		}
		o.Progress(fmt.Sprintf("%.1f million samples, error %.4f", float64(t.samples())/1e6, math.Sqrt(t.loss)), spent())
	}
	n, err := t.network()
	if err != nil {
		return nil, err
	}
	n.Description = fmt.Sprintf(descriptionStart+" from generation %d: %d samples from %d positions", run.Network.Generation, t.samples(), window.Len())
	return n, nil
}
