package jieqi

import (
	"math/rand/v2"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A Position is a position with its history. It implements [game.PrivateState], and never holds the deal.
type Position struct {
	board
	turn
	knowledge
	rules   *game.Rules
	history []undo
}

// A turn is what every move changes, besides the board.
type turn struct {
	// key hashes the board and the side to move.
	key uint64
	// quiet counts the plies since a capture, reversible those since a capture or a reveal, and ply all from 0.
	quiet, reversible, ply int32
	// last is the latest move of a player. While its reveals are pending, side is already the other one.
	last    game.Move
	side    game.Seat
	pending reveals
}

// An undo is a move with what it replaced.
type undo struct {
	before   turn
	move     game.Move
	captured cell
}

// cellKeys[c][indexOf[sq]] are Zobrist keys, and 0 for an empty cell.
var cellKeys, blackKey = func() (keys [64][squares]uint64, black uint64) {
	random := rand.NewPCG(0x6a69657169, 1)
	for c := sideBit(red); c < wall; c++ {
		for i := range squares {
			keys[c][i] = random.Uint64()
		}
	}
	return keys, random.Uint64()
}()

func keyOf(c cell, sq square) uint64 { return cellKeys[c&63][indexOf[sq]] }

// Mover returns Red or Black, or game.Chance while a reveal is pending.
func (p *Position) Mover() game.Seat {
	if p.pending != 0 {
		return game.Chance
	}
	return p.side
}

// InCheck reports whether the side to move is in check.
func (p *Position) InCheck() bool { return p.inCheck(p.side) }

// Key hashes the board, the side to move, the pools as the features show them, and how near the draw is.
func (p *Position) Key() uint64 {
	pools := p.knownPools()
	rest := (uint64(pools[red]|pools[black]<<4) | uint64(p.drawClock())<<48) * 0x9E3779B97F4A7C15
	rest = (rest ^ rest>>29) * 0xD6E8FEB86659FD93
	return p.key ^ rest ^ rest>>32
}

// drawClocks is the number of buckets for the plies left until the no-capture draw.
const drawClocks = 8

func (p *Position) drawClock() int {
	return min(max(p.rules.NoCaptureLimit-int(p.quiet)-1, 0)/8, drawClocks-1)
}

// Play makes a legal move, or shows a covered piece.
func (p *Position) Play(m game.Move) {
	if p.pending != 0 {
		p.history = append(p.history, undo{before: p.turn, move: m})
		p.reveal(m)
		return
	}
	from, to := xiangqi.From(m), xiangqi.To(m)
	mover := p.cells[from]
	captured := p.move(from, to)
	p.history = append(p.history, undo{p.turn, m, captured})
	p.key ^= keyOf(mover, from) ^ keyOf(mover, to) ^ keyOf(captured, to) ^ blackKey
	p.side, p.last = p.side.Other(), m
	p.quiet, p.reversible, p.ply = p.quiet+1, p.reversible+1, p.ply+1
	if captured != empty {
		p.quiet, p.reversible = 0, 0
	}
	if mover.covered() {
		p.pending, p.reversible = moverPending, 0
	}
	if captured.covered() {
		p.pending |= victimPending
	}
}

// Undo takes back the last move or outcome.
func (p *Position) Undo() {
	u := p.history[len(p.history)-1]
	p.history, p.turn = p.history[:len(p.history)-1], u.before
	if p.pending != 0 {
		p.conceal(u.move)
	} else {
		p.unmove(xiangqi.From(u.move), xiangqi.To(u.move), u.captured)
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
	p.board, p.turn, p.knowledge, p.rules = other.board, other.turn, other.knowledge, other.rules
	p.history = append(p.history[:0], other.history...)
}

// A snapshot has four bits for each square. Past the face-up pieces comes one code for any
// covered piece, since its square tells the rest.
const (
	coveredCode = 7
	emptyCode   = 15
)

// AppendSnapshot appends the board, the pools as the mover knows them, the side to move and the no-capture count.
func (p *Position) AppendSnapshot(dst []byte) []byte {
	code := func(i int) byte {
		switch c := p.cells[squareAt[i]]; {
		case c == empty:
			return emptyCode
		case c.covered():
			return coveredCode
		default:
			return byte(c.side())<<3 | byte(c.role())
		}
	}
	for i := 0; i < squares; i += 2 {
		dst = append(dst, code(i)|code(i+1)<<4)
	}
	pools := p.knownPools()
	for k := range kind(hiddenKinds) {
		dst = append(dst, byte(pools[red].count(k)|pools[black].count(k)<<4))
	}
	quiet := min(p.quiet, game.MaxNoCaptureLimit)
	return append(dst, byte(quiet), byte(quiet>>8)<<1|byte(p.side))
}

// Restore sets the position to a snapshot and forgets its history.
func (p *Position) Restore(snapshot []byte) {
	pools, rest := snapshot[squares/2:][:hiddenKinds], snapshot[squares/2+hiddenKinds:]
	p.board, p.knowledge, p.history = emptyBoard, knowledge{viewer: referee}, p.history[:0]
	p.turn = turn{side: game.Seat(rest[1] & 1), quiet: int32(rest[0]) | int32(rest[1]>>1)<<8}
	p.key = blackKey * uint64(p.side)
	for i, sq := range squareAt {
		switch code := snapshot[i/2] >> (i & 1 * 4) & 15; code {
		case emptyCode:
		case coveredCode:
			p.place(startCells[sq], sq)
		default:
			p.place(faceUp(game.Seat(code>>3), kind(code&7)), sq)
		}
	}
	for k, pair := range pools {
		p.pools[red] += pool(pair&15) * oneOf(kind(k))
		p.pools[black] += pool(pair>>4) * oneOf(kind(k))
	}
}

func (p *Position) place(c cell, sq square) {
	p.put(c, sq)
	p.key ^= keyOf(c, sq)
}

// tally counts a side's face-up pieces by kind, and then its covered ones.
func (b *board) tally(side game.Seat) (counts [kinds + 1]int) {
	var buffer [16]square
	for _, sq := range b.pieces[side&1].list(&buffer) {
		counts[b.cells[sq].shownKind()]++
	}
	return counts
}

// shownKind is the kind of a face-up piece, and unknown for a covered one.
func (c cell) shownKind() kind { return kind(min(c&15, cell(unknown))) }

// Pieces counts a seat's pieces of each xiangqi.Kind. A covered piece is shared among the kinds by their odds.
func (p *Position) Pieces(seat game.Seat) (counts [kinds]float32) {
	tally, unseen := p.tally(seat), p.pools[seat&1]
	share := float32(tally[unknown]) / float32(max(unseen.total(), 1))
	for k := range kind(kinds) {
		counts[k] = float32(tally[k]) + share*float32(unseen.count(k))
	}
	return counts
}

// Capture returns the kinds of a player's move that captures. A covered piece's is 7, one past the king.
func (p *Position) Capture(m game.Move) (attacker, victim int, ok bool) {
	target := p.cells[xiangqi.To(m)]
	return int(p.cells[xiangqi.From(m)].shownKind()), int(target.shownKind()), target != empty
}
