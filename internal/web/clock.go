package web

import (
	"time"

	"chuhe/game"
)

// A clock is a Fischer clock that starts with the first move. A nil clock ignores every press.
type clock struct {
	banked    [2]time.Duration
	increment time.Duration
	running   bool
	mover     game.Seat
	since     time.Time
}

func (c *clock) left(seat game.Seat, now time.Time) time.Duration {
	if c.running && seat == c.mover {
		return max(c.banked[seat]-now.Sub(c.since), 0)
	}
	return c.banked[seat]
}

func (c *clock) stop(now time.Time) {
	if c != nil {
		c.banked[c.mover], c.running = c.left(c.mover, now), false
	}
}

func (c *clock) resume(mover game.Seat, now time.Time) {
	if c != nil {
		c.stop(now)
		c.running, c.mover, c.since = true, mover, now
	}
}

// press returns what each seat had left before the increment.
func (c *clock) press(mover, next game.Seat, now time.Time) (left [2]time.Duration) {
	if c != nil {
		c.resume(next, now)
		left = c.banked
		c.banked[mover] += c.increment
	}
	return left
}

// set stops the clocks at the given times.
func (c *clock) set(left [2]time.Duration) {
	if c != nil {
		c.banked, c.running = left, false
	}
}
