package mcts

import (
	"math"
	"math/rand/v2"
	"slices"

	"chuhe/game"
	"chuhe/internal/numeric/fastmath"
)

// Gumbel holds the settings of one self-play search.
type Gumbel struct {
	// Simulations are shared by sequential halving among Candidates sampled moves.
	Simulations, Candidates int
	// Noise scales the Gumbel noise: 1 samples the policy, and 0 takes its best moves.
	Noise float32
	// Softening divides the root's logits. Without it, each generation's policy target is sharper than the last.
	Softening float32
	// Values are added to logits after multiplying by ValueScale × (50 + the most visits).
	ValueScale float32
}

// An Improvement is a move to play and the targets to learn from. Its slices
// are the tree's own, good until the tree is next used.
type Improvement struct {
	Move game.Move
	// Policy holds a probability for each of Moves, which are all the legal ones.
	Moves  []game.Move
	Policy []float32
	// Value is the mover's chance to win less its chance to lose, and Draw its chance to draw.
	Value, Draw float32
	// Simulations counts the new simulations, which are fewer when the move is forced or proven.
	Simulations int
}

type candidate struct {
	// noisy is the move's logit with its noise, and rank that with its value too.
	noisy, rank float32
	move        game.Move
}

type gumbelScratch struct {
	candidates [game.MaxMoves]candidate
	moves      [game.MaxMoves]game.Move
	policy     [game.MaxMoves]float32
}

// Improve searches from the root, where a player must have a legal move.
func (t *Tree) Improve(g Gumbel, evaluator Evaluator, random *rand.Rand) Improvement {
	t.prepareRoot(evaluator, nil, never)
	w := t.walkers[0]
	w.path = append(w.path[:0], step{t.rootNode(), t.rootView})
	if !t.solved() {
		w.searchMate(int32(g.Simulations))
	}
	candidates := t.sampleCandidates(g, random)
	spent := 0
	for rounds := halvingRounds(len(candidates)); rounds > 0 && !t.solved(); rounds-- {
		visits := visitsPerCandidate(g.Simulations-spent, rounds, len(candidates))
		for i := 0; i < visits*len(candidates) && spent < g.Simulations && !t.solved(); i++ {
			t.visit(w, candidates[i%len(candidates)].move)
			spent++
		}
		t.rankCandidates(candidates, g)
		candidates = candidates[:(len(candidates)+1)/2]
	}
	if spent == 0 && !t.solved() {
		// A forced move needs no search, but its value target does.
		for ; spent < (g.Simulations+3)/4; spent++ {
			t.visit(w, candidates[0].move)
		}
	}
	improvement := t.improvedPolicy(g)
	improvement.Move, improvement.Simulations = candidates[0].move, spent
	if chosen := t.rootChild(improvement.Move); t.solved() || chosen != nil && chosen.load().proof() == lost {
		improvement.Move = t.bestMove()
	}
	if chosen := t.rootChild(improvement.Move); chosen != nil && chosen.load().proof() == won {
		// A proven win takes the whole target, however good the other moves look.
		clear(improvement.Policy)
		improvement.Policy[slices.Index(improvement.Moves, improvement.Move)] = 1
	}
	return improvement
}

// sampleCandidates draws moves without replacement by the Gumbel top-k trick.
func (t *Tree) sampleCandidates(g Gumbel, random *rand.Rand) []candidate {
	root := t.rootNode()
	top := t.gumbel.candidates[:0]
	for i := range root.load().count() {
		e := t.edgeAt(root, i)
		noisy := g.addNoise(g.logit(e.prior(), t.params.Temperature), float32(random.ExpFloat64()))
		if len(top) < max(min(g.Candidates, g.Simulations), 1) {
			top = top[:len(top)+1]
		} else if noisy <= top[len(top)-1].rank {
			continue
		}
		insert(top, candidate{noisy, noisy, e.move()})
	}
	return top
}

// insert puts c in a sorted list, whose last place is free.
func insert(sorted []candidate, c candidate) {
	at := len(sorted) - 1
	for ; at > 0 && c.rank > sorted[at-1].rank; at-- {
		sorted[at] = sorted[at-1]
	}
	sorted[at] = c
}

func (t *Tree) rankCandidates(candidates []candidate, g Gumbel) {
	mostVisits := t.mostVisits()
	for i, c := range candidates {
		c.rank = -math.MaxFloat32
		if child := t.rootChild(c.move); child != nil {
			c.rank = g.addValue(c.noisy, child.value(), mostVisits)
		}
		insert(candidates[:i+1], c)
	}
}

func (t *Tree) mostVisits() int32 {
	var most int32
	for _, index := range t.children(t.rootNode()) {
		most = max(most, t.store.nodes[index].visits)
	}
	return most
}

func (t *Tree) rootChild(m game.Move) *node {
	for _, index := range t.children(t.rootNode()) {
		if child := &t.store.nodes[index]; child.edge.move() == m {
			return child
		}
	}
	return nil
}

// visit runs one simulation that begins with m.
func (t *Tree) visit(w *walker, m game.Move) {
	for {
		if child := t.childFor(t.rootNode(), m); child != nil && w.simulate(child) == done {
			return
		}
		t.makeRoom(never)
	}
}

// untriedValue completes the values of the root moves that have no visit.
func (t *Tree) untriedValue() float32 {
	root := t.rootNode()
	// The network's value is what remains of the root's score without its children's.
	networkValue := negateUnless(t.rootView == t.state.Mover(), root.mean(root.visits)*float32(root.visits))
	var visits, sumPrior, sumPriorValue float32
	for _, index := range t.children(root) {
		child := &t.store.nodes[index]
		networkValue -= child.mean(child.visits) * float32(child.visits)
		visits += float32(child.visits)
		sumPrior += child.edge.prior()
		sumPriorValue += child.edge.prior() * child.value()
	}
	return mixedValue(networkValue, sumPriorValue, sumPrior, visits, root.visits)
}

// improvedPolicy is the softmax of logits plus completed values, and the value of playing by it.
func (t *Tree) improvedPolicy(g Gumbel) Improvement {
	root := t.rootNode()
	count, children := root.load().count(), t.children(root)
	moves, policy := t.gumbel.moves[:count], t.gumbel.policy[:count]
	untriedValue, mostVisits := t.untriedValue(), t.mostVisits()
	for i := range count {
		e, value := t.edgeAt(root, i), untriedValue
		if int(i) < len(children) {
			value = t.store.nodes[children[i]].value()
		}
		moves[i], policy[i] = e.move(), g.addValue(g.logit(e.prior(), t.params.Temperature), value, mostVisits)
	}
	fastmath.Softmax(policy, 1)

	improvement := Improvement{Moves: moves, Policy: policy, Value: t.rootValue(), Draw: root.drawChance()}
	if !t.solved() {
		var mass, value, draw float32
		for i, index := range children {
			child := &t.store.nodes[index]
			mass += policy[i]
			value += policy[i] * child.value()
			draw += policy[i] * child.drawChance()
		}
		improvement.Value, improvement.Draw = value/mass, draw/mass
	}
	return improvement
}
