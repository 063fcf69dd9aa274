package engine

import (
	"cmp"
	"math"
	"time"

	"chuhe/game"
	"chuhe/internal/protocol"
	"chuhe/internal/rating"
	"chuhe/mcts"
)

// progress describes as many of the lines as the job asks for.
func (j *job) progress(lines []mcts.Line, simulations int, elapsed time.Duration) protocol.Progress {
	p := protocol.Progress{Depth: depthOf(simulations), Nodes: simulations, Time: elapsed}
	for _, line := range lines[:min(len(lines), j.settings.multiPV)] {
		v := protocol.Variation{Moves: moveTexts(j.position.state, line.Moves), Score: score(line)}
		if j.settings.showWDL {
			v.WDL = thousandths(line)
		}
		p.Variations = append(p.Variations, v)
	}
	return p
}

// moveTexts ends a line at its first reveal, as what follows rests on one outcome.
func moveTexts(s game.State, moves []game.Move) (texts []string) {
	for _, m := range moves {
		texts = append(texts, s.MoveText(m))
		if s.Play(m); s.Mover() == game.Chance {
			break
		}
	}
	for range texts {
		s.Undo()
	}
	return texts
}

// score counts a hundredth of a pawn for each Elo point that the line's value is worth.
func score(line mcts.Line) int {
	if line.Mate != 0 {
		return protocol.ScoreOfMate(movesToMate(line.Mate))
	}
	const surest = 0.9999
	value := max(-surest, min(float64(line.Value), surest))
	return int(math.Round(rating.Elo((1 + value) / 2)))
}

// movesToMate turns plies into moves. Both are negative for the side that is mated.
func movesToMate(plies int) int { return (plies + cmp.Compare(plies, 0)) / 2 }

// thousandths returns the chances to win, draw and lose, which sum to 1000.
func thousandths(line mcts.Line) [3]int {
	share := func(chance float32) int { return int(max(0, min(chance, 1))*1000 + 0.5) }
	win := share((1 - line.Draw + line.Value) / 2)
	loss := min(share((1-line.Draw-line.Value)/2), 1000-win)
	return [3]int{win, 1000 - win - loss, loss}
}
