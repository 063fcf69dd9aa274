package charset

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
)

// utf16Order goes by the byte order mark, or else by the zero halves of ASCII characters.
func utf16Order(head []byte) (unicode.Endianness, bool) {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	if bytes.HasPrefix(head, []byte{0xFE, 0xFF}) || zeros[0] > 2*zeros[1]+len(head)/32 {
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, bytes.HasPrefix(head, []byte{0xFF, 0xFE}) || zeros[1] > 2*zeros[0]+len(head)/32
}

// detect chooses among the encodings that extend ASCII.
func detect(sample []byte) (e encoding.Encoding, sure bool) {
	if isUTF8(sample) {
		return unicode.UTF8, true
	}
	return legacyEncoding(sample)
}

// isUTF8 allows a few bad bytes, as tools cut long fields in mid-character.
func isUTF8(sample []byte) bool {
	const enough = 100
	good, bad := 0, 0
	for good+bad < enough && utf8.FullRune(sample) {
		r, size := utf8.DecodeRune(sample)
		if size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
		sample = sample[size:]
	}
	return bad*4 < good
}

// The words for forward, back and sideways, one of which is in every move.
var (
	gbkDirections  = codes(GBK, "进進退平")
	big5Directions = codes(traditionalchinese.Big5, "進退平")
)

func codes(e encoding.Encoding, text string) (list []uint16) {
	encoded, _ := e.NewEncoder().Bytes([]byte(text))
	for pair := range slices.Chunk(encoded, 2) {
		list = append(list, binary.BigEndian.Uint16(pair))
	}
	return list
}

// legacyEncoding picks the encoding in which the moves appear. Where the moves
// are in letters, it guesses the one that gives more everyday characters.
func legacyEncoding(sample []byte) (e encoding.Encoding, sure bool) {
	const convincingMoves = 3
	gbk, big5, movesForGBK := 0, 0, 0
	for i := 0; i+1 < len(sample); i++ {
		lead, trail := sample[i], sample[i+1]
		if lead < utf8.RuneSelf || trail < '@' {
			continue
		}
		switch code := binary.BigEndian.Uint16(sample[i:]); {
		case slices.Contains(gbkDirections, code):
			movesForGBK++
		case slices.Contains(big5Directions, code):
			movesForGBK--
		}
		switch movesForGBK {
		case convincingMoves:
			return GBK, true
		case -convincingMoves:
			return traditionalchinese.Big5, true
		}
		i++
		// Both standards put punctuation first, and then the common characters.
		if trail >= 0xA1 && (lead >= 0xA1 && lead <= 0xA3 || lead >= 0xB0 && lead <= 0xD7) {
			gbk++
		}
		if lead >= 0xA1 && lead <= 0xC6 && lead != 0xA3 {
			big5++
		}
	}
	switch {
	case cmp.Or(-movesForGBK, big5-gbk) > 0:
		return traditionalchinese.Big5, false
	case gbk > 0 || movesForGBK > 0:
		return GBK, false
	}
	return charmap.Windows1252, false
}
