// Package plain writes a run's positions in the six-line text that NNUE trainers read.
package plain

import (
	"context"
	"fmt"
	"io"

	"chuhe/data"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/export"
	"chuhe/internal/play/protocol"
	"chuhe/internal/store/output"
	"chuhe/nn"
)

// Kind knows the text by its first position.
var Kind = output.Matching("positions in the plain format", `^fen .*\nmove .*\nscore .*\nply .*\nresult .*\ne\r?\n`)

// Options are the settings of Write.
type Options struct {
	// Dialect numbers the ranks of moves.
	Dialect protocol.Dialect
	// Tactical keeps the positions that are not quiet.
	Tactical bool
	Scale    export.Scale
	Progress export.Progress
}

// Write writes the positions of the games that have a result, and returns their number.
func Write(ctx context.Context, w io.Writer, run *export.Run, o Options) (written int, err error) {
	champion, err := nn.NewEvaluator(run.Network, run.GameType)
	if err != nil {
		return 0, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	f := formatter{Options: o, gameType: run.GameType, champion: champion}
	run.Visit(ctx, run.Positions, func(g *data.Game, fraction float64) error {
		if err := f.format(g); err != nil {
			return err
		}
		if _, err := w.Write(f.text); err != nil {
			stop(err)
		}
		written += f.positions
		o.Progress(fmt.Sprintf("%d positions", written), fraction)
		return nil
	})
	if ctx.Err() == nil && written == 0 {
		return 0, fmt.Errorf("%s has no such positions from games with a result", run.Path)
	}
	return written, context.Cause(ctx)
}

// A formatter holds the text of one game, so that an illegal one writes nothing.
type formatter struct {
	Options
	gameType  game.Game
	champion  *nn.Evaluator
	text      []byte
	positions int
}

func (f *formatter) format(g *data.Game) error {
	f.text, f.positions = f.text[:0], 0
	if g.Result == game.Ongoing {
		return nil
	}
	number := -1
	_, err := g.Replay(f.gameType, func(ply *data.Ply, s game.State, _ []game.Move) {
		number++
		best, value := ply.Policy.Moves[0], ply.Value
		if ply.Policy.Len == 0 || !f.Tactical && !export.Quiet(s.(*xiangqi.Position), best) {
			return
		}
		if g.Source == data.Imported {
			value, _ = f.champion.Value(s)
		}
		f.text = fmt.Appendf(f.text, "fen %s\nmove %s\nscore %d\nply %d\nresult %d\ne\n",
			s.FEN(), f.Dialect.WriteMove(s.MoveText(best)), f.Scale.Score(value), number, g.Result.Score(s.Mover()))
		f.positions++
	})
	return err
}
