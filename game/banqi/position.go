package banqi

import (
	"math/rand/v2"

	"chuhe/game"
)

// A Position is a position with its history. It implements [game.ChanceState]
// and [game.ColouredState], and never holds the deal.
type Position struct {
	board
	turn
	variant *variant
	history []undo
}

// A turn is all of a position but its board.
type turn struct {
	// key hashes the board and the colour to move.
	key uint64
	// pool counts each colour's covered pieces, and alive adds those face up.
	pool, alive [2]material
	// quiet counts the plies since a flip or a capture, and ply all of them from 0.
	quiet, ply int32
	// The seat and its colour are the flipper's until the outcome is played.
	seat game.Seat
	side colour
	// undecided holds until banqi's first flip; side is red meanwhile.
	undecided bool
	flipping  bool
	flipped   square
}

// An undo is a move with what it replaced.
type undo struct {
	before   turn
	move     game.Move
	captured piece
}

var pieceKeys, blackKey, undecidedKey = func() (keys [16][squares]uint64, black, undecided uint64) {
	random := rand.NewPCG(0x62616e7169, 1)
	for p := range empty {
		for sq := range squares {
			keys[p][sq] = random.Uint64()
		}
	}
	return keys, random.Uint64(), random.Uint64()
}()

// Mover returns the seat to move, or game.Chance after a flip.
func (p *Position) Mover() game.Seat {
	if p.flipping {
		return game.Chance
	}
	return p.seat
}

// RedSeat returns the seat that has the red pieces. In a parsed position that is the first.
func (p *Position) RedSeat() game.Seat { return p.seat ^ game.Seat(p.side) }

// Key hashes the board, the colour to move, the pool and how near the draw is.
func (p *Position) Key() uint64 {
	// A count needs only three bits of its byte.
	rest := uint64(p.pool[red]|p.pool[black]<<4) | uint64(p.drawClock())<<56
	rest *= 0x9E3779B97F4A7C15
	rest = (rest ^ rest>>32) * 0xD6E8FEB86659FD93
	if p.undecided {
		rest ^= undecidedKey
	}
	return p.key ^ rest ^ rest>>32
}

// drawClocks is the number of buckets for the plies left until the no-capture draw.
const drawClocks = 15

func (p *Position) drawClock() int {
	return min(max(p.variant.rules.NoCaptureLimit-int(p.quiet)-1, 0)/4, drawClocks-1)
}

// Play makes a legal move, or shows a flipped piece.
func (p *Position) Play(m game.Move) {
	from, to := ends(m)
	captured := p.cells[to]
	p.history = append(p.history, undo{p.turn, m, captured})
	switch {
	case p.flipping:
		p.show(piece(m & 15))
	case from == to:
		p.flipping, p.flipped = true, to
		return
	default:
		mover := p.cells[from]
		p.set(from, empty)
		p.set(to, mover)
		p.key ^= pieceKeys[mover&15][from] ^ pieceKeys[mover&15][to] ^ pieceKeys[captured&15][to]
		if p.quiet++; captured != empty {
			p.alive[captured.colour()] -= oneOf(captured.kind())
			p.quiet = 0
		}
	}
	p.seat, p.side, p.key = p.seat.Other(), p.side^1, p.key^blackKey
	p.ply++
}

func (p *Position) show(shown piece) {
	p.set(p.flipped, shown)
	p.key ^= pieceKeys[covered][p.flipped&31] ^ pieceKeys[shown][p.flipped&31]
	p.pool[shown.colour()] -= oneOf(shown.kind())
	p.flipping, p.quiet = false, 0
	if p.undecided {
		p.undecided, p.side = false, shown.colour()
		p.key ^= blackKey * uint64(p.side)
	}
}

// Undo takes back the last move or outcome.
func (p *Position) Undo() {
	last := &p.history[len(p.history)-1]
	p.history, p.turn = p.history[:len(p.history)-1], last.before
	if from, to := ends(last.move); p.flipping {
		p.set(p.flipped, covered)
	} else if from != to {
		p.set(from, p.cells[to])
		p.set(to, last.captured)
	}
}

// Clone returns an independent copy.
func (p *Position) Clone() game.State {
	clone := *p
	clone.history = append([]undo(nil), p.history...)
	return &clone
}

// CopyFrom makes p equal to src, another *Position.
func (p *Position) CopyFrom(src game.State) {
	other := src.(*Position)
	p.board, p.turn, p.variant = other.board, other.turn, other.variant
	p.history = append(p.history[:0], other.history...)
}

// AppendSnapshot appends the board and the pool, two values to a byte, then who moves and the count of quiet plies.
func (p *Position) AppendSnapshot(dst []byte) []byte {
	for sq := 0; sq < squares; sq += 2 {
		dst = append(dst, byte(p.cells[sq]|p.cells[sq+1]<<4))
	}
	for k := range kind(kinds) {
		dst = append(dst, byte(p.pool[red].count(k)|p.pool[black].count(k)<<4))
	}
	mover := byte(p.side) | byte(p.seat)<<1
	if p.undecided {
		mover |= 4
	}
	quiet := min(p.quiet, game.MaxNoCaptureLimit)
	return append(dst, mover, byte(quiet), byte(quiet>>8))
}

// Restore sets the position to a snapshot and forgets its history.
func (p *Position) Restore(snapshot []byte) {
	cells, pool, rest := snapshot[:squares/2], snapshot[squares/2:][:kinds], snapshot[squares/2+kinds:]
	p.board, p.history = emptyBoard, p.history[:0]
	p.turn = turn{
		side: colour(rest[0] & 1), seat: game.Seat(rest[0] >> 1 & 1), undecided: rest[0]&4 != 0,
		quiet: int32(rest[1]) | int32(rest[2])<<8,
	}
	for i, pair := range cells {
		p.set(square(2*i), piece(pair&15))
		p.set(square(2*i+1), piece(pair>>4))
	}
	for k, pair := range pool {
		p.pool[red] += material(pair&15) * oneOf(kind(k))
		p.pool[black] += material(pair>>4) * oneOf(kind(k))
	}
	p.recount()
}

// recount works out the key and the living pieces from the board and the pool.
func (p *Position) recount() {
	p.key, p.alive = blackKey*uint64(p.side), p.pool
	for sq, held := range p.cells {
		p.key ^= pieceKeys[held&15][sq]
		if held.kind() < kinds {
			p.alive[held.colour()] += oneOf(held.kind())
		}
	}
}

// Pieces counts a seat's pieces of each kind, in the order GAERHCS, covered ones included.
func (p *Position) Pieces(seat game.Seat) (counts [kinds]float32) {
	alive := p.alive[(seat^p.RedSeat())&1]
	for k := range kind(kinds) {
		counts[k] = float32(alive.count(k))
	}
	return counts
}

// Capture returns the kinds, numbered as in Pieces, of a player's move that captures.
func (p *Position) Capture(m game.Move) (attacker, victim int, ok bool) {
	from, to := ends(m)
	return int(p.cells[from].kind()), int(p.cells[to].kind()), p.cells[to].kind() < kinds
}
