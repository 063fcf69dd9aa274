package xiangqi

import (
	"fmt"

	"chuhe/game"
)

// MoveText returns the move in ICCS, such as "h2e2".
func (p *Position) MoveText(m game.Move) string { return From(m).String() + To(m).String() }

// ParseMove reads a legal move in ICCS, in either case and with or without a dash.
func (p *Position) ParseMove(text string) (game.Move, error) {
	if len(text) != 4 && (len(text) != 5 || text[2] != '-') {
		return 0, notICCS(text)
	}
	from, fromOK := parseSquare(text[:2])
	to, toOK := parseSquare(text[len(text)-2:])
	if !fromOK || !toOK {
		return 0, notICCS(text)
	}
	if m := NewMove(from, to); p.Legal(m) {
		return m, nil
	}
	return 0, fmt.Errorf("%s is illegal: %s", text, p.whyIllegal(from, to))
}

func notICCS(text string) error { return fmt.Errorf("%.20q is not a move like h2e2", text) }

func parseSquare(text string) (Square, bool) {
	const lowerCase = 0x20
	file, rank := text[0]|lowerCase-'a', text[1]-'0'
	return NewSquare(int(file), int(rank)), file < Files && rank < Ranks
}

func (p *Position) whyIllegal(from, to Square) string {
	piece, ok := p.PieceAt(from)
	switch {
	case !ok:
		return fmt.Sprintf("there is no piece on %v", from)
	case piece.Side != p.side:
		return fmt.Sprintf("%v holds a %v, and %s is to move", from, piece, sideName(p.side))
	case !p.reaches(from, to):
		return fmt.Sprintf("the %v on %v cannot reach %v", piece, from, to)
	}
	return fmt.Sprintf("it leaves the %v in check", Piece{p.side, King})
}
