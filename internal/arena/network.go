package arena

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strconv"
	"time"

	"chuhe/game"
	"chuhe/internal/builtin"
	"chuhe/internal/protocol"
	"chuhe/internal/rating"
	"chuhe/internal/rundir"
	"chuhe/mcts"
	"chuhe/nn"
)

const (
	// moveOverhead is kept back from a clock, for stalls of the thread.
	moveOverhead = 20 * time.Millisecond
	// fastSimulation is about the least that one takes. It sizes the tree of a timed player.
	fastSimulation = 3 * time.Microsecond
	// treeSearches is how many searches' worth a tree holds, as each builds on the last.
	treeSearches = 4
	maxTreeBytes = 256 << 20
)

// GameOf returns the name of the game that the first network among specs plays,
// or "" if there is none.
func GameOf(specs ...Spec) (string, error) {
	for _, s := range specs {
		if s.Network == "" {
			continue
		}
		network, err := s.readNetwork()
		if err != nil {
			return "", s.blame(err)
		}
		return network.Game, nil
	}
	return "", nil
}

func (s *Spec) readNetwork() (*nn.Network, error) {
	info, err := os.Stat(s.Network)
	switch {
	case errors.Is(err, fs.ErrNotExist) && builtin.Game(s.Network) == "":
		return nil, fmt.Errorf("%w; a player is random, builtin, baseline, a network file, a run folder or engine=COMMAND", err)
	case s.Generation == nil:
		return rundir.LoadNetwork(s.Network)
	case err == nil && !info.IsDir():
		return nil, errors.New("gen needs a run folder, and this is a file")
	}
	run, err := rundir.Open(s.Network)
	if err != nil {
		return nil, err
	}
	return run.Network(*s.Generation)
}

func (p *Player) loadNetwork(g game.Game) error {
	params, err := p.Spec.searchParams()
	if err != nil {
		return err
	}
	network, err := p.Spec.readNetwork()
	if err != nil {
		return err
	}
	if _, err := network.NewEncoder(g); err != nil {
		return err
	}
	content, err := network.Encode()
	if err != nil {
		return err
	}
	p.About = fmt.Sprintf("network %.8x, generation %d", sha256.Sum256(content), network.Generation)
	p.fingerprint = fmt.Sprintf("%s %+v", p.About, params)
	p.newAgent = func() (agent, error) {
		a := &networkAgent{tree: mcts.New(params, p.Spec.treeBytes())}
		for range max(p.Spec.Threads, 1) {
			evaluator, err := nn.NewEvaluator(network, g)
			if err != nil {
				return nil, err
			}
			a.evaluators = append(a.evaluators, evaluator)
		}
		return a, nil
	}
	return nil
}

// searchParams returns the settings for play, changed by the spec's options.
func (s *Spec) searchParams() (mcts.Params, error) {
	params := mcts.PlayParams()
	for _, option := range s.Options {
		value, err := strconv.ParseFloat(option.Value, 64)
		if err != nil {
			return params, fmt.Errorf("%s=%s is not a setting of a network", option.Name, option.Value)
		}
		if err := params.Set(option.Name, value); err != nil {
			return params, err
		}
	}
	return params, params.Validate()
}

func (s *Spec) treeBytes() int {
	if s.HashMB > 0 {
		return s.HashMB << 20
	}
	simulations := math.Inf(1)
	if s.timed() {
		limits := protocol.Limits{MoveTime: s.MoveTime, Own: protocol.Clock{Left: s.Clock, Increment: s.Increment}}
		simulations = float64(limits.Time(0)/fastSimulation) * float64(max(s.Threads, 1))
	}
	if s.Nodes > 0 {
		simulations = min(simulations, float64(s.Nodes))
	}
	return int(min(simulations*treeSearches*mcts.BytesPerSimulation, maxTreeBytes))
}

// A networkAgent searches with one tree, which follows the game and outlasts it.
type networkAgent struct {
	tree       *mcts.Tree
	evaluators []mcts.Evaluator
}

func (a *networkAgent) begin(_ context.Context, view game.State, _ uint64) error {
	a.tree.Reset(view)
	return nil
}

func (a *networkAgent) observe(m game.Move)         { a.tree.Advance(m) }
func (*networkAgent) prepare(context.Context) error { return nil }
func (*networkAgent) release(bool)                  {}

func (a *networkAgent) choose(ctx context.Context, limits protocol.Limits) (choice, error) {
	result := a.tree.Search(ctx, mcts.Limits{Simulations: limits.Nodes, Time: limits.Time(moveOverhead)}, a.evaluators...)
	return choice{move: result.Move, score: centipawns(result.Line), scored: true, nodes: int64(result.Simulations)}, nil
}

// centipawns puts a search's value on the scale of outside engines, by the old
// rule that a hundredth of a pawn is worth one Elo point.
func centipawns(line mcts.Line) int {
	switch {
	case line.Mate > 0:
		return protocol.ScoreOfMate((line.Mate + 1) / 2)
	case line.Mate < 0:
		return protocol.ScoreOfMate(line.Mate / 2)
	}
	const surest = 0.9999
	value := max(-surest, min(float64(line.Value), surest))
	return int(math.Round(rating.Elo((1 + value) / 2)))
}
