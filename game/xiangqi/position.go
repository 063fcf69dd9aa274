package xiangqi

import (
	"math/rand/v2"

	"chuhe/game"
)

// A Position is a xiangqi position with its history. It implements [game.State].
type Position struct {
	board
	side game.Seat
	key  uint64
	// quiet counts the plies since a capture.
	quiet int
	// firstPly numbers the position before the history, from 0 at Red's first move.
	firstPly int
	history  []undo

	// checks is worked out when first needed, and holds until the position changes.
	checks      checkMap
	checksKnown bool

	chaseLoses     bool
	noCaptureLimit int
}

// An undo is a move with what it destroyed.
type undo struct {
	key      uint64
	quiet    int32
	move     game.Move
	captured cell
}

// pieceKeys[c&63][sq] are Zobrist keys, equal for like pieces and 0 for an empty cell.
var pieceKeys, blackKey = func() (keys [64]*[256]uint64, black uint64) {
	random := rand.New(rand.NewPCG(0x6368756865, 1))
	keys[empty] = new([256]uint64)
	for side := Red; side <= Black; side++ {
		for kind := range Kind(kinds) {
			bySquare := new([256]uint64)
			for sq := range bySquare {
				bySquare[sq] = random.Uint64()
			}
			for slot := firstSlot[kind]; slot < firstSlot[kind+1]; slot++ {
				keys[sideBit(side)|slot] = bySquare
			}
		}
	}
	return keys, random.Uint64()
}()

// Mover returns Red or Black.
func (p *Position) Mover() game.Seat { return p.side }

// Key hashes the pieces and the side to move.
func (p *Position) Key() uint64 { return p.key }

// InCheck reports whether the side to move is in check.
func (p *Position) InCheck() bool { return p.inCheck(p.side) }

// PieceAt returns the piece on a square, if there is one.
func (p *Position) PieceAt(sq Square) (Piece, bool) {
	c := p.cells[sq]
	if c == empty || c == wall {
		return Piece{}, false
	}
	return Piece{c.side(), c.kind()}, true
}

// Legal reports whether the side to move may play m, which can be any value.
func (p *Position) Legal(m game.Move) bool {
	return isPieceOf[p.side][p.cells[From(m)]] != 0 && p.allows(From(m), To(m))
}

// Play makes a legal move.
func (p *Position) Play(m game.Move) {
	from, to := From(m), To(m)
	moverKeys := pieceKeys[p.cells[from]&63]
	captured := p.move(from, to)
	p.history = append(p.history, undo{p.key, int32(p.quiet), m, captured})
	p.key ^= moverKeys[from] ^ moverKeys[to] ^ pieceKeys[captured&63][to] ^ blackKey
	p.side, p.checksKnown = p.side.Other(), false
	p.quiet++
	if captured != empty {
		p.quiet = 0
	}
}

// Undo takes back the last move.
func (p *Position) Undo() {
	last := p.history[len(p.history)-1]
	p.history = p.history[:len(p.history)-1]
	p.unmove(From(last.move), To(last.move), last.captured)
	p.key, p.quiet, p.side = last.key, int(last.quiet), p.side.Other()
	p.checksKnown = false
}

// Clone returns an independent copy.
func (p *Position) Clone() game.State {
	clone := new(Position)
	clone.CopyFrom(p)
	return clone
}

// CopyFrom makes p equal to src, another *Position.
func (p *Position) CopyFrom(src game.State) {
	history := p.history[:0]
	*p = *src.(*Position)
	p.history = append(history, p.history...)
}

// AppendSnapshot appends the square of each piece, the side to move and the no-capture count.
func (p *Position) AppendSnapshot(dst []byte) []byte {
	for _, sq := range p.squares[sideBit(Red):][:2*slots] {
		dst = append(dst, byte(sq))
	}
	return append(dst, byte(p.side), byte(min(p.quiet, 255)))
}

// Restore sets the position to a snapshot and forgets its history.
func (p *Position) Restore(snapshot []byte) {
	p.board, p.checksKnown = emptyBoard, false
	for i, sq := range snapshot[:2*slots] {
		if Square(sq) != noSquare {
			p.put(sideBit(Red)+cell(i), Square(sq))
		}
	}
	p.side, p.quiet = game.Seat(snapshot[2*slots]), int(snapshot[2*slots+1])
	p.firstPly, p.history = int(p.side), p.history[:0]
	p.key = p.freshKey()
}

func (p *Position) freshKey() uint64 {
	key := blackKey * uint64(p.side)
	for c := sideBit(Red); c < wall; c++ {
		if sq := p.squareOf(c); sq != noSquare {
			key ^= pieceKeys[c][sq]
		}
	}
	return key
}
