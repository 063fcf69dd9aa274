package protocol

import (
	"fmt"
	"strings"
	"time"
)

// The types of an Offer.
const (
	Check  = "check"
	Spin   = "spin"
	Combo  = "combo"
	String = "string"
	Button = "button"
)

// An Offer is an option as the engine declares it.
type Offer struct {
	Type, Default string
	// Min and Max bound a Spin, and Choices are the values of a Combo.
	Min, Max int
	Choices  []string
}

// Offer returns the line that declares an option.
func (d Dialect) Offer(name string, o Offer) string {
	var initial, values string
	if o.Type != Button {
		initial = " default " + o.Default
	}
	if o.Type == Spin {
		values = fmt.Sprintf(" min %d max %d", o.Min, o.Max)
	}
	for _, choice := range o.Choices {
		values += " var " + choice
	}
	if d == UCCI {
		return "option " + name + " type " + o.Type + values + initial
	}
	return "option name " + name + " type " + o.Type + initial + values
}

// Message returns the line that shows text to the user.
func (d Dialect) Message(text string) string {
	text = fmt.Sprintf("%.500s", strings.Join(strings.Fields(text), " "))
	if d == UCCI {
		return "info message " + text
	}
	return "info string " + text
}

// A Progress is how far a search has come, and what it makes of the best moves.
type Progress struct {
	Depth, Nodes int
	Time         time.Duration
	// Variations are in order, best first.
	Variations []Variation
}

// A Variation is a first move and the play expected after it, judged from the mover's view.
type Variation struct {
	Moves []string
	// Score is in hundredths of a pawn, or from ScoreOfMate.
	Score int
	// WDL is the chances to win, draw and lose in thousandths, or all 0 to leave them out.
	WDL [3]int
}

// pawnsPerHorse turns hundredths of a pawn into UCCI's hundredths of a horse.
const pawnsPerHorse = 4

// Info returns the lines that report a search.
func (d Dialect) Info(p Progress) (lines []string) {
	if d == UCCI {
		lines = append(lines, fmt.Sprintf("info time %d nodes %d", p.Time.Milliseconds(), p.Nodes))
	}
	for i, v := range p.Variations {
		line := fmt.Appendf(nil, "info depth %d", p.Depth)
		if d != UCCI {
			line = fmt.Appendf(line, " seldepth %d", len(v.Moves))
		}
		if d != UCCI || len(p.Variations) > 1 {
			line = fmt.Appendf(line, " multipv %d", i+1)
		}
		line = append(line, " score "+d.score(v.Score)...)
		if d != UCCI {
			if v.WDL != [3]int{} {
				line = fmt.Appendf(line, " wdl %d %d %d", v.WDL[0], v.WDL[1], v.WDL[2])
			}
			perSecond := float64(p.Nodes) / max(p.Time, time.Microsecond).Seconds()
			line = fmt.Appendf(line, " nodes %d nps %.0f time %d", p.Nodes, perSecond, p.Time.Milliseconds())
		}
		lines = append(lines, string(line)+" pv "+strings.Join(v.Moves, " "))
	}
	return lines
}

// Mated returns the line that reports a position with no legal move.
func (d Dialect) Mated() string { return "info depth 0 score " + d.score(ScoreOfMate(0)) }

func (d Dialect) score(score int) string {
	moves, mate := MovesToMate(score)
	switch {
	case d == UCCI && mate:
		return fmt.Sprint(score)
	case d == UCCI:
		return fmt.Sprint(score / pawnsPerHorse)
	case mate:
		return fmt.Sprint("mate ", moves)
	}
	return fmt.Sprint("cp ", score)
}

// BestMove returns the line that ends a search, given the play expected, which is
// empty if there is no move. Only UCCI can accept a draw.
func (d Dialect) BestMove(moves []string, acceptDraw bool) string {
	switch {
	case len(moves) == 0 && d == UCCI:
		return "nobestmove"
	case len(moves) == 0:
		return "bestmove (none)"
	}
	line := "bestmove " + moves[0]
	if len(moves) > 1 {
		line += " ponder " + moves[1]
	}
	if acceptDraw && d == UCCI {
		line += " draw"
	}
	return line
}
