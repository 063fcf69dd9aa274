package xiangqi

import "chuhe/game"

// These methods serve a depth-first search.

// Pass gives the turn away, as a null move does. The mover must not be in check. Until UndoPass,
// Judge may not be called, nor Repetitions asked to look back beyond the pass.
func (p *Position) Pass() {
	p.history = append(p.history, undo{key: p.key, quiet: int32(p.quiet)})
	p.key, p.side, p.checksKnown = p.key^blackKey, p.side.Other(), false
}

// UndoPass takes back a Pass.
func (p *Position) UndoPass() {
	p.history = p.history[:len(p.history)-1]
	p.key, p.side, p.checksKnown = p.key^blackKey, p.side.Other(), false
}

// KeyAfter returns what Key will be after a legal move.
func (p *Position) KeyAfter(m game.Move) uint64 {
	mover := pieceKeys[p.cells[From(m)]&63]
	return p.key ^ mover[From(m)] ^ mover[To(m)] ^ pieceKeys[p.cells[To(m)]&63][To(m)] ^ blackKey
}

// Kinds returns the kind of piece that a legal move moves, and the kind that it captures: King for none.
func (p *Position) Kinds(m game.Move) (mover, captured Kind) {
	return p.cells[From(m)].kind(), Kind(victimOf[p.cells[To(m)]])
}

// Officers counts a side's rooks, cannons and horses.
func (p *Position) Officers(side game.Seat) (n int) {
	for slot := range firstElephant {
		if p.squareOf(sideBit(side)|slot) != noSquare {
			n++
		}
	}
	return n
}

// NoCapturePlies returns the plies since a capture, and the number of them that draws.
func (p *Position) NoCapturePlies() (plies, limit int) { return p.quiet, p.noCaptureLimit }
