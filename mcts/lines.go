package mcts

import (
	"cmp"
	"slices"

	"chuhe/game"
)

// A Line is a root move and the play expected after it.
type Line struct {
	Moves  []game.Move
	Visits int
	// Value is the root mover's chance to win less its chance to lose, and Draw its chance to draw.
	Value, Draw float32
	// Mate is the number of plies to a proven end: positive for a win, negative for a loss, else 0.
	Mate int
	// Exact says that Value is the result under best play, as an endgame table shows it.
	Exact bool
}

// Lines returns up to n root moves, best first. After a search that found a move it returns at least one.
func (t *Tree) Lines(n int) []Line {
	root := t.rootNode()
	children := slices.Clone(t.children(root))
	slices.SortStableFunc(children, func(a, b uint32) int { return t.compare(root, b, a) })
	var lines []Line
	for _, index := range children[:min(n, len(children))] {
		lines = append(lines, t.lineFrom(&t.store.nodes[index]))
	}
	// An untried move is better than none, or than a proven loss.
	if s := root.load(); s.tried() < s.count() && (len(lines) == 0 || lines[0].Mate < 0 && !s.settled()) {
		untried := Line{Moves: []game.Move{t.edgeAt(root, s.tried()).move()}, Value: t.rootValue(), Draw: root.drawChance()}
		lines = slices.Insert(lines, 0, untried)
	}
	return lines[:min(n, len(lines))]
}

// bestMove is the first move of the best line. It allocates nothing.
func (t *Tree) bestMove() game.Move {
	root := t.rootNode()
	best := t.bestChild(root)
	if s := root.load(); s.tried() < s.count() && !s.settled() && best.load().proof() == lost {
		return t.edgeAt(root, s.tried()).move()
	}
	return best.edge.move()
}

// rootValue is the root's worth to its mover.
func (t *Tree) rootValue() float32 {
	return negateUnless(t.rootView == t.state.Mover(), t.rootNode().value())
}

func (t *Tree) lineFrom(n *node) Line {
	line := Line{Visits: int(n.visits), Value: n.value(), Draw: n.drawChance()}
	if s := n.load(); s.proof() != 0 {
		line.Mate = int(s.value()) * (s.distance() + 1)
	}
	for {
		line.Moves = append(line.Moves, n.edge.move())
		if n.load().tried() == 0 {
			return line
		}
		n = t.nextInLine(n)
	}
}

// nextInLine follows a proof by its distance, so that the line is as long as the mate that is announced.
func (t *Tree) nextInLine(n *node) *node {
	best := t.bestChild(n)
	if s := n.load(); s.proof() != 0 && best.load().distance() != s.distance()-1 {
		for _, index := range t.children(n) {
			if child := t.store.nodes[index].load(); child.proof() == best.load().proof() && child.distance() == s.distance()-1 {
				return &t.store.nodes[index]
			}
		}
	}
	return best
}

func (t *Tree) bestChild(n *node) *node {
	return &t.store.nodes[slices.MaxFunc(t.children(n), func(a, b uint32) int { return t.compare(n, a, b) })]
}

// compare orders two children by how good they are to play: quick wins, then
// the most visited, then slow losses.
func (t *Tree) compare(parent *node, i, j uint32) int {
	a, b := &t.store.nodes[i], &t.store.nodes[j]
	if aProven, bProven := a.load().proof() != 0, b.load().proof() != 0; parent.load().proof() != 0 && aProven != bProven {
		// When a matefinder.Finder proves a loss, only the longest defence gets a proof, so prefer that child.
		if aProven {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(mateRank(a.load()), mateRank(b.load())),
		cmp.Compare(a.visits, b.visits), cmp.Compare(a.value(), b.value()))
}

func mateRank(s status) int {
	if s.proof() == 0 {
		return 0
	}
	return int(s.value()) * (maxDistance + 1 - s.distance())
}
