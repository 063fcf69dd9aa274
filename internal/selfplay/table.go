// Package selfplay is the self-play stage: it plays games that record their search targets.
package selfplay

import (
	"context"
	"math/rand/v2"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/fastmath"
	"chuhe/mcts"
	"chuhe/nn"
)

// A Setup is everything that decides a game, so that any game can be played again alone.
type Setup struct {
	// Champion plays both seats, unless Challenger takes ChallengerSeat.
	Champion, Challenger *nn.Network
	ChallengerSeat       game.Seat
	// Seed is the run's. Stream picks the game's own random numbers, and Deal its
	// opening and hidden pieces, which the two games of a pair share.
	Seed, Stream, Deal uint64
	// OpeningPlies are drawn from the champion's policy and teach nothing.
	OpeningPlies int
	// Positions is how many the run has played, which deepens the searches.
	Positions int64
}

// A Table plays games on one thread, and keeps its memory from one to the next.
type Table struct {
	rules                game.Game
	config               configs.SelfPlay
	params               mcts.Params
	search               mcts.Gumbel
	trees                [2]*mcts.Tree
	champion, challenger keptEvaluator

	setup      Setup
	evaluators [2]*nn.Evaluator
	// treeCount is 1 when one network with one view plays both seats.
	treeCount int
	random    *rand.Rand
	state     game.State
	record    *data.Game
	mayResign bool
	// lead counts the plies in a row at which search saw leader as winning.
	lead   int
	leader game.Seat

	// Simulations counts those of every game so far.
	Simulations int64
}

// A keptEvaluator lasts, with its cache, for as long as its network plays.
type keptEvaluator struct {
	network   *nn.Network
	evaluator *nn.Evaluator
}

func (k *keptEvaluator) of(network *nn.Network, rules game.Game) (*nn.Evaluator, error) {
	if k.network != network {
		evaluator, err := nn.NewEvaluator(network, rules)
		if err != nil {
			return nil, err
		}
		k.network, k.evaluator = network, evaluator
	}
	return k.evaluator, nil
}

// NewTable returns a table with no game on it.
func NewTable(config configs.Config, rules game.Game) *Table {
	return &Table{rules: rules, config: config.SelfPlay, params: config.Search}
}

// Play plays a whole game. Before each move it calls between, if that is not nil,
// so that the thread can train. It returns no game if ctx ends first.
func (t *Table) Play(ctx context.Context, setup Setup, between func(context.Context) error) (*data.Game, error) {
	if err := t.start(setup); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if between != nil {
			if err := between(ctx); err != nil {
				return nil, err
			}
		}
		if g := t.step(); g != nil {
			return g, nil
		}
	}
	return nil, nil
}

func (t *Table) start(setup Setup) error {
	t.setup, t.state, t.lead = setup, t.rules.Start(), 0
	t.setSearch(searchAt(t.config, setup.Positions))
	t.random = rand.New(rand.NewPCG(setup.Seed, setup.Stream))
	t.mayResign = t.random.Float32() < t.config.ResignShare
	t.record = &data.Game{Generation: setup.Champion.Generation, Plies: make([]data.Ply, 0, 128)}
	champion, err := t.champion.of(setup.Champion, t.rules)
	if err != nil {
		return err
	}
	t.evaluators, t.treeCount = [2]*nn.Evaluator{champion, champion}, 1
	if _, private := t.state.(game.PrivateState); private || setup.Challenger != nil {
		t.treeCount = 2
	}
	if setup.Challenger != nil {
		t.record.Source = data.Gate
		if t.evaluators[setup.ChallengerSeat], err = t.challenger.of(setup.Challenger, t.rules); err != nil {
			return err
		}
	}
	for seat, tree := range t.trees[:t.treeCount] {
		tree.Reset(game.View(t.state, game.Seat(seat)))
	}
	t.playOpening(champion)
	return nil
}

func (t *Table) setSearch(search mcts.Gumbel) {
	if search.Simulations != t.search.Simulations {
		for i := range t.trees {
			// There is room for what several moves' searches leave to each other.
			t.trees[i] = mcts.New(t.params, 16*search.Simulations*mcts.BytesPerSimulation)
		}
	}
	t.search = search
}

// playOpening draws the first plies from the policy alone.
func (t *Table) playOpening(champion *nn.Evaluator) {
	random := rand.New(rand.NewPCG(t.setup.Seed, t.setup.Deal))
	for range t.setup.OpeningPlies {
		if game.Judge(t.state).Over() {
			return
		}
		moves := t.state.AppendMoves(nil)
		priors := make([]float32, len(moves))
		champion.Policy(t.state, moves, priors)
		fastmath.Softmax(priors, 1/t.config.Softening)
		pick, left := 0, random.Float32()
		for ; pick < len(priors)-1 && left >= priors[pick]; pick++ {
			left -= priors[pick]
		}
		t.play(data.Ply{Move: moves[pick]})
	}
}

// play makes a move, and then deals whatever it reveals.
func (t *Table) play(ply data.Ply) {
	for {
		for seat, tree := range t.trees[:t.treeCount] {
			tree.Advance(game.Seen(t.state, ply.Move, game.Seat(seat)))
		}
		t.state.Play(ply.Move)
		t.record.Plies = append(t.record.Plies, ply)
		if t.state.Mover() != game.Chance {
			return
		}
		ply = data.Ply{Move: t.state.(game.ChanceState).Dealt(t.setup.Seed ^ t.setup.Deal)}
	}
}

// step plays one move, or returns the game if it is over.
func (t *Table) step() *data.Game {
	switch verdict := game.Judge(t.state); {
	case verdict.Over():
		return t.finish(verdict.Result, data.ByRule)
	case t.mayResign && t.lead >= t.config.ResignPlies:
		return t.finish(game.WinFor(t.leader), data.Resigned)
	case len(t.record.Plies) >= t.config.MaxPlies:
		return t.finish(game.Draw, data.TooLong)
	}
	settings := t.search
	if len(t.record.Plies) >= t.config.NoisePlies {
		settings.Noise = t.config.LateNoise
	}
	mover := t.state.Mover()
	found := t.trees[int(mover)%t.treeCount].Improve(settings, t.evaluators[mover], t.random)
	t.Simulations += int64(found.Simulations)
	t.noteLead(mover, found.Value)
	t.play(data.Ply{Move: found.Move, Value: found.Value, Draw: found.Draw, Policy: data.NewPolicy(found.Moves, found.Policy)})
	return nil
}

func (t *Table) noteLead(mover game.Seat, value float32) {
	leader := mover
	if value < 0 {
		leader, value = mover.Other(), -value
	}
	if leader != t.leader {
		t.leader, t.lead = leader, 0
	}
	if t.lead++; value < t.config.ResignValue {
		t.lead = 0
	}
}

func (t *Table) finish(result game.Result, ending data.Ending) *data.Game {
	t.record.Result, t.record.Ending = result, ending
	return t.record
}
