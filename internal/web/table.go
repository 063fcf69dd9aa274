package web

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"chuhe/data"
	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/play/review"
	"chuhe/nn"
)

const maxPlies = 2000

// A ply is a player's move and what it revealed.
type ply struct {
	moves []game.Move
	// searched holds the search's value and policy for the position before it, if they are known.
	searched *data.Ply
	comment  string
	// judged is its review, once there is one.
	judged *review.Judgement
	// clocks is what each seat had left when it was played.
	clocks [2]time.Duration
}

// A line is a game's plies and how they ended.
type line struct {
	plies   []ply
	verdict game.Verdict
}

// An opponent is the network at a table.
type opponent struct {
	seat    game.Seat
	network *nn.Network
	name    string
	level   int
}

// A table is one open game. Its mutex guards all of it.
type table struct {
	sync.Mutex
	id    string
	game  game.Game
	start game.State
	line
	tags    []record.Tag
	preface string
	// deal numbers the shuffle of the covered pieces. It never leaves the server.
	deal     uint64
	opponent *opponent
	clock    *clock
	// study marks a record or a position in which moves may be tried at any ply.
	// While they are, aside holds the original line.
	study bool
	aside *line
	// triedFrom counts the plies before the first that was tried.
	triedFrom int
	// setup is what was asked for.
	setup setup
	// warning is a flaw of the record, which is game number of file.
	warning string
	file    *recordFile
	number  int
	// version counts changes, so that a search can tell that its position is gone.
	version int
	// release returns its memory to the budget.
	release func()
}

// A tableRequest is the body of a request about a table.
type tableRequest struct {
	Move string `json:"move"`
	// Ply counts the plies before the position that is meant.
	Ply     int    `json:"ply"`
	Network string `json:"network"`
	// Seat says who resigns, where two people play.
	Seat *game.Seat `json:"seat"`
}

func newTable(g game.Game, fen string) (t *table, err error) {
	t = &table{game: g, start: g.Start(), deal: rand.Uint64()}
	if fen != "" {
		if t.start, err = g.Parse(fen); err != nil {
			return nil, err
		}
	}
	t.verdict = game.Judge(t.start)
	return t, nil
}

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
	case t.study:
		return m
	case t.opponent != nil:
		return game.Seen(s, m, t.opponent.seat.Other())
	}
	return game.Seen(s, game.Seen(s, m, game.First), game.Second)
}

// shownOf returns the state after some plies as the browser may know it, with the moves that lead there.
func (t *table) shownOf(plies []ply) (s game.State, moves []game.Move) {
	s = t.start.Clone()
	for _, p := range plies {
		for _, m := range p.moves {
			m = t.shown(s, m)
			moves = append(moves, m)
			s.Play(m)
		}
	}
	return s, moves
}

func (t *table) networkPlays(seat game.Seat) bool {
	return t.opponent != nil && t.opponent.seat == seat
}

func (t *table) checkPly(plies int) error {
	if plies < 0 || plies > len(t.plies) {
		return fmt.Errorf("ply is %d, outside 0 to %d", plies, len(t.plies))
	}
	return nil
}

var errOver = refuse(http.StatusConflict, "the game is over")

// move plays a person's move.
func (t *table) move(o tableRequest, now time.Time) error {
	if err := t.checkPly(o.Ply); err != nil {
		return err
	}
	s := t.stateAfter(o.Ply)
	switch {
	case game.Judge(s).Over() || !t.study && t.verdict.Over():
		return errOver
	case !t.study && (o.Ply != len(t.plies) || t.networkPlays(s.Mover())):
		return refuse(http.StatusConflict, "it is not your turn at ply %d", o.Ply+1)
	}
	m, err := parseMove(s, o.Move)
	if err != nil {
		return err
	}
	if t.study && o.Ply < len(t.plies) && t.plies[o.Ply].moves[0] == m {
		// The line's own next move is no trial.
		return nil
	}
	if t.study && t.aside == nil {
		t.aside, t.triedFrom = &line{slices.Clone(t.plies), t.verdict}, o.Ply
	}
	t.triedFrom = min(t.triedFrom, o.Ply)
	t.plies = t.plies[:o.Ply]
	t.play(s, m, nil, now)
	return nil
}

