// Package charset turns a record's text into UTF-8. Records declare no
// encoding, so it is detected from the bytes.
package charset

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// SampleSize is the least buffer that NewReader's source must have.
const SampleSize = 32 << 10

// GBK is read and written as GB 18030, which extends it to all of Unicode.
var GBK = simplifiedchinese.GB18030

// NewReader returns the text of source in UTF-8.
func NewReader(source *bufio.Reader) io.Reader {
	head, _ := source.Peek(512)
	if order, ok := utf16Order(head); ok {
		return unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(source)
	}
	return &reader{source: source}
}

// A reader decodes a game at a time, because people join files of different encodings.
type reader struct {
	source *bufio.Reader
	// current is nil while all has been ASCII.
	current         encoding.Encoding
	buffer, decoded []byte
}

func (r *reader) Read(p []byte) (int, error) {
	for len(r.decoded) == 0 {
		sample, err := r.source.Peek(SampleSize)
		if len(sample) == 0 {
			return 0, err
		}
		game := sample[:firstGameLength(sample)]
		r.choose(game, sample)
		// A byte decodes to at most three bytes of UTF-8.
		r.buffer = slices.Grow(r.buffer[:0], 3*len(game))[:3*len(game)]
		// A character that the sample's end cuts in two is left for the next round.
		whole := len(game) < SampleSize
		written, used, _ := cmp.Or(r.current, unicode.UTF8).NewDecoder().Transform(r.buffer, game, whole)
		r.decoded = r.buffer[:written]
		_, _ = r.source.Discard(used)
	}
	n := copy(p, r.decoded)
	r.decoded = r.decoded[n:]
	return n, nil
}

// firstGameLength measures up to a line that opens a block of tags. No encoding here has a line end within a character.
func firstGameLength(sample []byte) int {
	length, afterTag := 0, true
	for line := range bytes.Lines(sample) {
		isTag := bytes.HasPrefix(bytes.TrimPrefix(line, []byte("\uFEFF")), []byte("["))
		if isTag && !afterTag {
			break
		}
		length, afterTag = length+len(line), isTag
	}
	return length
}

// choose keeps to one encoding unless a game has enough text to show another.
func (r *reader) choose(game, sample []byte) {
	// A short name in GBK can be valid UTF-8 by chance.
	const enough = 12
	beyondASCII := 0
	for _, b := range game {
		beyondASCII += int(b / utf8.RuneSelf)
	}
	if beyondASCII > 0 && r.current == nil {
		r.current, _ = detect(sample)
	}
	if beyondASCII >= enough {
		if e, sure := detect(game); sure || r.current == unicode.UTF8 {
			r.current = e
		}
	}
}
