package selfplay

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"chuhe/data"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame"
	"chuhe/internal/numeric/fastmath"
	"chuhe/internal/store/starts"
	"chuhe/nn"
)

// pickStart reports false for a game from the usual position.
func (t *Table) pickStart(champion *nn.Evaluator) (starts.Start, bool) {
	// Inverting the seed keeps these numbers apart from the opening's.
	random := rand.New(rand.NewPCG(^t.setup.Seed, t.setup.Deal))
	if t.setup.Starts != nil && random.Float32() < t.config.StartsShare {
		return t.setup.Starts.Starts[random.IntN(len(t.setup.Starts.Starts))], true
	}
	if t.gameType.Name() == xiangqi.Name && random.Float32() < t.config.EndgameShare {
		return starts.Start{FEN: t.pickEndgame(champion, random).FEN()}, true
	}
	return starts.Start{}, false
}

// pickEndgame passes over the endgames that would be resigned at once, as most random ones would.
func (t *Table) pickEndgame(champion *nn.Evaluator, random *rand.Rand) game.State {
	const mostTries = 32
	for tries := 1; ; tries++ {
		s := endgame.RandomPosition(t.gameType, random)
		if value, _ := champion.Value(s); max(value, -value) < t.config.ResignValue || tries == mostTries {
			return s
		}
	}
}

// playOpening draws the first plies from the policy alone.
func (t *Table) playOpening(champion *nn.Evaluator) {
	random := rand.New(rand.NewPCG(t.setup.Seed, t.setup.Deal))
	plies := max(t.setup.OpeningPlies, t.config.OpeningMin+random.IntN(t.config.OpeningMax-t.config.OpeningMin+1))
	var (
		buffer  [game.MaxMoves]game.Move
		priors  [game.MaxMoves]float32
		weights [game.MaxMoves]float64
	)
	for ; plies > 0 && !game.Judge(t.state).Over(); plies-- {
		moves := t.state.AppendMoves(buffer[:0])
		champion.Policy(t.state, moves, priors[:len(moves)])
		fastmath.Softmax(priors[:len(moves)], 1/t.config.Softening)
		for i := range moves {
			weights[i] = float64(priors[i])
		}
		t.play(data.Ply{Move: moves[int(distuv.NewCategorical(weights[:len(moves)], random).Rand())]})
	}
}
