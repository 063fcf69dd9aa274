package notation

import (
	"fmt"
	"strings"
	"unicode"

	"chuhe/game/xiangqi"
)

// Narrow returns the ASCII form of a full-width sign or a typographic dash, and any other sign as it is.
func Narrow(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r >= '‐' && r <= '―', r == '−':
		return '-'
	}
	return r
}

// signs is the start of a text, padded with zeros. No move is longer.
type signs [5]rune

func (s signs) String() string { return strings.TrimRight(string(s[:]), "\x00") }

// Scan reads the move, in any notation, with which text begins. The length is 0 if there is none.
func Scan(text []rune) (m Move, length int) {
	var s signs
	for i, r := range text[:min(len(text), len(s))] {
		s[i] = Narrow(r)
	}
	if m, length = s.iccs(); length > 0 {
		return m, length
	}
	m, length, ok := s.mover()
	if !ok {
		return Move{}, 0
	}
	m.direction, ok = directionOf(s[length])
	if m.number = numberOf(s[length+1]); !ok || m.number == 0 {
		return Move{}, 0
	}
	copy(m.text[:], text[:length+2])
	if s[length] > unicode.MaxASCII {
		m.looksBlack = s[length+1] <= '9'
	} else {
		m.looksBlack = unicode.IsLower(s[0]) || !unicode.IsUpper(s[0]) && unicode.IsLower(s[1])
	}
	return m, length + 2
}

// NotAMove is the error for a text that Scan cannot read.
func NotAMove(text string) error {
	return fmt.Errorf("%.20q is not a move like h2e2, C2.5 or 炮二平五", text)
}

// LooksBlack reports whether the move has the signs that custom gives to Black:
// digits in Chinese, lower case in WXF.
func (m Move) LooksBlack() bool { return m.looksBlack }

func (s *signs) iccs() (m Move, length int) {
	second := 2
	if s[2] == '-' || s[2] == 'x' {
		second++
	}
	from, fromOK := squareOf(s[0], s[1])
	to, toOK := squareOf(s[second], s[second+1])
	if !fromOK || !toOK {
		return Move{}, 0
	}
	return FromSquares(from, to), second + 2
}

func squareOf(letter, digit rune) (xiangqi.Square, bool) {
	const lowerCase = 0x20
	file, rank := int(letter|lowerCase-'a'), int(digit-'0')
	return xiangqi.NewSquare(file, rank), file >= 0 && file < xiangqi.Files && rank >= 0 && rank < xiangqi.Ranks
}

// mover reads the two or three signs that say which piece moves.
func (s *signs) mover() (m Move, length int, ok bool) {
	// 炮二, C2, C+, Pa
	if m.kind, ok = kindOf(s[0]); ok {
		m.file, m.place = numberOf(s[1]), placeOf(s[1])
		if m.kind == xiangqi.Pawn && s[1] >= 'a' && s[1] < 'a'+maxLike {
			m.place = place(s[1] - 'a' + 1)
		}
		return m, 2, m.file != 0 || m.place != anywhere
	}
	m.place = placeOf(s[0])
	if n := numberOf(s[0]); n != 0 && n <= maxLike {
		m.place = place(n)
	}
	// A digit or a dot before a piece and its file belongs to a move number.
	mayNameFile := s[0] == '+' || s[0] == '-' || s[0] > unicode.MaxASCII
	if m.kind, ok = kindOf(s[1]); !ok {
		// 前九, +9
		m.kind, m.file = xiangqi.Pawn, numberOf(s[1])
		return m, 2, m.place != anywhere && m.file != 0 && mayNameFile
	}
	// 前炮, +C, 二兵, 2P, 前兵九
	ok = m.place < 0 || m.place > 0 && m.kind == xiangqi.Pawn
	if m.file = numberOf(s[2]); m.file != 0 {
		return m, 3, ok && mayNameFile
	}
	return m, 2, ok && (m.place != middle || m.kind == xiangqi.Pawn)
}

func kindOf(r rune) (xiangqi.Kind, bool) {
	switch r {
	case 'R', 'r', '车', '車', '俥':
		return xiangqi.Rook, true
	case 'C', 'c', '炮', '砲', '包':
		return xiangqi.Cannon, true
	case 'H', 'h', 'N', 'n', '马', '馬', '傌':
		return xiangqi.Horse, true
	case 'E', 'e', 'B', 'b', '相', '象':
		return xiangqi.Elephant, true
	case 'A', 'a', '仕', '士':
		return xiangqi.Advisor, true
	case 'P', 'p', '兵', '卒':
		return xiangqi.Pawn, true
	case 'K', 'k', '帅', '帥', '将', '將':
		return xiangqi.King, true
	}
	return 0, false
}

func placeOf(r rune) place {
	switch r {
	case '+', '前':
		return front
	case '.', '=', '中':
		return middle
	case '-', '后', '後':
		return rear
	}
	return anywhere
}

func directionOf(r rune) (direction, bool) {
	switch r {
	case '+', '进', '進':
		return forward, true
	case '.', '=', '平':
		return sideways, true
	case '-', '退':
		return backward, true
	}
	return 0, false
}

// numberOf returns 1 to 9, or 0 for any other sign.
func numberOf(r rune) int8 {
	if r >= '1' && r <= '9' {
		return int8(r - '0')
	}
	for i, numeral := range chineseNumerals[xiangqi.Red] {
		if r == numeral {
			return int8(i + 1)
		}
	}
	return 0
}
