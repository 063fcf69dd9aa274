// Package ccbridge reads the files of CCBridge (象棋桥): a binary record (CBR), a library of those (CBL), and a record in XML (CBF).
package ccbridge

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// RecordMagic begins a CBR file.
const RecordMagic = "CCBridge Record\x00"

// The layout of a record's header.
const (
	resultOffset = 2076
	moverOffset  = 2112
	boardOffset  = 2120
	headerSize   = 2214
)

// fields are a record's facts, with their places in CBR and their names in CBF.
var fields = []struct {
	tag, element string
	offset, size int
}{
	{"Title", "Name", 180, 128}, {"Event", "Contest", 692, 64}, {"Round", "Round", 756, 64}, {"Date", "Date", 884, 64}, {"Site", "Site", 948, 64},
	{"Red", "Red", 1076, 64}, {"RedTeam", "RedTeam", 1140, 64}, {"Black", "Black", 1300, 64}, {"BlackTeam", "BlackTeam", 1364, 64},
	{"Annotator", "Commentator", 1652, 64}, {"Author", "Creator", 1780, 64},
}

var results = map[int]game.Result{1: game.FirstWins, 2: game.SecondWins, 3: game.Draw}

// The flags of a node.
const (
	endsLine       = 1
	hasAlternative = 2
	hasComment     = 4
)

// ParseRecord reads a CBR file.
func ParseRecord(source io.Reader) *draft.Draft {
	d := new(draft.Draft)
	header := make([]byte, headerSize)
	if _, err := io.ReadFull(source, header); err != nil {
		d.Fail(draft.CutShort(err, "CBR", "its header"))
		return d
	}
	if !bytes.HasPrefix(header, []byte(RecordMagic)) {
		d.Fail(errors.New("the library's index leads to something that is not a record"))
		return d
	}
	readHeader(d, header)
	n, err := readNode(source)
	lines := draft.DepthFirst{Draft: d}
	for d.AddComment(n.comment); err == nil && lines.Next(n.flags&endsLine == 0); {
		if n, err = readNode(source); err == nil {
			lines.Add(n.move, n.flags&hasAlternative != 0)
			d.AddComment(n.comment)
		}
	}
	if err != nil {
		lines.Fail(err, "CBR")
	}
	return d
}

func readHeader(d *draft.Draft, header []byte) {
	for _, field := range fields {
		if value := decodeText(header[field.offset:][:field.size]); value != "" {
			d.AddTag(field.tag, value)
		}
	}
	d.Result = results[int(header[resultOffset])]
	var board draft.Board
	for i, code := range header[boardOffset:][:xiangqi.Files*xiangqi.Ranks] {
		switch side, kind := code>>4, code&15; {
		case code == 0:
		case side < 1 || side > 2 || kind < 1 || kind > 7:
			d.Fail(fmt.Errorf("its board has the byte %#x, which is no piece", code))
		default:
			board[i/xiangqi.Files][i%xiangqi.Files] = rune([]string{"RNBAKCP", "rnbakcp"}[side-1][kind-1])
		}
	}
	mover := xiangqi.Red
	if header[moverOffset] == 2 {
		mover = xiangqi.Black
	}
	d.SetBoard(mover, &board)
}

// A node is a move and its comment. The first has only the comment.
type node struct {
	flags   byte
	move    notation.Move
	comment string
}

func readNode(source io.Reader) (n node, err error) {
	var word [4]byte
	if _, err := io.ReadFull(source, word[:]); err != nil {
		return n, err
	}
	n = node{flags: word[0], move: notation.OffBoard()}
	if from, to := word[2], word[3]; max(from, to) < xiangqi.Files*xiangqi.Ranks {
		n.move = notation.FromSquares(square(from), square(to))
	}
	if n.flags&hasComment == 0 {
		return n, nil
	}
	if _, err := io.ReadFull(source, word[:]); err != nil {
		return n, err
	}
	var text bytes.Buffer
	_, err = io.CopyN(&text, source, int64(binary.LittleEndian.Uint32(word[:])))
	n.comment = decodeText(text.Bytes())
	return n, err
}

func square(code byte) xiangqi.Square {
	return xiangqi.NewSquare(int(code%xiangqi.Files), xiangqi.Ranks-1-int(code/xiangqi.Files))
}

// decodeText stops at a zero, after which a field holds whatever was in the writer's memory.
func decodeText(encoded []byte) string {
	// The decoder never fails: it replaces what it cannot read.
	decoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(encoded)
	text, _, _ := strings.Cut(string(decoded), "\x00")
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}
