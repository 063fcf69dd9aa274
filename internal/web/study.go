package web

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"chuhe/data/record"
	"chuhe/game"
)

// newStudy returns a table that holds a record, whose moves must be legal.
func newStudy(g game.Game, r record.Game) (*table, error) {
	t, err := newTable(g, setup{Game: g.Name(), FEN: r.Start, Study: true})
	if err != nil {
		return nil, err
	}
	return t, t.load(r)
}

// load puts a record on a table that has its first position, with the main line in view.
func (t *table) load(r record.Game) (err error) {
	if t.root, err = treeOf(r, t.start); err != nil {
		return err
	}
	t.tags, t.plies = r.Tags, t.root.continuation()
	if r.Result != game.Ongoing {
		t.last().Ending = &ending{Result: r.Result}
	}
	return nil
}

// path names the line in view by each ply's place among its alternatives. The main line's are all 0.
func (t *table) path() []int {
	path := make([]int, len(t.plies))
	for i, p := range t.plies {
		path[i] = slices.Index(t.nodeAfter(i).children, p)
	}
	return path
}

// turnTo brings into view the line that goes on with next after some plies.
func (t *table) turnTo(plies int, next *node) {
	t.plies = slices.Concat(t.plies[:plies], []*node{next}, next.continuation())
}

// inStudy returns a change that only a study allows.
func inStudy(change func(*table, tableRequest) error) func(*table, tableRequest, time.Time) error {
	return func(t *table, o tableRequest, _ time.Time) error {
		if !t.setup.Study {
			return errors.New("only a study has variations and comments")
		}
		if err := t.checkPly(o.Ply); err != nil {
			return err
		}
		return change(t, o)
	}
}

// follow returns the plies of a path.
func (t *table) follow(path []int) (plies []*node, last *node, err error) {
	last = t.root
	for i, choice := range path {
		if choice < 0 || choice >= len(last.children) {
			return nil, nil, fmt.Errorf("ply %d has no variation %d", i+1, choice)
		}
		last = last.children[choice]
		plies = append(plies, last)
	}
	return plies, last, nil
}

// selectLine brings a line into view. Its path may stop short of its end.
func (t *table) selectLine(o tableRequest) error {
	plies, last, err := t.follow(o.Path)
	if err == nil {
		t.plies = slices.Concat(plies, last.continuation())
	}
	return err
}

// try follows a legal move from s, the state after some plies. One that the tree lacks becomes a variation.
func (t *table) try(s game.State, m game.Move, plies int) error {
	if plies < len(t.plies) && t.plies[plies].moves[0] == m {
		return nil
	}
	from := t.nodeAfter(plies)
	if from.Ending != nil && plies > 0 {
		for _, repeated := range t.nodeAfter(plies - 1).children {
			if repeated.Ending == nil && slices.Equal(repeated.moves, from.moves) {
				t.turnTo(plies-1, repeated)
				return t.try(s, m, plies)
			}
		}
	}
	if i := slices.IndexFunc(from.children, func(n *node) bool { return n.moves[0] == m }); i >= 0 {
		t.turnTo(plies, from.children[i])
		return nil
	}
	switch {
	case plies >= maxPlies:
		return errTooLong
	case t.root.size()+2 > maxMoves:
		return errTooWide
	}
	t.branch(plies, t.dealt(s, m))
	return nil
}

// branch adds a ply after so many, and brings it into view.
func (t *table) branch(plies int, p *node) {
	from := t.nodeAfter(plies)
	if from.Ending != nil && plies > 0 {
		// A finished game must not grow, so the variation repeats its last move.
		from = &node{moves: from.moves}
		t.branch(plies-1, from)
	}
	from.children = append(from.children, p)
	t.turnTo(plies, p)
	t.version++
}

// promote makes the variation that holds a ply take the place of the line from which it branches.
func (t *table) promote(o tableRequest) error {
	for i, choice := range slices.Backward(t.path()[:o.Ply]) {
		if choice > 0 {
			from := t.nodeAfter(i)
			from.children = slices.Insert(slices.Delete(from.children, choice, choice+1), 0, t.plies[i])
			t.version++
			return nil
		}
	}
	return fmt.Errorf("ply %d is in the main line already", o.Ply)
}

// deleteMove removes a ply and all that follows it.
func (t *table) deleteMove(o tableRequest) error {
	if o.Ply == 0 {
		return errors.New("ply is 0, which is no move")
	}
	from, deleted := t.nodeAfter(o.Ply-1), t.plies[o.Ply-1]
	from.children = slices.DeleteFunc(from.children, func(n *node) bool { return n == deleted })
	if line := append([]*node{deleted}, deleted.continuation()...); len(from.children) == 0 && from.Ending == nil {
		// A game that is cut short keeps its result.
		from.Ending = line[len(line)-1].Ending
	}
	t.plies = append(t.plies[:o.Ply-1], from.continuation()...)
	t.version++
	return nil
}

// setComment goes by a path, as the view may have moved on while the comment was typed.
func (t *table) setComment(o tableRequest) error {
	_, last, err := t.follow(o.Path)
	if err == nil {
		last.comment = o.Comment
		t.version++
	}
	return err
}
