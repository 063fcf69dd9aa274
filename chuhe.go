// Package chuhe plays, trains, rates and exports networks from a Go program. It does what
// the commands of the same names do, on the same files.
//
// A NET is a network file, a run folder, "RUN,gen=N", or a built-in name such as "builtin".
// Positions and moves are those of [chuhe/game]. A game of your own is added
// with [chuhe/game/all.Register], and checked with [chuhe/game/gametest.Check].
//
// In every struct of options, a zero field means the default. The default Warn writes to the standard logger.
package chuhe

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"chuhe/game"
	"chuhe/internal/export/formats"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

// Load reads a NET, and returns it with its game under the default rules.
func Load(net string) (*nn.Network, game.Game, error) { return rundir.LoadPlayable(net) }

// ExportOptions are the settings of [Export].
type ExportOptions struct {
	// Time is how long the format nnue trains: ten minutes by default.
	Time    time.Duration
	Threads int
	// Force lets the export replace a file of another kind, as --force does.
	Force bool
	// Warn is told of stored games that cannot be read.
	Warn func(error)
}

// Export writes a NET as "onnx", or a run folder as "nnue", "plain" or "dataset". It replaces only an earlier
// export of the same format. If ctx ends, a file at out stays as it is, and the error says where a partly trained network is.
func Export(ctx context.Context, net, format, out string, o ExportOptions) error {
	if err := checkCounts(int64(o.Time), int64(o.Threads)); err != nil {
		return err
	}
	_, err := formats.Request{
		Net: net, Format: format, Out: out, Force: o.Force, Time: cmp.Or(o.Time, formats.DefaultTime), Threads: orEveryCore(o.Threads),
		Scale: formats.DefaultScale, Width: formats.DefaultWidth, Ranks: protocol.UCI,
		Warn: (&observer{warn: o.Warn}).Warn, Progress: func(string, float64) {},
	}.Write(ctx)
	return err
}

func orEveryCore(threads int) int { return cmp.Or(threads, runtime.GOMAXPROCS(0)) }

func checkCounts[T int | int64](counts ...T) error {
	for _, n := range counts {
		if n < 0 {
			return fmt.Errorf("an option is %d, and none may be negative", n)
		}
	}
	return nil
}
