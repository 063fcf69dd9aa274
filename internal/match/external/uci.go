package external

import (
	"fmt"
	"time"

	"chuhe/internal/play/protocol"
)

// uci words the commands of UCI, under either numbering of ranks.
type uci struct{}

func newUCISession(e *Engine) protocolSession { return &uciSession{Engine: e, wording: uci{}} }

func (uci) greeting() string                        { return "uci" }
func (uci) newGame() string                         { return "ucinewgame" }
func (uci) checkLimits(protocol.Limits, bool) error { return nil }

func (uci) setOption(name, value string) string {
	if value == "" {
		return "setoption name " + name
	}
	return "setoption name " + name + " value " + value
}

func (uci) search(l protocol.Limits, redToMove, _ bool) string {
	command := []byte("go")
	if l.Own.Running() {
		red, black := l.Own, opponentOrOwn(l)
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

// opponentOrOwn gives an opponent without a clock the mover's, as engines expect two.
func opponentOrOwn(l protocol.Limits) protocol.Clock {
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
