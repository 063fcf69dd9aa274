package opening

import (
	"slices"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// pieceValues are the textbook ones, in pawns. They only choose the openings of
// matches, and never reach a network.
var pieceValues = [...]int{
	xiangqi.Rook: 9, xiangqi.Cannon: 4, xiangqi.Horse: 4,
	xiangqi.Elephant: 2, xiangqi.Advisor: 2, xiangqi.Pawn: 1, xiangqi.King: 0,
}

const (
	// The search for a forced gain tries every move for fullPlies, then only captures for capturePlies.
	fullPlies    = 2
	capturePlies = 6
	mated        = -100
)

// A balanceJudge tells fair openings from lopsided ones without asking either
// player. It knows only xiangqi: in other games every opening passes.
type balanceJudge struct {
	moves [fullPlies + capturePlies + 1][]game.Move
}

// quietMoves drops captures and king moves, which decide games that early.
func quietMoves(state game.State, moves []game.Move) []game.Move {
	p, ok := state.(*xiangqi.Position)
	if !ok {
		return moves
	}
	return slices.DeleteFunc(moves, func(m game.Move) bool {
		piece, _ := p.PieceAt(xiangqi.From(m))
		return piece.Kind == xiangqi.King || gain(p, m) > 0
	})
}

// balanced reports whether neither side can force a gain of material.
func (j *balanceJudge) balanced(state game.State) bool {
	p, ok := state.(*xiangqi.Position)
	return !ok || !p.InCheck() && j.bestGain(p, 0, -1, 1) == 0
}

// bestGain is an alpha-beta search for the material that the mover can win from here.
func (j *balanceJudge) bestGain(p *xiangqi.Position, ply, alpha, beta int) int {
	j.moves[ply] = p.AppendMoves(j.moves[ply][:0])
	if len(j.moves[ply]) == 0 {
		return mated
	}
	if ply == fullPlies+capturePlies {
		return 0
	}
	capturesOnly := ply >= fullPlies && !p.InCheck()
	if capturesOnly {
		alpha = max(alpha, 0)
	}
	for _, m := range j.moves[ply] {
		won := gain(p, m)
		if alpha >= beta {
			break
		}
		if capturesOnly && (won == 0 || won <= alpha) {
			continue
		}
		p.Play(m)
		alpha = max(alpha, won-j.bestGain(p, ply+1, won-beta, won-alpha))
		p.Undo()
	}
	return alpha
}

func gain(p *xiangqi.Position, m game.Move) int {
	if victim, ok := p.PieceAt(xiangqi.To(m)); ok {
		return pieceValues[victim.Kind]
	}
	return 0
}
