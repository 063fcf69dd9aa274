package notation

import (
	"fmt"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/flaw"
)

// FromSquares returns the description of a move that names both its squares.
func FromSquares(from, to xiangqi.Square) Move {
	return Move{style: exact, from: spot{int8(from.File()), int8(from.Rank())}, to: spot{int8(to.File()), int8(to.Rank())}}
}

// OffBoard returns the description of a move that a file holds, and no board has.
func OffBoard() Move { return Move{style: offBoard} }

// String returns the move as it was written, or in ICCS if it came from a binary format.
func (m Move) String() string {
	switch m.style {
	case exact:
		return m.from.square().String() + m.to.square().String()
	case offBoard:
		return "--"
	}
	return m.text.String()
}

// Resolve returns the one legal move that fits.
func (m Move) Resolve(p *xiangqi.Position, r Reading) (game.Move, error) {
	if m.style == offBoard {
		return 0, flaw.New("offBoard", "the move is off the board")
	}
	if m.style != relative {
		return m.resolveSquares(p, r)
	}
	moves, count := m.fit(p)
	switch {
	case count == 1:
		return moves[0], nil
	case count > 1:
		return 0, m.ambiguous(p, moves[0], moves[1])
	}
	if moves, count = m.candidates(p); count == 0 {
		return 0, m.illegal(fmt.Errorf("%s is illegal: no %v stands where it could make that move", m.text, xiangqi.Piece{Side: p.Mover(), Kind: m.kind}))
	}
	_, err := p.ParseMove(p.MoveText(moves[0]))
	return 0, m.illegal(fmt.Errorf("%s: %w", m.text, err))
}

func (m Move) illegal(why error) error { return flaw.Label(why, "illegal", m.String()) }

func (m Move) ambiguous(p *xiangqi.Position, a, b game.Move) error {
	return flaw.New("ambiguous", "%s is ambiguous: it fits %s and %s", m.text, p.MoveText(a), p.MoveText(b))
}

// fit returns the legal moves that the description allows.
func (m Move) fit(p *xiangqi.Position) (moves [maxLike]game.Move, count int) {
	candidates, n := m.candidates(p)
	for _, candidate := range candidates[:n] {
		if p.Legal(candidate) {
			moves[count] = candidate
			count++
		}
	}
	return moves, count
}

// candidates returns the moves on the board that the description allows, legal or not.
func (m Move) candidates(p *xiangqi.Position) (moves [maxLike]game.Move, count int) {
	l := lineupOf(p, m.kind, m.file)
	for _, piece := range l.members[:l.count] {
		if m.place != anywhere && m.place != piece.ordinal && m.place != piece.position() {
			continue
		}
		if to, ok := m.target(piece.point); ok {
			moves[count] = xiangqi.NewMove(piece.square(p.Mover()), to.square(p.Mover()))
			count++
		}
	}
	return moves, count
}

func (m Move) target(from point) (to point, ok bool) {
	files := max(m.number-from.file, from.file-m.number)
	to, ranks := point{m.number, from.rank}, files
	switch {
	case m.direction == sideways:
		return to, !movesDiagonally(m.kind)
	case m.kind == xiangqi.Horse:
		ranks = 3 - files
	case !movesDiagonally(m.kind):
		to.file, ranks = from.file, m.number
	}
	to.rank += ranks * int8(m.direction)
	return to, ranks > 0 && to.rank >= 0 && to.rank < xiangqi.Ranks
}
