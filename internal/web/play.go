package web

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"chuhe/game"
)

// The reasons for a result that the rules of a game do not give.
const (
	reasonResigned = "resignation"
	reasonAgreed   = "agreement"
	reasonTime     = "time"
	reasonTooLong  = "move limit"
)

var errOver = refuse(http.StatusConflict, "over", "the game is over")

// move plays a person's move.
func (t *table) move(o tableRequest, now time.Time) error {
	if err := t.checkPly(o.Ply); err != nil {
		return err
	}
	s := t.stateAfter(o.Ply)
	switch {
	case game.Judge(s).Over() || !t.setup.Study && t.verdict().Over():
		return errOver
	case !t.setup.Study && (o.Ply != len(t.plies) || t.networkPlays(s.Mover())):
		return refuse(http.StatusConflict, "notYourTurn", "it is not your turn at ply %d", o.Ply+1)
	}
	m, err := parseMove(s, o.Move)
	if err != nil {
		return err
	}
	if t.setup.Study {
		return t.try(s, m, o.Ply)
	}
	t.play(s, m, now)
	return nil
}

// play makes a legal move on s, the last state.
func (t *table) play(s game.State, m game.Move, now time.Time) {
	mover := s.Mover()
	p := t.dealt(s, m)
	p.Clocks = t.clock.press(mover, s.Mover(), now)
	t.last().children = []*node{p}
	t.plies = append(t.plies, p)
	t.version++
	if game.Judge(s).Over() {
		t.clock.stop(now)
	} else if len(t.plies) >= maxPlies {
		t.end(game.Draw, reasonTooLong, now)
	}
}

// takeBack undoes a resignation or an agreed draw, and otherwise returns to a person's last turn.
func (t *table) takeBack(_ tableRequest, now time.Time) error {
	if !t.canTakeBack() {
		return refuse(http.StatusBadRequest, "nothingToTakeBack", "there is no move to take back")
	}
	t.version++
	if t.endedByChoice() {
		t.last().Ending = nil
		t.resumeClock(now)
		return nil
	}
	kept := t.lastHumanPly()
	t.clock.set(t.plies[kept].Clocks)
	t.plies = t.plies[:kept]
	t.last().children = nil
	t.resumeClock(now)
	// Shuffle again, or a player could look at a covered piece and take the move back.
	t.deal = rand.Uint64()
	return nil
}

// resumeClock starts a stopped clock, if the game has begun and goes on.
func (t *table) resumeClock(now time.Time) {
	if len(t.plies) > 0 && !t.verdict().Over() {
		t.clock.resume(t.stateAfter(len(t.plies)).Mover(), now)
	}
}

func (t *table) endedByChoice() bool {
	reason := t.verdict().Reason
	return reason == reasonResigned || reason == reasonAgreed
}

func (t *table) canTakeBack() bool {
	return !t.setup.Study && t.verdict().Reason != reasonTime && (t.endedByChoice() || t.lastHumanPly() >= 0)
}

// lastHumanPly returns −1 if no person has moved.
func (t *table) lastHumanPly() int {
	n := len(t.plies) - 1
	for n >= 0 && t.networkPlays(t.stateAfter(n).Mover()) {
		n--
	}
	return n
}

func (t *table) resign(o tableRequest, now time.Time) error {
	if t.setup.Study || t.verdict().Over() {
		return errOver
	}
	loser := t.stateAfter(len(t.plies)).Mover()
	if t.setup.Network != "" {
		loser = t.setup.Seat
	} else if o.Seat != nil {
		loser = *o.Seat & 1
	}
	t.end(game.WinFor(loser.Other()), reasonResigned, now)
	return nil
}

func (t *table) agreeDraw(_ tableRequest, now time.Time) error {
	switch {
	case t.setup.Study || t.verdict().Over():
		return errOver
	case t.setup.Network != "":
		return errors.New("only two people can agree a draw")
	}
	t.end(game.Draw, reasonAgreed, now)
	return nil
}

func (t *table) end(result game.Result, reason string, now time.Time) {
	t.last().Ending = &ending{result, reason}
	t.clock.stop(now)
	t.version++
}

// checkClock ends the game if the mover's time has run out.
func (t *table) checkClock(now time.Time) {
	if c := t.clock; c != nil && c.running && c.left(c.mover, now) == 0 {
		t.end(game.WinFor(c.mover.Other()), reasonTime, now)
	}
}
