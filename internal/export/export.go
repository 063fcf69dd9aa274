// Package export has what the exports of a run's positions share: their walk over
// the games, their notion of a quiet position, and their unit of score. Each
// format is a package below it.
package export

import (
	"context"
	"fmt"
	"math"
	"os"

	"chuhe/data"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/store/rundir"
	"chuhe/nn"
)

// A Run is the games and champion of a run, as they stood when it was opened.
type Run struct {
	*rundir.Dir
	GameType game.Game
	Network  *nn.Network
	archive  *rundir.Archive
	// Positions counts those that are still stored.
	Positions int64
	warn      func(error)
}

// OpenRun reads a run folder, which may be live, or one with a generation to use. warn is told of games that cannot be read.
func OpenRun(name string, warn func(error)) (*Run, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, and this format needs a run folder for its positions", name)
	}
	path, _ := rundir.SplitName(name)
	dir, err := rundir.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Run{Dir: dir, warn: warn}
	if r.GameType, err = dir.Config.NewGame(); err != nil {
		return nil, err
	}
	if r.Network, err = rundir.LoadNetwork(name); err != nil {
		return nil, err
	}
	if r.archive, err = dir.Archive(); err != nil {
		return nil, err
	}
	for _, err := range r.archive.Skipped {
		warn(err)
	}
	for _, shard := range r.archive.Shards {
		r.Positions += shard.Positions
	}
	if r.Positions == 0 {
		return nil, fmt.Errorf("%s has no games yet: play some with run or selfplay", path)
	}
	return r, nil
}

// CheckXiangqi refuses a run of another game.
func (r *Run) CheckXiangqi() error {
	if r.Config.Game != xiangqi.Name {
		return fmt.Errorf("%s is a run of %s, and this format holds only %s", r.Path, r.Config.Game, xiangqi.Name)
	}
	return nil
}

// Warn reports a game that cannot be used.
func (r *Run) Warn(err error) { r.warn(err) }

// Visit passes on, oldest first, the games that hold the newest positions, with the
// fraction of them done. If visit fails, the game is reported and the walk goes on
// until ctx ends.
func (r *Run) Visit(ctx context.Context, newest int64, visit func(g *data.Game, fraction float64) error) {
	newest = min(newest, r.Positions)
	first := r.archive.Totals.Positions - newest
	for stored, err := range r.archive.After(first) {
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			r.warn(err)
		} else if err := visit(stored.Game, float64(stored.End-first)/float64(newest)); err != nil {
			r.warn(stored.Fault(err))
		}
	}
}

// Progress is told the state of an export, and what fraction of it is done.
type Progress func(text string, fraction float64)

// Quiet reports whether the mover is out of check and its best move takes nothing.
// An alpha-beta search plays the other positions out, so it needs no value for them.
func Quiet(p *xiangqi.Position, best game.Move) bool {
	_, captures := p.PieceAt(xiangqi.To(best))
	return !captures && !p.InCheck()
}

// A Scale is the engine's units for each unit of the log-odds of the expected score.
type Scale float64

// Score turns a value from −1 to 1 into the engine's units.
func (s Scale) Score(value float32) int {
	const limit = 0.9999
	return int(math.Round(2 * float64(s) * math.Atanh(min(max(float64(value), -limit), limit))))
}
