package matefinder

import "chuhe/game"

// mateLines holds the longest defence from each ply, once a mate is found.
type mateLines struct {
	from  [MaxPlies + 1][]game.Move
	store [MaxPlies + 1][MaxPlies]game.Move
}

// set makes m, and the line after it, the ply's line.
func (l *mateLines) set(ply int, m game.Move) {
	l.from[ply] = append(append(l.store[ply][:0], m), l.from[ply+1]...)
}

// keepLongest is set for a defence, unless an earlier one held out longer.
func (l *mateLines) keepLongest(ply int, m game.Move) {
	if len(l.from[ply+1]) >= len(l.from[ply]) {
		l.set(ply, m)
	}
}
