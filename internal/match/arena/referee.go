package arena

import (
	"context"
	"errors"
	"fmt"
	"time"

	"chuhe/game"
	"chuhe/internal/match/external"
	"chuhe/internal/play/protocol"
)

// A referee conducts one game.
type referee struct {
	played      Played
	state       game.State
	deal        uint64
	seats       [2]seated
	adjudicator adjudicator
}

// seated is a player in a game.
type seated struct {
	agent
	spec  *Spec
	seed  uint64
	clock protocol.Clock
}

// run plays the game to its end. An error means that it has no result.
func (r *referee) run(ctx context.Context) error {
	for seat := range game.Chance {
		view, started := game.View(r.state, seat), time.Now()
		err := r.seats[seat].Begin(ctx, view, r.seats[seat].seed)
		r.charge(seat, Usage{Setup: time.Since(started)})
		if err != nil {
			return r.penalise(ctx, seat, err)
		}
	}
	if r.played.Opening.FEN != "" {
		r.adjudicator.earlier = pliesBefore(r.state)
	}
	for _, m := range r.played.Opening.Moves {
		if mover := r.state.Mover(); mover != game.Chance {
			r.adjudicator.earlier++
			// An engine that keeps the game itself counts these moves too.
			r.seats[mover].countMove()
		}
		r.play(m)
	}
	var adjudged game.Verdict
	for ctx.Err() == nil {
		mover := r.state.Mover()
		if exact := r.adjudicator.byTables(r.state); exact.Over() {
			adjudged = exact
		}
		switch verdict := game.Judge(r.state); {
		case verdict.Over():
			return r.end(verdict)
		case mover == game.Chance:
			r.record(Ply{Move: r.state.(game.ChanceState).Dealt(r.deal)})
			continue
		case adjudged.Over():
			return r.end(adjudged)
		}
		c, spent, err := r.ask(ctx, mover)
		if err != nil {
			return r.penalise(ctx, mover, err)
		}
		if c.Resigns {
			return r.end(game.Verdict{Result: game.WinFor(mover.Other()), Reason: "resignation"})
		}
		if c.ClaimsDraw {
			return r.end(game.Verdict{Result: game.Draw, Reason: "draw claim"})
		}
		r.record(Ply{c.Move, c.Score, c.Scored, c.Nodes, spent})
		adjudged = r.adjudicator.see(mover, c)
	}
	return ctx.Err()
}

func (r *referee) charge(seat game.Seat, u Usage) { r.played.Usage[r.played.PlayerAt(seat)].add(u) }

func (r *referee) record(ply Ply) {
	r.played.Plies = append(r.played.Plies, ply)
	r.play(ply.Move)
}

func (r *referee) play(m game.Move) {
	for seat := range game.Chance {
		r.seats[seat].Observe(game.Seen(r.state, m, seat))
	}
	r.state.Play(m)
}

// ask gets a move, and keeps the mover's clock.
func (r *referee) ask(ctx context.Context, mover game.Seat) (choice, time.Duration, error) {
	s, called := &r.seats[mover], time.Now()
	if err := s.Prepare(ctx); err != nil {
		return choice{}, 0, err
	}
	limits := s.spec.limits()
	limits.Own, limits.Opponent = s.clock, r.seats[mover.Other()].clock
	allowed, started := s.allowance(), time.Now()
	if limits.Timed() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, started.Add(allowed+s.spec.Margin))
		defer cancel()
	}
	c, err := s.Choose(ctx, limits)
	spent := time.Since(started)
	r.charge(mover, Usage{Moves: 1, Nodes: c.Nodes, Time: spent, Longest: spent, Setup: started.Sub(called)})

	if limits.Timed() && spent >= allowed+s.spec.Margin {
		detail := fmt.Sprintf("no move in %v and a margin of %v", allowed.Round(time.Microsecond), s.spec.Margin)
		return c, spent, &external.Forfeit{Fault: external.TimeLoss, Detail: detail}
	}
	if s.clock.Running() {
		// After a move that ran into its margin 1 ns is left, since 0 means no clock.
		s.clock.Left = max(s.clock.Left-spent, 1) + s.clock.Increment
		if s.countMove() {
			s.clock.Left += s.spec.Clock
		}
	}
	return c, spent, err
}

// allowance returns the most time that a timed player may take over this move.
func (s *seated) allowance() time.Duration {
	if s.clock.Running() && (s.spec.MoveTime == 0 || s.clock.Left < s.spec.MoveTime) {
		return s.clock.Left
	}
	return s.spec.MoveTime
}

// penalise ends the game against seat if err is a forfeit. No one is to blame
// for an error that comes as the match is being stopped.
func (r *referee) penalise(ctx context.Context, seat game.Seat, err error) error {
	r.seats[seat].Release(true)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	f, ok := errors.AsType[*external.Forfeit](err)
	if !ok {
		return fmt.Errorf("%s: %w", r.seats[seat].spec.Name, err)
	}
	r.played.Fault, r.played.Detail = f.Fault, f.Detail
	return r.end(game.Verdict{Result: game.WinFor(seat.Other()), Reason: string(f.Fault)})
}

func (r *referee) end(v game.Verdict) error {
	r.played.Result, r.played.Reason = v.Result, v.Reason
	return nil
}
