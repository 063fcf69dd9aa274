package external

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"chuhe/internal/play/protocol"
)

// millisecondOption makes a UCCI engine count milliseconds instead of seconds.
const millisecondOption = "usemillisec"

// ucci words the commands of UCCI.
type ucci struct{}

func newUCCISession(e *Engine) protocolSession { return &uciSession{Engine: e, wording: ucci{}} }

func (ucci) greeting() string { return "ucci" }
func (ucci) newGame() string  { return "setoption newgame" }

func (ucci) setOption(name, value string) string {
	return strings.TrimSpace("setoption " + name + " " + value)
}

func (ucci) checkLimits(l protocol.Limits, milliseconds bool) error {
	limits := 0
	for _, set := range []bool{l.Nodes > 0, l.Depth > 0, l.MoveTime > 0, l.Own.Running()} {
		if set {
			limits++
		}
	}
	if limits > 1 {
		return errors.New("UCCI takes only one of nodes, depth, movetime and clock")
	}
	if !milliseconds && (l.MoveTime%time.Second != 0 || l.Own.Left%time.Second != 0 || l.Own.Increment%time.Second != 0) {
		return errors.New("it does not offer usemillisec, so its times are whole seconds; if it counts milliseconds anyway, set milliseconds=true")
	}
	return nil
}

func (ucci) search(l protocol.Limits, _, milliseconds bool) string {
	unit := time.Second
	if milliseconds {
		unit = time.Millisecond
	}
	switch {
	case l.Own.Running():
		return "go " + ucciClock("", l.Own, unit) + " " + ucciClock("opp", opponentOrOwn(l), unit)
	case l.MoveTime > 0:
		// UCCI has no time a move, but a clock that must last one move is the same.
		return "go " + ucciClock("", protocol.Clock{Left: l.MoveTime, MovesToGo: 1}, unit)
	case l.Nodes > 0:
		return fmt.Sprintf("go nodes %d", l.Nodes)
	}
	return fmt.Sprintf("go depth %d", l.Depth)
}

func ucciClock(prefix string, c protocol.Clock, unit time.Duration) string {
	if c.MovesToGo > 0 {
		return fmt.Sprintf("%[1]stime %[2]d %[1]smovestogo %[3]d", prefix, atLeastOne(c.Left, unit), c.MovesToGo)
	}
	return fmt.Sprintf("%[1]stime %[2]d %[1]sincrement %[3]d", prefix, atLeastOne(c.Left, unit), int64(c.Increment/unit))
}
