package xiangqi

import (
	"slices"

	"chuhe/game"
)

// No position has 128 moves. The generator writes before it knows whether a
// move counts, and a whole ray at a time, so the list has room beyond that.
type moveList [128 + 16]game.Move

// rayMoves[from][d] lists the moves along a straight direction, nearest first.
// It is indexed by rank×9 + file to stay small.
var rayMoves = func() (table [Files * Ranks][4][9]game.Move) {
	for i := range table {
		from := NewSquare(i%Files, i/Files)
		for d, step := range straight {
			for n := range table[i][d] {
				table[i][d][n] = NewMove(from, from+step*Square(n+1))
			}
		}
	}
	return table
}()

// A stepList holds the targets of a piece that moves by short steps.
type stepList struct {
	to    [4]Square // padded with noSquare, a wall
	count int32
}

// steps[side][kind-Elephant][from] is where an elephant, advisor, pawn or king may go.
var steps = func() (table [2][4][256]stepList) {
	for side := Red; side <= Black; side++ {
		for kind := Elephant; kind <= King; kind++ {
			for from := range 256 {
				list := stepList{to: [4]Square{noSquare, noSquare, noSquare, noSquare}}
				for _, to := range stepTargets(Piece{side, kind}, Square(from)) {
					list.to[list.count] = to
					list.count++
				}
				table[side][kind-Elephant][from] = list
			}
		}
	}
	return table
}()

func stepTargets(piece Piece, from Square) (targets []Square) {
	for d := range 4 {
		var to Square
		var allowed bool
		switch piece.Kind {
		case Elephant:
			to = from + 2*diagonal[d]
			allowed = to.onOwnHalf(piece.Side)
		case Advisor:
			to = from + diagonal[d]
			allowed = to.inPalace(piece.Side)
		case King:
			to = from + straight[d]
			allowed = to.inPalace(piece.Side)
		default:
			to = from + straight[d]
			sideways := to.Rank() == from.Rank() && !from.onOwnHalf(piece.Side)
			allowed = to.onBoard() && (straight[d] == forward[piece.Side] || sideways)
		}
		if allowed && from.onBoard() {
			targets = append(targets, to)
		}
	}
	return targets
}

func stepsOf(side game.Seat, kind Kind) *[256]stepList { return &steps[side&1][(kind-Elephant)&3] }

// eye returns the square that an elephant crosses.
func eye(from, to Square) Square { return Square((uint(from) + uint(to)) >> 1) }

// AppendMoves appends the legal moves.
func (p *Position) AppendMoves(dst []game.Move) []game.Move {
	start := len(dst)
	dst = slices.Grow(dst, len(moveList{}))
	list := (*moveList)(dst[start : start+len(moveList{})])
	n := p.sliderMoves(list, p.side)
	n = p.stepperMoves(list, n, p.side)
	if s := p.shelterOf(p.side); s.lines != 0 || s.shields>>sideBit(p.side)&0xFFFF != 0 {
		n = p.dropIllegal(list[:n], s)
	}
	n = p.kingMoves(list, n, p.side)
	return dst[:start+n]
}

// HasMove reports whether there is a legal move. Usually the king has one, in check or not.
func (p *Position) HasMove() bool {
	from, free := p.king(p.side), false
	targets := &stepsOf(p.side, King)[from]
	p.toggle(from)
	for i := 0; i < int(targets.count) && !free; i++ {
		to := targets.to[i&3]
		free = p.cells[to]&sideBit(p.side) == 0 && !p.exposed(to, p.side)
	}
	p.toggle(from)
	if free {
		return true
	}
	var list moveList
	s := p.shelterOf(p.side)
	legal := func(m game.Move) bool { return p.keepsKingSafe(m, s) }
	return slices.ContainsFunc(list[:p.stepperMoves(&list, 0, p.side)], legal) || slices.ContainsFunc(list[:p.sliderMoves(&list, p.side)], legal)
}

// sliderMoves starts the list with the moves of rooks and cannons, without branching on the board.
func (b *board) sliderMoves(list *moveList, side game.Seat) int {
	own, isEnemy := sideBit(side), &isPieceOf[side.Other()&1]
	var n uint8
	for slot := range firstHorse {
		from := b.squareOf(own | slot)
		if from == noSquare {
			continue
		}
		along := &rayMoves[from.Rank()*Files+from.File()]
		slide := func(moves *[9]game.Move, quiet, target Square) {
			*(*[9]game.Move)(list[n&127:]) = *moves
			n += uint8(quiet)
			list[n&127] = NewMove(from, target)
			n += isEnemy[b.cells[target]]
		}
		e, w, up, down := b.eastRay(from), b.westRay(from), b.northRay(from), b.southRay(from)
		if slot < firstCannon {
			slide(&along[0], e.first-1, from+e.first)
			slide(&along[1], w.first-1, from-w.first)
			slide(&along[2], up.first-1, from+up.first<<4)
			slide(&along[3], down.first-1, from-down.first<<4)
		} else {
			slide(&along[0], e.first-1, from+e.second)
			slide(&along[1], w.first-1, from-w.second)
			slide(&along[2], up.first-1, from+up.second<<4)
			slide(&along[3], down.first-1, from-down.second<<4)
		}
	}
	return int(n)
}

