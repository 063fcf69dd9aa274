package selfplay

import (
	"math/rand/v2"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/game"
	"chuhe/mcts"
	"chuhe/nn"
)

// A teacher is the search that plays self-play's moves and gives their targets. It follows one view of a game.
type teacher interface {
	// begin starts a game of a run that has played so many positions.
	begin(view game.State, positions int64)
	advance(game.Move)
	// teach searches for the mover, when the game is so many plies old. It also returns the simulations or nodes that it spent.
	teach(evaluator *nn.Evaluator, age int, random *rand.Rand) (_ data.Ply, work int)
}

// A gumbelTeacher is MCTS with a Gumbel root.
type gumbelTeacher struct {
	config configs.SelfPlay
	params mcts.Params
	oracle game.Oracle
	search mcts.Gumbel
	tree   *mcts.Tree
}

func (t *gumbelTeacher) begin(view game.State, positions int64) {
	search := searchAt(t.config, positions)
	if search.Simulations != t.search.Simulations {
		// Leave room for the subtrees that are reused from earlier moves.
		t.tree = mcts.New(t.params, 16*search.Simulations*mcts.BytesPerSimulation)
		t.tree.Oracle = t.oracle
	}
	t.search = search
	t.tree.Reset(view)
}

func (t *gumbelTeacher) advance(m game.Move) { t.tree.Advance(m) }

func (t *gumbelTeacher) teach(evaluator *nn.Evaluator, age int, random *rand.Rand) (data.Ply, int) {
	search := t.search
	if age >= t.config.NoisePlies {
		search.Noise = t.config.LateNoise
	}
	found := t.tree.Improve(search, evaluator, random)
	return data.Ply{Move: found.Move, Value: found.Value, Draw: found.Draw, Policy: data.NewPolicy(found.Moves, found.Policy)}, found.Simulations
}
