// Package selfplay is the self-play stage: it plays games that record their search targets.
package selfplay

import (
	"context"
	"math/rand/v2"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/numeric/fastmath"
	"chuhe/internal/store/starts"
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
	// OpeningPlies are drawn from the champion's policy and have no training targets.
	OpeningPlies int
	// Positions is how many the run has played, which deepens the searches.
	Positions int64
	// Starts, unless it is nil, is where a share of the games begin.
	Starts *starts.List `json:"-"`
}

// A Table plays games on one thread, and keeps its memory from one to the next.
type Table struct {
	gameType             game.Game
	config               configs.SelfPlay
	params               mcts.Params
	search               mcts.Gumbel
	trees                [2]*mcts.Tree
	champion, challenger cachedEvaluator

	setup      Setup
	evaluators [2]*nn.Evaluator
	// treeCount is 1 when one network with one view plays both seats.
	treeCount int
	random    *rand.Rand
	state     game.State
	record    *data.Game
	mayResign bool
	lead      lead
	// given counts the plies that came with the start.
	given int

	// Simulations counts those of every game so far.
	Simulations int64
}

// A cachedEvaluator keeps an evaluator, and so its cache, until the network changes.
type cachedEvaluator struct {
	network   *nn.Network
	evaluator *nn.Evaluator
}

func (k *cachedEvaluator) of(network *nn.Network, g game.Game) (*nn.Evaluator, error) {
	if k.network != network {
		evaluator, err := nn.NewEvaluator(network, g)
		if err != nil {
			return nil, err
		}
		k.network, k.evaluator = network, evaluator
	}
	return k.evaluator, nil
}

// NewTable returns a table with no game on it.
func NewTable(config configs.Config, g game.Game) *Table {
	return &Table{gameType: g, config: config.SelfPlay, params: config.Search}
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
	t.setup, t.lead, t.given = setup, lead{}, 0
	t.setSearch(searchAt(t.config, setup.Positions))
	t.random = rand.New(rand.NewPCG(setup.Seed, setup.Stream))
	t.mayResign = t.random.Float32() < t.config.ResignShare
	t.record = &data.Game{Generation: setup.Champion.Generation, Plies: make([]data.Ply, 0, 128)}
	champion, err := t.champion.of(setup.Champion, t.gameType)
	if err != nil {
		return err
	}
	start, given := t.pickStart()
	t.record.Start = start.FEN
	if t.state, err = t.record.Replay(t.gameType, nil); err != nil {
		return err
	}
	t.evaluators, t.treeCount = [2]*nn.Evaluator{champion, champion}, 1
	if _, private := t.state.(game.PrivateState); private || setup.Challenger != nil {
		t.treeCount = 2
	}
	if setup.Challenger != nil {
		t.record.Source, t.record.Candidate[setup.ChallengerSeat] = data.Gate, true
		if t.evaluators[setup.ChallengerSeat], err = t.challenger.of(setup.Challenger, t.gameType); err != nil {
			return err
		}
	}
	for seat, tree := range t.trees[:t.treeCount] {
		tree.Reset(game.View(t.state, game.Seat(seat)))
	}
	for _, m := range start.Moves {
		t.advance(data.Ply{Move: m})
	}
	if t.given = len(start.Moves); !given {
		t.playOpening(champion)
	}
	return nil
}

// pickStart reports false for a game from the usual position.
func (t *Table) pickStart() (starts.Start, bool) {
	// Inverting the seed keeps these numbers apart from the opening's.
	random := rand.New(rand.NewPCG(^t.setup.Seed, t.setup.Deal))
	if t.setup.Starts == nil || random.Float32() >= t.config.StartsShare {
		return starts.Start{}, false
	}
	return t.setup.Starts.Starts[random.IntN(len(t.setup.Starts.Starts))], true
}

func (t *Table) setSearch(search mcts.Gumbel) {
	if search.Simulations != t.search.Simulations {
		for i := range t.trees {
			// Leave room for the subtrees that are reused from earlier moves.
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
	for t.advance(ply); t.state.Mover() == game.Chance; {
		t.advance(data.Ply{Move: t.state.(game.ChanceState).Dealt(t.setup.Seed ^ t.setup.Deal)})
	}
}

func (t *Table) advance(ply data.Ply) {
	for seat, tree := range t.trees[:t.treeCount] {
		tree.Advance(game.Seen(t.state, ply.Move, game.Seat(seat)))
	}
	t.state.Play(ply.Move)
	t.record.Plies = append(t.record.Plies, ply)
}

// step plays one move, or returns the game if it is over.
func (t *Table) step() *data.Game {
	played := len(t.record.Plies) - t.given
	switch verdict := game.Judge(t.state); {
	case verdict.Over():
		return t.finish(verdict.Result, data.ByRule)
	case t.mayResign && t.lead.decisive(t.config):
		return t.finish(game.WinFor(t.lead.leader), data.Resigned)
	case played >= t.config.MaxPlies:
		return t.finish(game.Draw, data.TooLong)
	}
	settings := t.search
	if played >= t.config.NoisePlies {
		settings.Noise = t.config.LateNoise
	}
	mover := t.state.Mover()
	found := t.trees[int(mover)%t.treeCount].Improve(settings, t.evaluators[mover], t.random)
	t.Simulations += int64(found.Simulations)
	t.lead.note(t.config, mover, found.Value)
	t.play(data.Ply{Move: found.Move, Value: found.Value, Draw: found.Draw, Policy: data.NewPolicy(found.Moves, found.Policy)})
	return nil
}

func (t *Table) finish(result game.Result, ending data.Ending) *data.Game {
	t.record.Result, t.record.Ending = result, ending
	return t.record
}
