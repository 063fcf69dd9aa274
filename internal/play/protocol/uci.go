package protocol

import (
	"fmt"
	"strings"
	"time"
)

// uci words the answers of UCI.
type uci struct{}

func (uci) message(text string) string { return "info string " + text }
func (uci) idleStop() []string         { return nil }
func (uci) farewell() []string         { return nil }
func (uci) searchesDepthZero() bool    { return true }

func (uci) declare(o Option) []string {
	if o.Name == "" {
		return nil
	}
	initial, values := o.declaration()
	return []string{"option name " + o.Name + " type " + o.Type + initial + values}
}

func (u uci) info(p Progress) (lines []string) {
	perSecond := float64(p.Nodes) / max(p.Time, time.Microsecond).Seconds()
	if len(p.Variations) == 0 {
		return []string{fmt.Sprintf("info depth %d nodes %d nps %.0f", p.Depth, p.Nodes, perSecond)}
	}
	for i, v := range p.Variations {
		line := fmt.Sprintf("info depth %d seldepth %d multipv %d score %s", p.Depth, len(v.Moves), i+1, u.score(v.Score))
		if v.WDL != [3]int{} {
			line += fmt.Sprintf(" wdl %d %d %d", v.WDL[0], v.WDL[1], v.WDL[2])
		}
		line += fmt.Sprintf(" nodes %d nps %.0f tbhits %d time %d", p.Nodes, perSecond, p.TableHits, p.Time.Milliseconds())
		lines = append(lines, line+" pv "+strings.Join(v.Moves, " "))
	}
	return lines
}

func (uci) score(score int) string {
	if moves, mate := MovesToMate(score); mate {
		return fmt.Sprint("mate ", moves)
	}
	return fmt.Sprint("cp ", score)
}

func (uci) bestMove(moves []string, _ bool) string {
	if len(moves) == 0 {
		return "bestmove (none)"
	}
	return moveAndPonder(moves)
}

func moveAndPonder(moves []string) string {
	return "bestmove " + strings.Join(moves[:min(len(moves), 2)], " ponder ")
}