// isEmpty[c] is 1 for an empty cell.
var isEmpty = [256]uint8{empty: 1}

// stepperMoves adds the moves of horses, elephants, advisors and pawns.
func (b *board) stepperMoves(list *moveList, count int, side game.Seat) int {
	own, open, cells := sideBit(side), &canEnter[side&1], &b.cells
	n := uint8(count)
	add := func(from, to Square, unblocked uint8) {
		list[n&127] = NewMove(from, to)
		n += open[cells[to]] & unblocked
	}
	for slot := firstHorse; slot < firstElephant; slot++ {
		if from := b.squareOf(own | slot); from != noSquare {
			for d := range straight {
				unblocked := isEmpty[cells[from+straight[d]]]
				add(from, from+horseJumps[d][0], unblocked)
				add(from, from+horseJumps[d][1], unblocked)
			}
		}
	}
	// Trying the walls that pad a list is cheaper than a loop whose length varies.
	for slot := firstElephant; slot < firstAdvisor; slot++ {
		from := b.squareOf(own | slot)
		to := &stepsOf(side, Elephant)[from].to
		add(from, to[0], isEmpty[cells[eye(from, to[0])]])
		add(from, to[1], isEmpty[cells[eye(from, to[1])]])
		add(from, to[2], isEmpty[cells[eye(from, to[2])]])
		add(from, to[3], isEmpty[cells[eye(from, to[3])]])
	}
	for slot := firstAdvisor; slot < kingSlot; slot++ {
		from := b.squareOf(own | slot)
		to := &stepsOf(side, slot.kind())[from].to
		add(from, to[0], 1)
		add(from, to[1], 1)
		if add(from, to[2], 1); slot < firstPawn {
			add(from, to[3], 1)
		}
	}
	return int(n)
}

// keepsKingSafe tests a move of a piece other than the king.
func (p *Position) keepsKingSafe(m game.Move, s shelter) bool {
	if from, to := From(m), To(m); s.matters(p.cells[from], from, to) {
		return !p.checksAfter(from, to, p.side)
	}
	return !s.check
}

// dropIllegal removes the moves that leave the king attacked, and returns how many remain.
func (p *Position) dropIllegal(moves []game.Move, s shelter) int {
	n := 0
	for _, m := range moves {
		from, to := From(m), To(m)
		illegal := s.check
		if s.matters(p.cells[from], from, to) {
			illegal = p.checksAfter(from, to, p.side)
		}
		if !illegal {
			moves[n] = m
			n++
		}
	}
	return n
}

func (b *board) kingMoves(list *moveList, n int, side game.Seat) int {
	from := b.king(side)
	targets := &stepsOf(side, King)[from]
	// Rays see through the king; a ray's own square never matters to it.
	b.toggle(from)
	for _, to := range targets.to[:targets.count] {
		if b.cells[to]&sideBit(side) == 0 && !b.exposed(to, side) {
			list[n&127] = NewMove(from, to)
			n++
		}
	}
	b.toggle(from)
	return n
}

// reaches reports whether the piece on from could move to to, its king's safety aside.
func (b *board) reaches(from, to Square) bool {
	mover, target := b.cells[from], b.cells[to]
	if target&sideBit(mover.side()) != 0 {
		return false
	}
	switch kind := mover.kind(); kind {
	case Rook, Cannon:
		r, distance := b.rayToward(from, to)
		if r == nil || target == empty {
			return r != nil && distance < r.first
		}
		return kind == Rook && distance == r.first || kind == Cannon && distance == r.second
	case Horse:
		for d := range straight {
			if jumps := &horseJumps[d]; to-from == jumps[0] || to-from == jumps[1] {
				return b.cells[from+straight[d]] == empty
			}
		}
		return false
	default:
		return slices.Contains(stepsOf(mover.side(), kind)[from].to[:], to) &&
			(kind != Elephant || b.cells[eye(from, to)] == empty)
	}
}

// rayToward returns the ray on which to lies and its distance, or nil.
func (b *board) rayToward(from, to Square) (*ray, Square) {
	switch {
	case from.Rank() == to.Rank() && to > from:
		return b.eastRay(from), to - from
	case from.Rank() == to.Rank():
		return b.westRay(from), from - to
	case from.File() == to.File() && to > from:
		return b.northRay(from), (to - from) >> 4
	case from.File() == to.File():
		return b.southRay(from), (from - to) >> 4
	}
	return nil, 0
}

// allows reports whether the piece on from may move to to, whoever's turn it is.
func (b *board) allows(from, to Square) bool {
	return b.reaches(from, to) && !b.checksAfter(from, to, b.cells[from].side())
}
