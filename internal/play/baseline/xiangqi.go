package baseline

import (
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// countedXiangqi is a xiangqi position whose material can be counted.
type countedXiangqi struct{ *xiangqi.Position }

func counted(s game.State) position {
	if p, ok := s.(*xiangqi.Position); ok {
		return countedXiangqi{p}
	}
	return s.(position)
}

func (p countedXiangqi) Pieces(seat game.Seat) (counts [7]float32) {
	for piece := range p.Position.Pieces() {
		if piece.Side == seat {
			counts[piece.Kind]++
		}
	}
	return counts
}

func (p countedXiangqi) Capture(m game.Move) (attacker, victim int, ok bool) {
	mover, captured := p.Kinds(m)
	return int(mover), int(captured), captured != xiangqi.King
}
