package xqf

import (
	"encoding/binary"
	"slices"
	"strings"

	"chuhe/data/record/internal/charset"
	"chuhe/data/record/internal/draft"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

const (
	// kindOffset says whether the file is a whole game (0) or begins at another position.
	kindOffset   = 64
	fromPosition = 2
	absentPiece  = 0xFF
)

// A Writer makes a file of the newest version, with all its keys zero. The moves must be added in the file's order.
type Writer struct {
	file []byte
	cipher
}

// NewWriter begins a file.
func NewWriter(start *xiangqi.Position, tags []draft.Tag, result game.Result, comment string, hasMoves bool) *Writer {
	w := &Writer{file: make([]byte, headerSize)}
	copy(w.file, []byte{'X', 'Q', lastKnownVersion})
	w.cipher = cipherOf(w.file)
	w.file[moverOffset] = byte(start.Mover())
	w.file[resultOffset] = map[game.Result]byte{game.FirstWins: 1, game.SecondWins: 2, game.Draw: 3}[result]
	fen := start.FEN()
	if fen != xiangqi.StartFEN {
		w.file[kindOffset] = fromPosition
	}
	w.placePieces(fen)
	extra := w.fillFields(tags)
	if !strings.HasSuffix(fen, " 0 1") {
		extra = append(extra, draft.Tag{Name: "FEN", Value: fen})
	}
	w.node(0, 0, withTags(comment, extra), hasMoves, false)
	return w
}

func (w *Writer) placePieces(fen string) {
	squares := slices.Repeat([]byte{absentPiece}, draft.PieceCount)
	free := []rune(draft.PieceOrder)
	file, rank := 0, xiangqi.Ranks-1
	for _, letter := range strings.Fields(fen)[0] {
		switch i := slices.Index(free, letter); {
		case letter == '/':
			file, rank = 0, rank-1
		case i < 0:
			file += int(letter - '0')
		default:
			// The list is rotated by one more than its key.
			squares[(i-1)&(draft.PieceCount-1)], free[i] = squareCode(xiangqi.NewSquare(file, rank)), 0
			file++
		}
	}
	copy(w.file[piecesOffset:], squares)
}

// fillFields returns the tags that the header cannot hold whole.
func (w *Writer) fillFields(tags []draft.Tag) (extra []draft.Tag) {
	for _, tag := range tags {
		i := slices.IndexFunc(textFields, func(f textField) bool { return f.tag == tag.Name })
		if i < 0 {
			extra = append(extra, tag)
			continue
		}
		field := textFields[i]
		fitting := []rune(tag.Value)
		fitting = fitting[:min(len(fitting), field.size-1)]
		for len(encodeText(string(fitting))) >= field.size {
			fitting = fitting[:len(fitting)-1]
		}
		if string(fitting) != tag.Value {
			extra = append(extra, tag)
		}
		w.file[field.offset] = byte(copy(w.file[field.offset+1:], encodeText(string(fitting))))
	}
	return extra
}

// Move adds a move, and says whether one follows it and whether an alternative to it is to come.
func (w *Writer) Move(m game.Move, signs []string, comment string, hasChild, hasSibling bool) {
	w.node(squareCode(xiangqi.From(m)), squareCode(xiangqi.To(m)), withSigns(comment, signs), hasChild, hasSibling)
}

func (w *Writer) node(from, to byte, comment string, hasChild, hasSibling bool) {
	flag := func(set bool, bit byte) byte {
		if set {
			return bit
		}
		return 0
	}
	w.file = append(w.file, from+fromBias, to+toBias, flag(hasChild, childFlag)|flag(hasSibling, siblingFlag)|flag(comment != "", commentFlag), 0)
	if comment != "" {
		text := encodeText(comment)
		w.file = append(binary.LittleEndian.AppendUint32(w.file, uint32(len(text))+w.commentLength), text...)
	}
}

// Bytes returns the file.
func (w *Writer) Bytes() []byte { return w.file }

func squareCode(sq xiangqi.Square) byte { return byte(xiangqi.Ranks*sq.File() + sq.Rank()) }

func encodeText(text string) []byte {
	// GB 18030 has every character, so the encoder never fails.
	encoded, _ := charset.GBK.NewEncoder().Bytes([]byte(strings.NewReplacer("\n", "\r\n", "\r", "", "\x00", "").Replace(text)))
	return encoded
}
