package notation

import (
	"strings"
	"unicode"

	"chuhe/game/xiangqi"
	"chuhe/internal/flaw"
)

// Narrow returns the ASCII form of a full-width character or a typographic dash, and any other as it is.
func Narrow(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r >= '‐' && r <= '―', r == '−':
		return '-'
	}
	return r
}

// signs is the start of a text, padded with zeros. It holds the longest move, and enough to see where that ends.
type signs [12]rune

func (s signs) String() string { return strings.TrimRight(string(s[:]), "\x00") }

// Scan reads the move, in any notation, with which text begins. The length is 0 if there is none.
func Scan(text []rune) (m Move, length int) {
	var s signs
	for i, r := range text[:min(len(text), len(s))] {
		s[i] = Narrow(r)
	}
	if m, length = s.iccs(); length == 0 {
		m, length = s.relative()
	}
	if length == 0 {
		m, length = s.tandemPawn()
	}
	if length == 0 {
		m, length = s.chess()
	}
	copy(m.text[:], text[:length])
	return m, length
}

// Distinct reports whether the text is unmistakably a move. Others, such as c4 and 12.3, also occur in prose.
func (m Move) Distinct() bool {
	return m.style != chess && (m.style != relative || m.place <= 0 || !isDigit(m.text[1]))
}

func isDigit(r rune) bool { r = Narrow(r); return r >= '0' && r <= '9' }

// tandemPawn reads WXF's digit form: 17+1 advances the first pawn on file 7.
func (s *signs) tandemPawn() (m Move, length int) {
	const size = len("17+1")
	if !isDigit(s[0]) || !isDigit(s[1]) || !s.endsAt(size) {
		return Move{}, 0
	}
	m = Move{kind: xiangqi.Pawn, place: place(numberOf(s[0])), file: numberOf(s[1]), number: numberOf(s[3])}
	var ok bool
	m.direction, ok = directionOf(s[2])
	step := m.direction == forward && m.number == 1 || m.direction == sideways && (m.number == m.file-1 || m.number == m.file+1)
	if !ok || !step || m.place == 0 || m.place > maxLike || m.file == 0 || m.number == 0 {
		return Move{}, 0
	}
	return m, size
}

func (s *signs) relative() (m Move, length int) {
	m, length, ok := s.mover()
	if !ok {
		return Move{}, 0
	}
	m.direction, ok = directionOf(s[length])
	if m.number = numberOf(s[length+1]); !ok || m.number == 0 {
		return Move{}, 0
	}
	if s[length] > unicode.MaxASCII {
		m.looksBlack = s[length+1] <= '9'
	} else {
		m.looksBlack = unicode.IsLower(s[0]) || !unicode.IsUpper(s[0]) && unicode.IsLower(s[1])
	}
	return m, length + 2
}

// NotAMove is the error for a text that Scan cannot read.
func NotAMove(text string) error {
	return flaw.New("notAMove", "%.20q is not a move like h2e2, C2.5 or 炮二平五", text)
}

// LooksBlack reports whether the move has the characters that by convention mark Black's moves:
// digits in Chinese, lower case in WXF.
func (m Move) LooksBlack() bool { return m.looksBlack }

// mover reads the two or three characters that say which piece moves.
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

// numberOf returns 1 to 9, or 0 for any other character.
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
