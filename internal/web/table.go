package web

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/nn"
)

// A table is one open game: either one that is being played, which has a single line, or a study.
// It is only a working copy of what the browser has saved. Its mutex guards all of it.
type table struct {
	sync.Mutex
	id    string
	game  game.Game
	setup setup
	start game.State
	root  *node
	// plies are the line in view, from the first move to its end.
	plies []*node
	tags  []record.Tag
	// flaws are those of the record that was opened.
	flaws []problem
	// deal numbers the shuffle of the covered pieces. It never leaves the server.
	deal uint64
	// opponent is the network that setup names, once it is loaded.
	opponent *nn.Network
	clock    *clock
	// version counts the changes to what is saved.
	version int
	// release returns its memory to the budget.
	release func()
}

// A tableRequest is the body of a request about a table.
type tableRequest struct {
	Move string `json:"move"`
	// Ply counts the plies before the position that is meant, in the line in view.
	Ply int `json:"ply"`
	// Path names a line of a study, as [table.path] does.
	Path    []int  `json:"path"`
	Comment string `json:"comment"`
	Network string `json:"network"`
	// Seat says who resigns, where two people play.
	Seat *game.Seat `json:"seat"`
}

func newTable(g game.Game, u setup) (t *table, err error) {
	t = &table{game: g, setup: u, start: g.Start(), root: &node{}, deal: rand.Uint64()}
	if u.FEN != "" {
		if t.start, err = g.Parse(u.FEN); err != nil {
			return nil, refusal{err, http.StatusBadRequest, "badFEN", nil}
		}
	}
	return t, nil
}

// nodeAfter returns the last of some plies, or the root.
func (t *table) nodeAfter(plies int) *node {
	if plies == 0 {
		return t.root
	}
	return t.plies[plies-1]
}

func (t *table) last() *node { return t.nodeAfter(len(t.plies)) }

// stateAfter returns the state after some plies, as the referee knows it.
func (t *table) stateAfter(plies int) game.State {
	s := t.start.Clone()
	for _, p := range t.plies[:plies] {
		for _, m := range p.moves {
			s.Play(m)
		}
	}
	return s
}

// shown returns what the browser may know of a move that is about to be played:
// at a shared screen, only what both players know.
func (t *table) shown(s game.State, m game.Move) game.Move {
	switch {
	case t.setup.Study:
		return m
	case t.setup.Network != "":
		return game.Seen(s, m, t.setup.Seat)
	}
	return game.Seen(s, game.Seen(s, m, game.First), game.Second)
}

// playShown plays a ply as the browser may know it, and appends its moves to dst.
func (t *table) playShown(s game.State, p *node, dst []game.Move) []game.Move {
	for _, m := range p.moves {
		m = t.shown(s, m)
		s.Play(m)
		dst = append(dst, m)
	}
	return dst
}

// shownOf returns the state after some plies as the browser may know it, with the moves that lead there.
func (t *table) shownOf(plies []*node) (s game.State, moves []game.Move) {
	s = t.start.Clone()
	for _, p := range plies {
		moves = t.playShown(s, p, moves)
	}
	return s, moves
}

func (t *table) networkPlays(seat game.Seat) bool {
	return t.setup.Network != "" && t.setup.Seat != seat
}

func (t *table) checkPly(plies int) error {
	if plies < 0 || plies > len(t.plies) {
		return fmt.Errorf("ply is %d, outside 0 to %d", plies, len(t.plies))
	}
	return nil
}

// verdict says how the line in view ends.
func (t *table) verdict() game.Verdict { return verdictAt(t.stateAfter(len(t.plies)), t.last()) }

// verdictAt lets what the board shows, such as a mate, prevail over a stated result.
// A repetition or a limit does not, as the players may have had other rules.
func verdictAt(s game.State, last *node) game.Verdict {
	judged, stated := game.Judge(s), last.Ending
	if stated == nil || stated.Result == judged.Result || judged.Over() && !judged.PathDependent {
		return judged
	}
	return game.Verdict{Result: stated.Result, Reason: stated.Reason}
}

// dealt plays a legal move on s, and returns its ply with what the deal reveals.
func (t *table) dealt(s game.State, m game.Move) *node {
	moves := []game.Move{m}
	for s.Play(m); s.Mover() == game.Chance; s.Play(m) {
		m = s.(game.ChanceState).Dealt(t.deal)
		moves = append(moves, m)
	}
	return &node{moves: moves}
}
