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

// The flags of a node. Nodes are stored depth first, so the main line comes before any variation.
const (
	endsLine   = 1
	hasComment = 4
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
	for first, last := true, false; !last && d.Err == nil; first = false {
		var err error
		if last, err = readNode(d, source, first); err != nil {
			d.FailAtNextPly(draft.CutShort(err, "CBR", "the main line"))
		}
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

// readNode adds a move and its comment. The first node has no move.
func readNode(d *draft.Draft, source io.Reader, first bool) (last bool, err error) {
	var node struct{ Flags, _, From, To byte }
	if err := binary.Read(source, binary.LittleEndian, &node); err != nil {
		return true, err
	}
	if !first {
		if max(node.From, node.To) >= xiangqi.Files*xiangqi.Ranks {
			return true, errors.New("the move is off the board")
		}
		d.AddMove(notation.FromSquares(square(node.From), square(node.To)))
	}
	if node.Flags&hasComment != 0 {
		var length uint32
		if err := binary.Read(source, binary.LittleEndian, &length); err != nil {
			return true, err
		}
		var text bytes.Buffer
		if _, err := io.CopyN(&text, source, int64(length)); err != nil {
			return true, err
		}
		d.AddComment(decodeText(text.Bytes()))
	}
	return node.Flags&endsLine != 0, nil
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
