package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"chuhe/game"
	"chuhe/internal/numeric/fastmath"
)

// A Level weakens play in the ways in which people are weak: it overlooks some of its moves, such as the one that
// would save a piece, and does not look far ahead. Among the moves that it sees, it plays the best that it can find.
// The zero Level is full strength.
type Level struct {
	// Oversight is the chance that it overlooks a move that the network's policy does not expect.
	Oversight float64 `json:"oversight,omitempty"`
	// Nodes, if not 0, is the most that a move gets.
	Nodes int `json:"nodes,omitempty"`
}

// obviousness is how many more looks a move gets if the policy is sure of it, as it is of a recapture.
const obviousness = 4

// weaken narrows a request to the moves and the nodes that its level allows.
func (s *Searcher) weaken(r *Request) {
	if nodes := min(cmp.Or(r.Nodes, math.MaxInt), cmp.Or(r.Level.Nodes, math.MaxInt)); nodes < math.MaxInt {
		// A varying effort keeps the stronger levels from playing one game again and again.
		r.Nodes = nodes - r.Random.IntN(nodes/3+1)
	}
	r.Only = s.noticed(r.Only, r.Level.Oversight, r.Random)
	// What earlier searches have found would add to the level's strength.
	s.Reset(s.root)
}

// noticed returns at least one of the allowed moves, or of all if none are listed. It has none that forfeits by
// repetition, unless every one does.
func (s *Searcher) noticed(allowed []game.Move, oversight float64, random *rand.Rand) (seen []game.Move) {
	moves := s.root.AppendMoves(nil)
	priors := make([]float32, len(moves))
	s.evaluators[0].Policy(s.root, moves, priors)
	fastmath.Softmax(priors, 1)
	var overlooked []game.Move
	for _, i := range random.Perm(len(moves)) {
		switch m := moves[i]; {
		case len(allowed) > 0 && !slices.Contains(allowed, m):
		case random.Float64() < math.Pow(oversight, 1+obviousness*float64(priors[i])):
			overlooked = append(overlooked, m)
		case !forfeits(s.root, m):
			seen = append(seen, m)
		}
	}
	if len(seen) > 0 {
		return seen
	}
	if i := slices.IndexFunc(overlooked, func(m game.Move) bool { return !forfeits(s.root, m) }); i >= 0 {
		return overlooked[i : i+1]
	}
	return allowed
}

// forfeits reports whether a move loses by the rules of repetition, at once or after some reply.
func forfeits(s game.State, m game.Move) bool {
	loss := game.WinFor(s.Mover().Other())
	s.Play(m)
	defer s.Undo()
	if verdict := game.Judge(s); verdict.Over() || s.Mover() == game.Chance {
		return verdict.PathDependent && verdict.Result == loss
	}
	return slices.ContainsFunc(s.AppendMoves(make([]game.Move, 0, game.MaxMoves)), func(reply game.Move) bool {
		s.Play(reply)
		defer s.Undo()
		verdict := game.Judge(s)
		return verdict.PathDependent && verdict.Result == loss
	})
}
