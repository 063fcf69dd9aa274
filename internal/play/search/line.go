package search

import (
	"cmp"
	"math"

	"chuhe/internal/play/protocol"
	"chuhe/mcts"
)

// A Line is a first move and the play expected after it, judged from the mover's view.
type Line mcts.Line

func linesOf(found []mcts.Line) (lines []Line) {
	for _, line := range found {
		lines = append(lines, Line(line))
	}
	return lines
}

// exactWin is the score of a win that a table proves, which is above any of the network's and below any mate.
const exactWin = 20_000

// Score is in hundredths of a pawn, one for each Elo point that the line's value is worth, or from [protocol.ScoreOfMate].
func (l Line) Score() int {
	if l.Mate != 0 {
		return protocol.ScoreOfMate(movesToMate(l.Mate))
	}
	if l.Exact {
		return int(l.Value) * exactWin
	}
	const surest = 0.9999
	value := max(-surest, min(float64(l.Value), surest))
	return int(math.Round(400 * math.Log10((1+value)/(1-value))))
}

// MovesToMate is Mate in moves.
func (l Line) MovesToMate() int { return movesToMate(l.Mate) }

// movesToMate turns plies into moves. Both are negative for the side that is mated.
func movesToMate(plies int) int { return (plies + cmp.Compare(plies, 0)) / 2 }

// Chances returns the chances to win, draw and lose.
func (l Line) Chances() (win, draw, loss float32) {
	draw = max(0, min(l.Draw, 1-l.Value, 1+l.Value))
	return (1 - draw + l.Value) / 2, draw, (1 - draw - l.Value) / 2
}

// Thousandths returns the chances to win, draw and lose, which sum to 1000.
func (l Line) Thousandths() [3]int {
	winChance, _, lossChance := l.Chances()
	win := int(winChance*1000 + 0.5)
	loss := min(int(lossChance*1000+0.5), 1000-win)
	return [3]int{win, 1000 - win - loss, loss}
}

// WouldDraw reports whether a draw is as good as playing the line.
func (l Line) WouldDraw() bool {
	const worse, level, dead = -0.2, 0.05, 0.9
	return l.Value < worse || l.Value < level && l.Draw > dead
}
