package arena

import (
	"context"

	"chuhe/game"
	"chuhe/internal/baseline"
	"chuhe/internal/protocol"
)

// defaultBaselineNodes limits a baseline that is given no limit.
const defaultBaselineNodes = 20_000

func (p *Player) loadBaseline(g game.Game) error {
	p.About, p.fingerprint = "expectiminimax on material", "baseline"
	p.newAgent = func() (agent, error) {
		searcher, err := baseline.New(g)
		return &baselineAgent{searcher: searcher}, err
	}
	_, err := p.newAgent()
	return err
}

type baselineAgent struct {
	follower
	searcher *baseline.Searcher
}

func (a *baselineAgent) begin(_ context.Context, view game.State, seed uint64) error {
	a.view = view
	a.searcher.Reset(seed)
	return nil
}

func (a *baselineAgent) choose(ctx context.Context, limits protocol.Limits) (choice, error) {
	found := a.searcher.Search(ctx, a.view, baseline.Limits{Nodes: limits.Nodes, Depth: limits.Depth, Time: limits.Time(moveOverhead)})
	return choice{move: found.Move, score: int(100 * found.Pawns), scored: true, nodes: int64(found.Nodes)}, nil
}
