package nnue

import (
	"chuhe/game/xiangqi"
)

const (
	squares     = xiangqi.Files * xiangqi.Ranks
	planes      = 13
	kingPlane   = planes - 1
	placements  = planes * squares
	kingSquares = 9
	features    = kingSquares * placements
	maxPieces   = 32
	// homeKing numbers e0 among the king's squares.
	homeKing = 1
)

// firstPlane is the plane of the viewer's pieces of a kind. The enemy's is the next.
var firstPlane = [...]int{
	xiangqi.Rook: 0, xiangqi.Advisor: 2, xiangqi.Cannon: 4, xiangqi.Pawn: 6, xiangqi.Horse: 8, xiangqi.Elephant: 10,
	xiangqi.King: kingPlane,
}

// A placement is plane × 90 + square, as one side sees the board.
type placement uint16

func place(plane, file, rank int) placement {
	return placement(plane*squares + rank*xiangqi.Files + file)
}

func (p placement) parts() (plane, file, rank int) {
	return int(p) / squares, int(p) % xiangqi.Files, int(p) % squares / xiangqi.Files
}

// opposite[p] is p as the other side sees it, and mirrored[p] is p with left and right swapped.
var opposite, mirrored = func() (opposite, mirrored [placements]placement) {
	for p := range placement(placements) {
		plane, file, rank := p.parts()
		opposite[p] = place(min(plane^1, kingPlane), file, xiangqi.Ranks-1-rank)
		mirrored[p] = place(plane, xiangqi.Files-1-file, rank)
	}
	return opposite, mirrored
}()

// A view is the pieces as one side sees them. Its own king is first and the enemy's second.
type view struct {
	pieces [maxPieces]placement
	count  uint8
}

// moversView returns the view of the side to move.
func moversView(p *xiangqi.Position) view {
	v := view{count: 2}
	for rank := range xiangqi.Ranks {
		for file := range xiangqi.Files {
			piece, ok := p.PieceAt(xiangqi.NewSquare(file, rank))
			if !ok {
				continue
			}
			at := place(min(firstPlane[piece.Kind]+int(piece.Side), kingPlane), file, rank)
			if p.Mover() == xiangqi.Black {
				at = opposite[at]
			}
			if piece.Kind == xiangqi.King {
				v.pieces[piece.Side^p.Mover()] = at
			} else {
				v.pieces[v.count] = at
				v.count++
			}
		}
	}
	return v
}

func (v view) mapped(through *[placements]placement) view {
	for i, p := range v.pieces[:v.count] {
		v.pieces[i] = through[p]
	}
	return v
}

// opponents returns the other side's view.
func (v view) opponents() view {
	v = v.mapped(&opposite)
	v.pieces[0], v.pieces[1] = v.pieces[1], v.pieces[0]
	return v
}

// king numbers the square of the viewer's king within its palace.
func (v *view) king() int {
	_, file, rank := v.pieces[0].parts()
	return 3*rank + file - 3
}

// reachable reports whether play from the usual start can put a piece there.
func (p placement) reachable() bool {
	plane, file, rank := p.parts()
	if plane%2 == 1 || plane == kingPlane && rank >= xiangqi.Ranks/2 {
		rank = xiangqi.Ranks - 1 - rank
	}
	inPalace := file >= 3 && file <= 5 && rank <= 2
	switch plane &^ 1 {
	case kingPlane:
		return inPalace
	case firstPlane[xiangqi.Advisor]:
		return inPalace && (file+rank)%2 == 1
	case firstPlane[xiangqi.Elephant]:
		return rank <= 4 && rank%2 == 0 && (file+rank)%4 == 2
	case firstPlane[xiangqi.Pawn]:
		return rank >= 5 || rank >= 3 && file%2 == 0
	}
	return true
}

// The trainer has a block of rows for each square of the king. It leaves out the
// placements that cannot arise, which all share a block's row 0.
var rowInBlock, blockRows = func() (rows [placements]uint16, count int) {
	for p := range placement(placements) {
		if p.reachable() {
			count++
			rows[p] = uint16(count)
		}
	}
	return rows, count + 1
}()

// appendRows appends the trainer's rows that sum to the weights of some pieces.
// Block 0 always counts, so that what is learned holds for every square of the
// king. A king away from home adds its own block, which learns the difference.
func appendRows(dst []uint16, king int, pieces ...placement) []uint16 {
	for _, p := range pieces {
		dst = append(dst, rowInBlock[p])
	}
	if block := (king + kingSquares - homeKing) % kingSquares; block != 0 {
		for _, p := range pieces {
			dst = append(dst, uint16(block*blockRows)+rowInBlock[p])
		}
	}
	return dst
}

func (v *view) appendRows(dst []uint16) []uint16 {
	return appendRows(dst, v.king(), v.pieces[:v.count]...)
}
