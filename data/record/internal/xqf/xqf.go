// Package xqf reads and writes the binary files of XQStudio: a header, then a tree of moves.
package xqf

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"chuhe/data/record/internal/charset"
	"chuhe/data/record/internal/draft"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// The layout of the header.
const (
	headerSize    = 1024
	versionOffset = 2
	piecesOffset  = 16
	moverOffset   = 50
	resultOffset  = 51
)

// The versions at which the format changed.
const (
	lastPlainVersion    = 10
	firstRotatedVersion = 12
	lastKnownVersion    = 18
)

// A textField is a string of the header. It has a length byte, which its size includes.
type textField struct {
	tag          string
	offset, size int
}

var textFields = []textField{
	{"Title", 80, 64}, {"Event", 208, 64}, {"Date", 272, 16}, {"Site", 288, 16},
	{"Red", 304, 16}, {"Black", 320, 16}, {"Annotator", 464, 16}, {"Author", 480, 16},
}

// Matches reports whether a file begins as XQF does, and not as text that starts with those letters.
func Matches(head []byte) bool {
	return len(head) > versionOffset && bytes.HasPrefix(head, []byte("XQ")) && head[versionOffset] < ' '
}

// Parse reads the one game of a file that Matches.
func Parse(source *bufio.Reader) *draft.Draft {
	d := new(draft.Draft)
	header := make([]byte, headerSize)
	if _, err := io.ReadFull(source, header); err != nil {
		d.Fail(cutShort(err, "its header"))
		return d
	}
	if version := header[versionOffset]; version > lastKnownVersion {
		d.Fail(fmt.Errorf("XQF version %d is unknown: the newest is %d", version, lastKnownVersion))
		return d
	}
	c := cipherOf(header)
	readHeader(d, header, c)
	t := tree{source: source, cipher: c, plain: header[versionOffset] <= lastPlainVersion, offset: headerSize}
	t.read(d)
	return d
}

func readHeader(d *draft.Draft, header []byte, c cipher) {
	for _, field := range textFields {
		length := min(int(header[field.offset]), field.size-1)
		if value := decodeText(header[field.offset+1:][:length]); value != "" {
			d.AddTag(field.tag, value)
		}
	}
	switch header[resultOffset] {
	case 1:
		d.Result = game.FirstWins
	case 2:
		d.Result = game.SecondWins
	case 3, 4:
		d.Result = game.Draw
	}
	mover := xiangqi.Red
	if header[moverOffset] == 1 {
		mover = xiangqi.Black
	}
	d.SetPieces(mover, func(index int) (xiangqi.Square, bool) {
		if header[versionOffset] >= firstRotatedVersion {
			index = (index - int(c.piece) - 1) & (draft.PieceCount - 1)
		}
		return square(header[piecesOffset+index] - c.piece)
	})
}

func square(code byte) (sq xiangqi.Square, onBoard bool) {
	return xiangqi.NewSquare(int(code/xiangqi.Ranks), int(code%xiangqi.Ranks)), code < xiangqi.Files*xiangqi.Ranks
}

func decodeText(encoded []byte) string {
	encoded, _, _ = bytes.Cut(encoded, []byte{0})
	// The decoder never fails: it replaces what it cannot read.
	text, _ := charset.GBK.NewDecoder().Bytes(encoded)
	// Writers cut a long text at a count of bytes, which may halve its last character.
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimSuffix(string(text), "\uFFFD"), "\r\n", "\n"))
}

func cutShort(err error, where string) error { return draft.CutShort(err, "XQF", where) }
