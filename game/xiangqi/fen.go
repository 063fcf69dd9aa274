package xiangqi

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"chuhe/game"
)

const (
	kindLetters = "rcnbapk"
	// maxCounter is far above any real no-capture count or move number.
	maxCounter = 1 << 24
)

// ParseFEN reads a position, to be played under the default rules. The letters
// H and E may stand for N and B, and every field after the board may be missing.
func ParseFEN(fen string) (*Position, error) {
	p := &Position{board: emptyBoard, chaseLoses: true, noCaptureLimit: defaultNoCaptureLimit}
	if err := p.readFields(strings.Fields(fen)); err != nil {
		return nil, fmt.Errorf("bad FEN %.120q: %w", fen, err)
	}
	p.key = p.freshKey()
	return p, nil
}

func (p *Position) readFields(fields []string) error {
	if len(fields) == 0 {
		return errors.New("it is empty")
	}
	if err := p.readBoard(strings.TrimSuffix(fields[0], "[]")); err != nil {
		return err
	}
	if len(fields) > 1 {
		switch strings.ToLower(fields[1]) {
		case "w", "r":
		case "b":
			p.side = Black
		default:
			return fmt.Errorf("the side to move is %.10q, not w or b", fields[1])
		}
	}
	if err := p.readCounters(fields[min(2, len(fields)):]); err != nil {
		return err
	}
	for side := Red; side <= Black; side++ {
		if p.king(side) == noSquare {
			return fmt.Errorf("there is no %v", Piece{side, King})
		}
	}
	if p.inCheck(p.side.Other()) {
		return fmt.Errorf("%s is in check but not to move", sideName(p.side.Other()))
	}
	return nil
}

func (p *Position) readBoard(text string) error {
	if n := strings.Count(text, "/") + 1; n != Ranks {
		return fmt.Errorf("a board has %d ranks parted by /, and this has %d", Ranks, n)
	}
	for i, row := range strings.Split(text, "/") {
		rank, file := Ranks-1-i, 0
		for _, letter := range row {
			if letter >= '1' && letter <= '9' {
				file += int(letter - '0')
				continue
			}
			if file < Files {
				if err := p.readPiece(letter, NewSquare(file, rank)); err != nil {
					return err
				}
			}
			file++
		}
		if file != Files {
			return fmt.Errorf("rank %d has %d files, not %d", rank, file, Files)
		}
	}
	return nil
}

func (p *Position) readPiece(letter rune, sq Square) error {
	piece := Piece{Side: Black}
	if letter >= 'A' && letter <= 'Z' {
		piece.Side = Red
		letter = unicode.ToLower(letter)
	}
	index := strings.IndexRune(kindLetters+"he", letter)
	if index < 0 {
		return fmt.Errorf("%q on %v is not a piece", letter, sq)
	}
	piece.Kind = [...]Kind{Rook, Cannon, Horse, Elephant, Advisor, Pawn, King, Horse, Elephant}[index]
	switch {
	case (piece.Kind == King || piece.Kind == Advisor) && !sq.inPalace(piece.Side):
		return fmt.Errorf("the %v on %v is outside its palace", piece, sq)
	case piece.Kind == Elephant && !sq.onOwnHalf(piece.Side):
		return fmt.Errorf("the %v on %v is across the river", piece, sq)
	}
	for slot := firstSlot[piece.Kind]; slot < firstSlot[piece.Kind+1]; slot++ {
		if c := sideBit(piece.Side) | slot; p.squareOf(c) == noSquare {
			p.put(c, sq)
			return nil
		}
	}
	return fmt.Errorf("the %v on %v is one too many", piece, sq)
}

// readCounters reads what follows the side to move: "- - 0 1", or any start of it, dashes optional.
func (p *Position) readCounters(fields []string) error {
	for len(fields) > 0 && fields[0] == "-" {
		fields = fields[1:]
	}
	counters := []int{0, 1}
	if len(fields) > len(counters) {
		return fmt.Errorf("%.20q follows the move number", fields[len(counters)])
	}
	for i, field := range fields {
		n, err := strconv.Atoi(field)
		if err != nil || n < 0 || n > maxCounter {
			return fmt.Errorf("the counter %.20q is not a number from 0 to %d", field, maxCounter)
		}
		counters[i] = n
	}
	p.quiet = counters[0]
	p.firstPly = 2*(max(counters[1], 1)-1) + int(p.side)
	return nil
}

// FEN returns the position with all six fields.
func (p *Position) FEN() string {
	text := make([]byte, 0, 100)
	for rank := Ranks - 1; rank >= 0; rank-- {
		for file := range Files {
			piece, ok := p.PieceAt(NewSquare(file, rank))
			switch last := len(text) - 1; {
			case ok:
				text = append(text, piece.letter())
			case file > 0 && text[last] <= '9':
				text[last]++
			default:
				text = append(text, '1')
			}
		}
		if rank > 0 {
			text = append(text, '/')
		}
	}
	return string(fmt.Appendf(text, " %c - - %d %d", "wb"[p.side], p.quiet, (p.firstPly+len(p.history))/2+1))
}

func (p Piece) letter() byte {
	if p.Side == game.First {
		return kindLetters[p.Kind] - 'a' + 'A'
	}
	return kindLetters[p.Kind]
}
