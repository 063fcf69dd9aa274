package arena

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"chuhe/internal/play/protocol"
)

// parseClock reads "MOVES/TIME+INCREMENT", of which only the time is needed, as cutechess and fastchess write it.
func parseClock(text string) (c protocol.Clock, err error) {
	if text == "inf" {
		return c, nil
	}
	if moves, rest, repeats := strings.Cut(text, "/"); repeats {
		if c.MovesToGo, err = parseCount(moves, 1, math.MaxInt16); err != nil {
			return c, err
		}
		text = rest
	}
	base, added, hasIncrement := strings.Cut(text, "+")
	if c.Left, err = parseSeconds(base, 0); err == nil && hasIncrement {
		c.Increment, err = parseSeconds(added, 0)
	}
	if c.Left == 0 && c.MovesToGo == 0 {
		// With nothing on the clock, the first move has its increment.
		c.Left = c.Increment
	}
	if err == nil && c.Left < time.Millisecond {
		err = errors.New("it has less than 1ms")
	}
	return c, err
}

var bareSeconds, minutesAndSeconds = regexp.MustCompile(`^[\d.]+$`), regexp.MustCompile(`^(\d+):([\d.]+)$`)

// parseSeconds is parseTime that also takes "0.1" and "1:30".
func parseSeconds(text string, least time.Duration) (time.Duration, error) {
	withUnits := minutesAndSeconds.ReplaceAllString(bareSeconds.ReplaceAllString(text, "${0}s"), "${1}m${2}s")
	if _, err := time.ParseDuration(withUnits); err != nil {
		return 0, fmt.Errorf("%q is not a time, like 10, 1:30 or 100ms", text)
	}
	return parseTime(withUnits, least)
}

// countMove starts a repeating clock's next period after the last move of this one, and reports whether it did.
func (s *seated) countMove() (repeated bool) {
	if s.spec.ClockMoves == 0 {
		return false
	}
	s.clock.MovesToGo = (s.clock.MovesToGo+s.spec.ClockMoves-2)%s.spec.ClockMoves + 1
	return s.clock.MovesToGo == s.spec.ClockMoves
}
