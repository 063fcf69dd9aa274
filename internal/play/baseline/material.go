// Package baseline is a yardstick for networks and for levels of play: an
// expectiminimax search on material, with alpha-beta and Star1 pruning (Ballard,
// 1983). It plays in the arena only, and nothing of it reaches a network.
package baseline

import (
	"chuhe/game"
	"chuhe/game/banqi"
	"chuhe/game/jieqi"
	"chuhe/game/xiangqi"
)

// A position is a state whose material can be counted.
type position interface {
	game.State
	// Pieces counts a seat's pieces by kind, covered ones by their odds.
	Pieces(seat game.Seat) [7]float32
	// Capture returns the kinds of a move that captures, of which 7 is a covered piece.
	Capture(m game.Move) (attacker, victim int, ok bool)
}

// params are what the search is told of one game.
type params struct {
	// values are by kind, in pawns. That of a covered piece is used only to order captures.
	values [8]float32
	// revealCost is how many plies of depth a reveal takes besides its own, as it multiplies the work below.
	revealCost int
}

var gameParams = map[string]params{
	// General, advisor, elephant, chariot, horse, cannon, soldier.
	banqi.Name:       {[8]float32{7, 6, 3, 1.5, 1, 4, 1}, 2},
	banqi.SimpleName: {[8]float32{7, 6, 3, 1.6, 1.1, 0.9, 0.9}, 2},
	// Rook, cannon, horse, elephant, advisor, pawn, king, covered.
	jieqi.Name:   {[8]float32{9, 4.5, 4, 2, 2.5, 1.5, 0, 3.5}, 1},
	xiangqi.Name: {[8]float32{9, 4.5, 4, 2, 2, 1}, 0},
}

// Scores run from -1 to 1, from the mover's view. Material stays within ±maxMaterial, and
// beyond that lie the wins, the quickest highest.
const (
	maxMaterial = 0.9
	plyPenalty  = 1.0 / 1024
	// halfLead is the lead in pawns that scores half of maxMaterial.
	halfLead = 12
)

func (s *Searcher) material() float32 {
	mover := s.state.Mover()
	own, other := s.state.Pieces(mover), s.state.Pieces(mover.Other())
	var lead float32
	for kind := range own {
		lead += s.values[kind] * (own[kind] - other[kind])
	}
	return maxMaterial * lead / (halfLead + max(lead, -lead))
}

// pawnsOf turns a score back into a lead, which it caps at a whole set of pieces.
func pawnsOf(score float32) float32 {
	return halfLead * score / max(maxMaterial-max(score, -score), 0.15)
}
