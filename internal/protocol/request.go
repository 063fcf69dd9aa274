package protocol

import (
	"fmt"
	"strings"
	"time"
)

// The lines that every dialect shares.
const (
	IsReady = "isready"
	ReadyOK = "readyok"
	Quit    = "quit"
)

// NewGame returns the command that makes an engine forget its last game.
func (d Dialect) NewGame() string {
	if d == UCCI {
		return "setoption newgame"
	}
	return "ucinewgame"
}

// SetOption returns the command that sets an option. An empty value presses a button.
func (d Dialect) SetOption(name, value string) string {
	switch {
	case d == UCCI:
		return strings.TrimSpace("setoption " + name + " " + value)
	case value == "":
		return "setoption name " + name
	}
	return "setoption name " + name + " value " + value
}

// Position returns the command that sets up a position, the usual start for an
// empty FEN, and plays moves from it. The moves are in the engine's dialect.
func Position(fen string, moves []string) string {
	command := "position startpos"
	if fen != "" {
		command = "position fen " + fen
	}
	if len(moves) == 0 {
		return command
	}
	return command + " moves " + strings.Join(moves, " ")
}

// GoUCI returns UCI's command to search.
func GoUCI(l Limits, redToMove bool) string {
	command := []byte("go")
	if l.Own.Running() {
		red, black := l.Own, l.opponentOrOwn()
		if !redToMove {
			red, black = black, red
		}
		command = appendLimit(command, "wtime", atLeastOne(red.Left, time.Millisecond))
		command = appendLimit(command, "btime", atLeastOne(black.Left, time.Millisecond))
		command = fmt.Appendf(command, " winc %d binc %d", red.Increment.Milliseconds(), black.Increment.Milliseconds())
		command = appendLimit(command, "movestogo", int64(l.Own.MovesToGo))
	}
	if l.MoveTime > 0 {
		command = appendLimit(command, "movetime", atLeastOne(l.MoveTime, time.Millisecond))
	}
	command = appendLimit(command, "depth", int64(l.Depth))
	return string(appendLimit(command, "nodes", int64(l.Nodes)))
}

// GoUCCI returns UCCI's command to search, with times counted in unit. It can
// hold only one limit: the first that is set of clock, move time, nodes and depth.
func GoUCCI(l Limits, unit time.Duration) string {
	switch {
	case l.Own.Running():
		return "go " + ucciClock("", l.Own, unit) + " " + ucciClock("opp", l.opponentOrOwn(), unit)
	case l.MoveTime > 0:
		// UCCI has no time a move, but a clock that must last one move is the same.
		return "go " + ucciClock("", Clock{Left: l.MoveTime, MovesToGo: 1}, unit)
	case l.Nodes > 0:
		return fmt.Sprintf("go nodes %d", l.Nodes)
	}
	return fmt.Sprintf("go depth %d", l.Depth)
}

func ucciClock(prefix string, c Clock, unit time.Duration) string {
	if c.MovesToGo > 0 {
		return fmt.Sprintf("%[1]stime %[2]d %[1]smovestogo %[3]d", prefix, atLeastOne(c.Left, unit), c.MovesToGo)
	}
	return fmt.Sprintf("%[1]stime %[2]d %[1]sincrement %[3]d", prefix, atLeastOne(c.Left, unit), int64(c.Increment/unit))
}

// opponentOrOwn gives an opponent without a clock the mover's, as engines expect two.
func (l Limits) opponentOrOwn() Clock {
	if l.Opponent.Running() {
		return l.Opponent
	}
	return l.Own
}

// atLeastOne counts d in units. Engines take a time of 0 for no limit.
func atLeastOne(d, unit time.Duration) int64 { return max(int64(d/unit), 1) }

func appendLimit(command []byte, name string, value int64) []byte {
	if value == 0 {
		return command
	}
	return fmt.Appendf(command, " %s %d", name, value)
}
