// Package bench measures the stages on one thread.
package bench

import (
	"cmp"
	"context"
	"time"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/learn/selfplay"
	"chuhe/internal/learn/train"
	"chuhe/internal/numeric/kernel"
	"chuhe/internal/play/alphabeta"
	"chuhe/internal/play/search"
	"chuhe/internal/store/checkpoint"
	"chuhe/nn"
)

// A Report holds speeds in units a second.
type Report struct {
	Kernels     string  `json:"kernels"`
	PerftNodes  float64 `json:"perft_nodes_per_second"`
	Simulations float64 `json:"simulations_per_second"`
	Positions   float64 `json:"positions_per_second"`
	Samples     float64 `json:"samples_per_second"`
	Signature   string  `json:"signature"`
	// These are left out for a game that the alpha-beta search does not play.
	AlphaBetaNodes     float64 `json:"alphabeta_nodes_per_second,omitempty"`
	AlphaBetaSignature string  `json:"alphabeta_signature,omitempty"`
}

// Run measures each stage for about the given time. If network is nil, it first
// trains one for as long, since random weights make games and trees of an unusual shape.
func Run(ctx context.Context, config configs.Config, network *nn.Network, each time.Duration) (r Report, err error) {
	g, err := config.NewGame()
	if err != nil {
		return r, err
	}
	b := &benchmark{ctx: ctx, each: each, player: selfplay.NewPlayer(config, g), network: network}
	if network == nil {
		config.Seed = 1
		if b.network, err = config.RandomNetwork(); err != nil {
			return r, err
		}
	}
	if b.learner, err = train.NewLearner(config, g, checkpoint.Start(b.network), 0, 1); err != nil {
		return r, err
	}
	if network == nil {
		b.rate(b.learn)
	}
	r = Report{Kernels: kernel.Name, Signature: Signature(g)}
	r.PerftNodes = b.rate(func() (int64, error) { return int64(game.Perft(g.Start(), perftDepth(g))), nil })
	r.Simulations, r.Positions = b.selfPlay()
	r.Samples = b.rate(b.train)
	if alphabeta.Plays(g) && b.err == nil {
		const nodes = 10_000
		r.AlphaBetaNodes = b.rate(func() (int64, error) { return alphaBetaGame(ctx, g, b.network, nodes, func(search.Progress) {}) })
		r.AlphaBetaSignature, err = AlphaBetaSignature(g)
	}
	return r, cmp.Or(b.err, err)
}

// perftDepth is deep enough to reach varied positions, and quick even where chance multiplies them.
func perftDepth(g game.Game) int {
	if _, chance := g.Start().(game.ChanceState); chance {
		return 2
	}
	return 4
}

type benchmark struct {
	ctx     context.Context
	each    time.Duration
	player  *selfplay.Player
	learner *train.Learner
	network *nn.Network
	games   uint64
	err     error
}

// rate repeats some work until the time is up, and returns how much was done a second.
func (b *benchmark) rate(work func() (int64, error)) float64 {
	var total int64
	start := time.Now()
	for b.err == nil && (total == 0 || time.Since(start) < b.each) {
		var n int64
		n, b.err = work()
		total += n
	}
	return float64(total) / time.Since(start).Seconds()
}

func (b *benchmark) play() (*data.Game, error) {
	b.games++
	g, err := b.player.Play(b.ctx, selfplay.Setup{Champion: b.network, Stream: b.games, Deal: b.games}, nil)
	if err == nil {
		err = b.ctx.Err()
	}
	return g, err
}

// learn is the loop at its simplest: one game, its training, and no gate.
func (b *benchmark) learn() (int64, error) {
	g, err := b.play()
	if err != nil {
		return 0, err
	}
	if err := b.learner.Learn(g); err != nil {
		return 0, err
	}
	if err := b.learner.Finish(b.ctx); err != nil {
		return 0, err
	}
	b.network, err = b.learner.Candidate(0)
	return 1, err
}

// selfPlay includes the replay of each game into the window.
func (b *benchmark) selfPlay() (simulations, positions float64) {
	before := b.player.Simulations
	var played int64
	positions = b.rate(func() (int64, error) {
		g, err := b.play()
		if err != nil {
			return 0, err
		}
		played += int64(g.Positions())
		return int64(g.Positions()), b.learner.Learn(g)
	})
	return positions * float64(b.player.Simulations-before) / float64(played), positions
}

func (b *benchmark) train() (int64, error) {
	const steps = 10
	positions := b.learner.Progress().Positions
	b.learner.Demand(positions, steps, int(positions))
	if err := b.learner.Finish(b.ctx); err != nil {
		return 0, err
	}
	return int64(steps * b.learner.BatchSize()), b.ctx.Err()
}
