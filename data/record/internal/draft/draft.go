// Package draft holds a game as a parser finds it, before the rules are
// applied, and what all the formats have in common.
package draft

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/flaw"
)

// The limits on one game.
const (
	// MaxBytes includes its variations, and whatever stands between it and the game before.
	MaxBytes = 32 << 20
	// MaxPlies is for any one line, counted from the game's start, and MaxMoves for all lines together.
	MaxPlies = 1 << 14
	MaxMoves = 1_000_000
	MaxTags  = 256
)

// usualPlies is room for most games.
const usualPlies = 128

// A Draft is one game. Its embedded line is the main one.
type Draft struct {
	Line
	Tags []Tag
	// FEN is the start, or "" for the usual one. Its side to move may be wrong.
	FEN    string
	Result game.Result
	// Variant names a game with covered pieces.
	Variant string
	Doubts  []error

	// variation is the current line, if that is not the main one, and entries counts the moves of all lines.
	variation *Line
	entries   int

	// Err is the first flaw found; no move is added after it. ErrPly is 0 unless it lies among the moves.
	Err    error
	ErrPly int
}

// A Tag has its PGN name.
type Tag struct{ Name, Value string }

// Fail notes a flaw of the record as a whole.
func (d *Draft) Fail(err error) {
	if d.Err == nil {
		d.Err = err
	}
}

// FailAtNextPly notes a flaw where the next move should be.
func (d *Draft) FailAtNextPly(err error) {
	if d.Err == nil {
		d.Err, d.ErrPly = err, d.Len()+1
	}
}

// AddTag adds a tag after the others.
func (d *Draft) AddTag(name, value string) {
	if len(d.Tags) == MaxTags {
		d.Fail(flaw.New("tooManyTags", "it is past the limit of %d tags", MaxTags))
		return
	}
	d.Tags = append(d.Tags, Tag{name, value})
}

// SetTag replaces the first tag of a name, or adds one.
func (d *Draft) SetTag(name, value string) {
	if i := slices.IndexFunc(d.Tags, func(t Tag) bool { return t.Name == name }); i >= 0 {
		d.Tags[i].Value = value
	} else {
		d.AddTag(name, value)
	}
}

// Doubt notes something that the reader should know, and that does not cost the game.
func (d *Draft) Doubt(err error) { d.Doubts = append(d.Doubts, err) }

// ParseResult reads a result in PGN's notation or in Chinese.
func ParseResult(text string) (result game.Result, ok bool) {
	switch text {
	case "1-0", "1:0", "红胜", "紅勝", "红先胜", "紅先勝", "红方胜", "紅方勝", "黑负", "黑負", "黑方负", "黑方負", "黑先负", "黑先負", "黑方认负", "黑方認負", "黑认负", "黑認負":
		return game.FirstWins, true
	case "0-1", "0:1", "黑胜", "黑勝", "红先负", "紅先負", "黑方胜", "黑方勝", "红负", "紅負", "红方负", "紅方負", "黑先胜", "黑先勝", "红方认负", "紅方認負", "红认负", "紅認負":
		return game.SecondWins, true
	case "1/2-1/2", "1/2", "½-½", "0.5-0.5", "和", "和局", "和棋", "红先和", "紅先和", "黑先和":
		return game.Draw, true
	}
	return game.Ongoing, text == "*" || text == "未知"
}

// PieceOrder is how XQF and DhtmlXQ list the pieces.
const PieceOrder = "RNBAKABNRCCPPPPPrnbakabnrccppppp"

// PieceCount is the length of a list of pieces.
const PieceCount = len(PieceOrder)

// SetPieces sets the start from a list of pieces. For each index, squareOf
// says where the piece stands, if it is on the board.
func (d *Draft) SetPieces(mover game.Seat, squareOf func(index int) (xiangqi.Square, bool)) {
	var board Board
	for i, letter := range PieceOrder {
		sq, present := squareOf(i)
		if !present {
			continue
		}
		cell := &board[xiangqi.Ranks-1-sq.Rank()][sq.File()]
		if *cell != 0 {
			d.Fail(flaw.New("sharedSquare", "two pieces start on %v", sq))
		}
		*cell = letter
	}
	d.SetBoard(mover, &board)
}

// A Board has FEN's letter, or 0, for each square. Its first row is Black's.
type Board [xiangqi.Ranks][xiangqi.Files]rune

// SetBoard sets the start.
func (d *Draft) SetBoard(mover game.Seat, board *Board) {
	var rows []string
	for _, cells := range board {
		row := string(cells[:])
		for gap := xiangqi.Files; gap > 0; gap-- {
			row = strings.ReplaceAll(row, strings.Repeat("\x00", gap), strconv.Itoa(gap))
		}
		rows = append(rows, row)
	}
	d.FEN = strings.Join(rows, "/") + [...]string{" w", " b"}[mover]
}

// SquareOfDigits reads the first two digits: a file, then a row counted from Black's side.
func SquareOfDigits(digits string) (sq xiangqi.Square, onBoard bool) {
	if len(digits) < 2 {
		return 0, false
	}
	file, row := digits[0]-'0', digits[1]-'0'
	return xiangqi.NewSquare(int(file), xiangqi.Ranks-1-int(row)), file < xiangqi.Files && row < xiangqi.Ranks
}

// CutShort explains a read that met the file's end, and returns any other error as it is.
func CutShort(err error, format, where string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return flaw.Label(fmt.Errorf("the %s file is cut short in %s", format, where), "cutShort")
	}
	return err
}
