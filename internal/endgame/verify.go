package endgame

import (
	"context"
	"fmt"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/index"
	"chuhe/internal/endgame/tablefile"
)

// Verify checks that each value of a table agrees with the best of the values that its moves lead to. The moves
// come from the game's referee, which shares no code with the tables' generator. It checks one number in every
// so many, and returns how many positions that were.
func (t *Tables) Verify(ctx context.Context, m index.Material, every int) (checked int, err error) {
	x, p := t.byMaterial[m].index(), new(xiangqi.Position)
	moves := make([]game.Move, 0, game.MaxMoves)
	for number := every / 2; number < x.Size() && ctx.Err() == nil; number += every {
		if pieces := x.Position(number); !p.SetUp(pieces.Pieces, pieces.Mover) {
			continue
		}
		stored, _ := t.lookUp(p)
		if fault := t.disagreement(p, stored, p.AppendMoves(moves)); fault != "" {
			return checked, fmt.Errorf("table %s is wrong at %s: its value is %d, but %s", t.byMaterial[m].path, p.FEN(), stored, fault)
		}
		checked++
	}
	return checked, ctx.Err()
}

// disagreement says what the moves show that the stored value does not, or returns "".
func (t *Tables) disagreement(p *xiangqi.Position, stored tablefile.Value, moves []game.Move) string {
	const never = tablefile.NoCaptureLimit + 2
	quickestWin, slowestLoss, allLose, someSafe, someThreaten := never, 0, true, false, false
	for _, m := range moves {
		p.Play(m)
		after, ok := tablefile.Draw, p.Dead()
		if !ok {
			after, ok = t.lookUp(p)
		}
		plies, _ := p.NoCapturePlies()
		if p.Undo(); !ok {
			return "no table has the position after " + p.MoveText(m)
		}
		distance := 1 + plies*after.Distance()
		if after.Loses() {
			quickestWin = min(quickestWin, distance)
		}
		slowestLoss, allLose = max(slowestLoss, distance), allLose && after.Wins()
		someSafe, someThreaten = someSafe || !after.OpponentMayLose(), someThreaten || after.MoverMayLose()
	}
	switch {
	case quickestWin <= tablefile.NoCaptureLimit:
		if stored != tablefile.Win(quickestWin) {
			return fmt.Sprintf("it is won at a distance of %d", quickestWin)
		}
	case allLose && slowestLoss <= tablefile.NoCaptureLimit:
		if stored != tablefile.Loss(slowestLoss) {
			return fmt.Sprintf("it is lost at a distance of %d", slowestLoss)
		}
	case !stored.Undecided():
		return "it is neither won nor lost"
	case !someSafe && !stored.MoverMayLose():
		return "no move is safe"
	case someThreaten != stored.OpponentMayLose():
		return "its moves say otherwise of whether the opponent is in doubt"
	}
	return ""
}
