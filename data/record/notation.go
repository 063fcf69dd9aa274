package record

import (
	"fmt"
	"slices"
	"strings"

	"chuhe/data/record/internal/notation"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A Notation is a way to write moves.
type Notation uint8

// The notations, each with the same opening move.
const (
	ICCS    Notation = iota // H2-E2
	WXF                     // C2.5
	Chinese                 // 炮二平五
)

var notationNames = []string{ICCS: "ICCS", WXF: "WXF", Chinese: "Chinese"}

// String returns the notation's name in a Format tag.
func (n Notation) String() string {
	if int(n) >= len(notationNames) {
		return fmt.Sprintf("Notation(%d)", uint8(n))
	}
	return notationNames[n]
}

// UnmarshalText reads a notation's name, in any case.
func (n *Notation) UnmarshalText(text []byte) error {
	i := slices.IndexFunc(notationNames, func(name string) bool { return strings.EqualFold(name, string(text)) })
	if i < 0 {
		return fmt.Errorf("notation %.20q is unknown: use iccs, wxf or chinese", text)
	}
	*n = Notation(i)
	return nil
}

// ParseMove reads a legal move in any of the notations; the error says why any other is refused.
func ParseMove(p *xiangqi.Position, text string) (game.Move, error) {
	signs := []rune(text)
	m, length := notation.Scan(signs)
	// Only a whole game shows how a move in chess's style counts its ranks.
	reading := notation.Readings([]notation.Move{m})[0]
	if length == 0 || length < len(signs) || reading.Chess {
		return 0, notation.NotAMove(text)
	}
	return m.Resolve(p, reading)
}

// PlayPly is game.PlayPly, except that a move of xiangqi may be in any notation.
func PlayPly(s game.State, text string, dst []game.Move) ([]game.Move, error) {
	p, ok := s.(*xiangqi.Position)
	if !ok {
		return game.PlayPly(s, text, dst)
	}
	m, err := ParseMove(p, text)
	if err != nil {
		return dst, err
	}
	p.Play(m)
	return append(dst, m), nil
}

// MoveText returns the text of a move that is legal in p.
func (n Notation) MoveText(p *xiangqi.Position, m game.Move) string {
	return string(n.appendMove(nil, p, m))
}

func (n Notation) appendMove(dst []byte, p *xiangqi.Position, m game.Move) []byte {
	switch n {
	case WXF:
		return notation.AppendWXF(dst, p, m)
	case Chinese:
		return notation.AppendChinese(dst, p, m)
	}
	return notation.AppendICCS(dst, m)
}