// parseMove reads a move without the letters of revealed pieces, since the deal decides those.
func parseMove(s game.State, text string) (game.Move, error) {
	if p, ok := s.(*xiangqi.Position); ok {
		return record.ParseMove(p, text)
	}
	return s.ParseMove(text)
}

// play makes a legal move on s, the last state, and deals what it reveals.
func (t *table) play(s game.State, m game.Move, searched *data.Ply, now time.Time) {
	mover, moves := s.Mover(), []game.Move{m}
	for s.Play(m); s.Mover() == game.Chance; s.Play(m) {
		m = s.(game.ChanceState).Dealt(t.deal)
		moves = append(moves, m)
	}
	t.plies = append(t.plies, ply{moves: moves, searched: searched, clocks: t.clock.press(mover, s.Mover(), now)})
	t.version++
	if t.verdict = game.Judge(s); !t.verdict.Over() && len(t.plies) >= maxPlies {
		t.verdict = game.Verdict{Result: game.Draw, Reason: reasonTooLong}
	}
	if t.verdict.Over() {
		t.clock.stop(now)
	}
}

// takeBack returns to a person's last turn, or in a study to its own line.
func (t *table) takeBack(_ tableRequest, now time.Time) error {
	if !t.canTakeBack() {
		return errors.New("there is no move to take back")
	}
	if t.study {
		t.line, t.aside = *t.aside, nil
	} else {
		kept := t.lastHumanPly()
		t.clock.rewind(t.plies[kept].clocks, t.stateAfter(kept).Mover(), kept > 0, now)
		t.line = line{plies: t.plies[:kept]}
	}
	// Shuffle again, or a player could look at a covered piece and take the move back.
	t.deal = rand.Uint64()
	t.version++
	return nil
}

func (t *table) canTakeBack() bool {
	if t.study {
		return t.aside != nil
	}
	return t.verdict.Reason != reasonTime && t.lastHumanPly() >= 0
}

// lastHumanPly returns −1 if no person has moved.
func (t *table) lastHumanPly() int {
	n := len(t.plies) - 1
	for n >= 0 && t.networkPlays(t.stateAfter(n).Mover()) {
		n--
	}
	return n
}

// The reasons for a result that the rules of a game do not give.
const (
	reasonResigned = "resignation"
	reasonAgreed   = "agreement"
	reasonTime     = "time"
	reasonTooLong  = "move limit"
)

func (t *table) resign(o tableRequest, now time.Time) error {
	if t.study || t.verdict.Over() {
		return errOver
	}
	loser := t.stateAfter(len(t.plies)).Mover()
	if t.opponent != nil {
		loser = t.opponent.seat.Other()
	} else if o.Seat != nil {
		loser = *o.Seat & 1
	}
	t.forfeit(loser, reasonResigned, now)
	return nil
}

func (t *table) agreeDraw(_ tableRequest, now time.Time) error {
	switch {
	case t.study || t.verdict.Over():
		return errOver
	case t.opponent != nil:
		return errors.New("only two people can agree a draw")
	}
	t.end(game.Verdict{Result: game.Draw, Reason: reasonAgreed}, now)
	return nil
}

func (t *table) forfeit(loser game.Seat, reason string, now time.Time) {
	t.end(game.Verdict{Result: game.WinFor(loser.Other()), Reason: reason}, now)
}

func (t *table) end(verdict game.Verdict, now time.Time) {
	t.verdict = verdict
	t.clock.stop(now)
	t.version++
}

// checkClock ends the game if the mover's time has run out.
func (t *table) checkClock(now time.Time) {
	if c := t.clock; c != nil && c.running && c.left(c.mover, now) == 0 {
		t.forfeit(c.mover, reasonTime, now)
	}
}
