package protocol

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A timeControl is what CECP's commands have said about how long to think.
type timeControl struct {
	// session is how many moves base must last, or 0 for the whole game.
	session                  int
	base, increment, perMove time.Duration
	own, opponent            time.Duration
	depth                    int
	// nodesPerSecond, unless it is 0, turns the clock into a count of nodes.
	nodesPerSecond float64
}

// defaultTimeControl is XBoard's.
var defaultTimeControl = timeControl{session: 40, base: 5 * time.Minute, own: 5 * time.Minute}

func (c *timeControl) reset() { c.own, c.opponent, c.depth, c.nodesPerSecond = c.base, c.base, 0, 0 }

// set obeys a command about time, and takes any other for unknown.
func (c *timeControl) set(command, rest string) error {
	words := strings.Fields(rest)
	var err error
	number := func(i int) float64 {
		n, ok := firstNumber(words[min(i, len(words)):])
		if !ok {
			err = errors.New("it needs a number")
		}
		return max(0, min(n, 1e8))
	}
	seconds := func(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
	next := *c
	switch command {
	case "level":
		if len(words) == 3 {
			// The base is minutes, or minutes:seconds.
			minutes, extra, _ := strings.Cut(words[1], ":")
			more, _ := strconv.ParseUint(extra, 10, 16)
			words[1], next.base = minutes, seconds(float64(more))
		}
		next.session, next.increment, next.perMove = int(number(0)), seconds(number(2)), 0
		next.base += seconds(60 * number(1))
		next.own, next.opponent = next.base, next.base
	case "st":
		next.perMove = max(seconds(number(0)), time.Millisecond)
	case "sd":
		next.depth = max(int(number(0)), 1)
	case "nps":
		next.nodesPerSecond = number(0)
	case "time":
		next.own = seconds(number(0) / 100)
	case "otim":
		next.opponent = seconds(number(0) / 100)
	default:
		return errors.New("unknown command")
	}
	if err == nil {
		*c = next
	}
	return err
}

// limits returns those of the engine's next move, after it has made so many.
func (c *timeControl) limits(moves int) Limits {
	l := Limits{Depth: c.depth}
	if c.perMove > 0 {
		// A GUI counts a move that takes all of its time as late.
		l.MoveTime = c.perMove - min(c.perMove/10, 50*time.Millisecond)
	} else {
		l.Own, l.Opponent = Clock{Left: max(c.own, time.Millisecond), Increment: c.increment}, Clock{Left: c.opponent, Increment: c.increment}
		if c.session > 0 {
			l.Own.MovesToGo = c.session - moves%c.session
		}
	}
	if c.nodesPerSecond > 0 {
		return Limits{Depth: c.depth, Nodes: int(max(1, min(c.nodesPerSecond*max(c.perMove, l.Time(0)).Seconds(), 1e9)))}
	}
	return l
}
