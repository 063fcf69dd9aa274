// Package charset turns a record's text into UTF-8. Records declare no
// encoding, so it is told from the bytes.
package charset

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
)

// SampleSize is the least buffer that NewReader's source must have.
const SampleSize = 32 << 10

// GBK is read and written as GB 18030, which extends it to all of Unicode.
var GBK = simplifiedchinese.GB18030

// NewReader returns the text of source in UTF-8. Bytes that are invalid in
// UTF-8 text pass through.
func NewReader(source *bufio.Reader) io.Reader {
	head, _ := source.Peek(512)
	if order, ok := utf16Order(head); ok {
		return unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(source)
	}
	return &reader{source: source}
}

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

// A reader puts off the choice until the first byte that is not ASCII, however late that comes.
type reader struct {
	source  *bufio.Reader
	decoded io.Reader
}

func (r *reader) Read(p []byte) (int, error) {
	if r.decoded != nil {
		return r.decoded.Read(p)
	}
	if _, err := r.source.Peek(1); err != nil {
		return 0, err
	}
	waiting, _ := r.source.Peek(min(len(p), r.source.Buffered()))
	ascii := 0
	for ascii < len(waiting) && waiting[ascii] < utf8.RuneSelf {
		ascii++
	}
	if ascii > 0 || len(p) == 0 {
		return r.source.Read(p[:ascii])
	}
	r.decoded = r.source
	if sample, _ := r.source.Peek(SampleSize); !isUTF8(sample) {
		r.decoded = legacyEncoding(sample).NewDecoder().Reader(r.source)
	}
	return r.decoded.Read(p)
}

// isUTF8 forgives a few bad bytes, as tools cut long fields in mid-character.
func isUTF8(sample []byte) bool {
	good, bad := 0, 0
	for len(sample) > 0 && utf8.FullRune(sample) {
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
	gbkDirections  = pairs(GBK, "进進退平")
	big5Directions = pairs(traditionalchinese.Big5, "進退平")
)

func pairs(e encoding.Encoding, text string) map[[2]byte]bool {
	encoded, _ := e.NewEncoder().Bytes([]byte(text))
	set := map[[2]byte]bool{}
	for ; len(encoded) > 1; encoded = encoded[2:] {
		set[[2]byte(encoded)] = true
	}
	return set
}

// legacyEncoding picks the encoding in which the moves appear. Where the moves
// are in letters, it picks the one that gives more everyday characters.
func legacyEncoding(sample []byte) encoding.Encoding {
	const moveWeight = 16
	gbk, big5 := 0, 0
	for i := 0; i+1 < len(sample); i++ {
		lead, trail := sample[i], sample[i+1]
		if lead < utf8.RuneSelf || trail < '@' {
			continue
		}
		i++
		// Both standards put punctuation first, and then the common characters.
		if trail >= 0xA1 && (lead >= 0xA1 && lead <= 0xA3 || lead >= 0xB0 && lead <= 0xD7) {
			gbk++
		}
		if lead >= 0xA1 && lead <= 0xC6 && lead != 0xA3 {
			big5++
		}
		if gbkDirections[[2]byte{lead, trail}] {
			gbk += moveWeight
		}
		if big5Directions[[2]byte{lead, trail}] {
			big5 += moveWeight
		}
	}
	switch {
	case big5 > gbk:
		return traditionalchinese.Big5
	case gbk > 0:
		return GBK
	}
	return charmap.Windows1252
}
