package protocol

import (
	"fmt"
	"strconv"
	"strings"
)

// ucci words the answers of UCCI.
type ucci struct{}

func (ucci) message(text string) string { return "info message " + text }
func (ucci) idleStop() []string         { return []string{"nobestmove"} }
func (ucci) farewell() []string         { return []string{"bye"} }
func (ucci) searchesDepthZero() bool    { return false }

func (ucci) declare(o Option) []string {
	if o.UCCIName == "" {
		return nil
	}
	initial, values := o.declaration()
	return []string{"option " + o.UCCIName + " type " + o.Type + values + initial}
}

func (u ucci) info(p Progress) []string {
	if len(p.Variations) == 0 {
		return []string{fmt.Sprint("info depth ", p.Depth)}
	}
	lines := []string{fmt.Sprintf("info time %d nodes %d", p.Time.Milliseconds(), p.Nodes)}
	for i, v := range p.Variations {
		line := fmt.Sprint("info depth ", p.Depth)
		if len(p.Variations) > 1 {
			line += fmt.Sprint(" multipv ", i+1)
		}
		lines = append(lines, line+" score "+u.score(v.Score)+" pv "+strings.Join(v.Moves, " "))
	}
	return lines
}

// score is in hundredths of a horse, unless it is a mate.
func (ucci) score(score int) string {
	if _, mate := MovesToMate(score); !mate {
		score /= pawnsPerHorse
	}
	return strconv.Itoa(score)
}

func (ucci) bestMove(moves []string, acceptDraw bool) string {
	switch {
	case len(moves) == 0:
		return "nobestmove"
	case acceptDraw:
		return moveAndPonder(moves) + " draw"
	}
	return moveAndPonder(moves)
}
