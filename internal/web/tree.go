package web

import (
	"iter"
	"net/http"
	"slices"

	"chuhe/data/record"
	"chuhe/game"
)

// The limits on one game: the plies of any line, and the moves of all lines together.
const (
	maxPlies = 2000
	maxMoves = 500_000
)

// A node is a ply, which is a player's move and what it revealed. A tree's root has no moves.
type node struct {
	moves []game.Move
	// children are the plies that may follow. The first continues the line, and the others begin variations.
	children []*node
	// comment follows the move, and preface stands before a variation's first.
	comment, preface string
	signs            []string
	notes
}

// next returns the ply that continues the line, or nil, and its alternatives.
func (n *node) next() (*node, []*node) {
	if len(n.children) == 0 {
		return nil, nil
	}
	return n.children[0], n.children[1:]
}

// continuation returns the plies from n to the end of its line, without n.
func (n *node) continuation() (plies []*node) {
	for n, _ = n.next(); n != nil; n, _ = n.next() {
		plies = append(plies, n)
	}
	return plies
}

// all yields n and all that follows it. A line comes whole before any of its variations.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for pending := []*node{n}; len(pending) > 0; {
			last := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; !yield(last) {
				return
			}
			for _, child := range slices.Backward(last.children) {
				pending = append(pending, child)
			}
		}
	}
}

// size counts the plies after n.
func (n *node) size() int {
	plies := -1
	for range n.all() {
		plies++
	}
	return plies
}

// graft adds a line and its variations as the last child of n, which stands after so many plies in the state s.
func (n *node) graft(l record.Line, s game.State, plies int) error {
	return l.Walk(s, func(before int, moves []game.Move) error {
		if plies+before >= maxPlies {
			return errTooLong
		}
		parent := n
		n = &node{moves: moves, comment: l.Comments[before+1], signs: l.Signs[before+1]}
		if parent.children = append(parent.children, n); before == 0 {
			n.preface = l.Comments[0]
		}
		for _, variation := range l.Variations[before] {
			if err := parent.graft(variation, s, plies+before); err != nil {
				return err
			}
		}
		return nil
	})
}

var (
	errTooLong = refuse(http.StatusBadRequest, "tooManyPlies", "a line is past the page's limit of %d plies", maxPlies)
	errTooWide = refuse(http.StatusBadRequest, "tooManyMoves", "the game is past the page's limit of %d moves, with its variations", maxMoves)
)

// treeOf returns the root of a record's tree.
func treeOf(r record.Game, start game.State) (*node, error) {
	root := &node{comment: r.Comments[0]}
	if err := root.graft(r.MainLine(), start.Clone(), 0); err != nil {
		return nil, err
	}
	if first, _ := root.next(); first != nil {
		first.preface = ""
	}
	if root.size() > maxMoves {
		return nil, errTooWide
	}
	return root, nil
}

func undo(s game.State, moves int) {
	for range moves {
		s.Undo()
	}
}
