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
func (p *Player) pickStart(champion *nn.Evaluator) (starts.Start, bool) {
	// Inverting the seed keeps these numbers apart from the opening's.
	random := rand.New(rand.NewPCG(^p.setup.Seed, p.setup.Deal))
	if p.setup.Starts != nil && random.Float32() < p.config.StartsShare {
		return p.setup.Starts.Starts[random.IntN(len(p.setup.Starts.Starts))], true
	}
	if p.gameType.Name() == xiangqi.Name && random.Float32() < p.config.EndgameShare {
		return starts.Start{FEN: p.pickEndgame(champion, random).FEN()}, true
	}
	return starts.Start{}, false
}

// pickEndgame passes over the endgames that would be resigned at once, as most random ones would.
func (p *Player) pickEndgame(champion *nn.Evaluator, random *rand.Rand) game.State {
	const mostTries = 32
	for tries := 1; ; tries++ {
		s := endgame.RandomPosition(p.gameType, random)
		if value, _ := champion.Value(s); max(value, -value) < p.config.ResignValue || tries == mostTries {
			return s
		}
	}
}

// playOpening draws the first plies from the policy alone.
func (p *Player) playOpening(champion *nn.Evaluator) {
	random := rand.New(rand.NewPCG(p.setup.Seed, p.setup.Deal))
	plies := max(p.setup.OpeningPlies, p.config.OpeningMin+random.IntN(p.config.OpeningMax-p.config.OpeningMin+1))
	var (
		buffer  [game.MaxMoves]game.Move
		priors  [game.MaxMoves]float32
		weights [game.MaxMoves]float64
	)
	for ; plies > 0 && !game.Judge(p.state).Over(); plies-- {
		moves := p.state.AppendMoves(buffer[:0])
		champion.Policy(p.state, moves, priors[:len(moves)])
		fastmath.Softmax(priors[:len(moves)], 1/p.config.Softening)
		for i := range moves {
			weights[i] = float64(priors[i])
		}
		p.play(data.Ply{Move: moves[int(distuv.NewCategorical(weights[:len(moves)], random).Rand())]})
	}
}
