package xiangqi

import (
	"fmt"
	"strings"
	"unicode"

	"chuhe/game"
	"chuhe/game/internal/fentext"
	"chuhe/internal/flaw"
)

const kindLetters = "rcnbapk"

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
		return flaw.New("emptyFEN", "it is empty")
	}
	if err := fentext.ReadBoard(strings.TrimSuffix(fields[0], "[]"), Files, Ranks, p.readPiece); err != nil {
		return err
	}
	if len(fields) > 1 {
		switch strings.ToLower(fields[1]) {
		case "w", "r":
		case "b":
			p.side = Black
		default:
			return flaw.New("badMover", "the side to move is %.10q, not w or b", fields[1])
		}
	}
	if err := p.readCounters(fields[min(2, len(fields)):]); err != nil {
		return err
	}
	for side := Red; side <= Black; side++ {
		if p.king(side) == noSquare {
			return flaw.New("noKing", "there is no %v", Piece{side, King})
		}
	}
	if p.inCheck(p.side.Other()) {
		return flaw.New("checkNotMover", "%s is in check but not to move", sideName(p.side.Other()))
	}
	return nil
}

func (p *Position) readPiece(letter rune, file, rank int) error {
	sq, piece := NewSquare(file, rank), Piece{Side: Black}
	if letter >= 'A' && letter <= 'Z' {
		piece.Side = Red
		letter = unicode.ToLower(letter)
	}
	index := strings.IndexRune(kindLetters+"he", letter)
	if index < 0 {
		return flaw.New("notAPiece", "%q on %v is not a piece", letter, sq)
	}
	piece.Kind = [...]Kind{Rook, Cannon, Horse, Elephant, Advisor, Pawn, King, Horse, Elephant}[index]
	switch {
	case (piece.Kind == King || piece.Kind == Advisor) && !sq.inPalace(piece.Side):
		return flaw.New("outsidePalace", "the %v on %v is outside its palace", piece, sq)
	case piece.Kind == Elephant && !sq.onOwnHalf(piece.Side):
		return flaw.New("acrossRiver", "the %v on %v is across the river", piece, sq)
	}
	for slot := firstSlot[piece.Kind]; slot < firstSlot[piece.Kind+1]; slot++ {
		if c := sideBit(piece.Side) | slot; p.squareOf(c) == noSquare {
			p.put(c, sq)
			return nil
		}
	}
	return flaw.New("oneTooMany", "the %v on %v is one too many", piece, sq)
}

// readCounters reads what follows the side to move: "- - 0 1", or any start of it, dashes optional.
func (p *Position) readCounters(fields []string) error {
	for len(fields) > 0 && fields[0] == "-" {
		fields = fields[1:]
	}
	quiet, moveNumber, err := fentext.ReadCounters(fields)
	p.quiet, p.firstPly = quiet, 2*(moveNumber-1)+int(p.side)
	return err
}

// FEN returns the position with all six fields.
func (p *Position) FEN() string {
	text := fentext.AppendBoard(make([]byte, 0, 100), Files, Ranks, func(file, rank int) byte {
		if piece, ok := p.PieceAt(NewSquare(file, rank)); ok {
			return piece.letter()
		}
		return 0
	})
	return string(fmt.Appendf(text, " %c - - %d %d", "wb"[p.side], p.quiet, (p.firstPly+len(p.history))/2+1))
}

func (p Piece) letter() byte {
	if p.Side == game.First {
		return kindLetters[p.Kind] - 'a' + 'A'
	}
	return kindLetters[p.Kind]
}
