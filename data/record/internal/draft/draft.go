// Package draft holds a game as a parser finds it, before the rules are
// applied, and what all the formats have in common.
package draft

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"chuhe/data/record/internal/notation"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// The limits on one game.
const (
	// MaxBytes includes its variations, and whatever stands between it and the game before.
	MaxBytes = 32 << 20
	// MaxPlies is for the main line.
	MaxPlies = 1 << 14
	MaxTags  = 256
)

// usualPlies is room for most games.
const usualPlies = 128

// A Draft is the main line of one game.
type Draft struct {
	Tags []Tag
	// FEN is the start, or "" for the usual one. Its side to move may be wrong.
	FEN      string
	Plies    []notation.Move
	Result   game.Result
	Comments map[int][]byte

	// Variant names a game with covered pieces, whose plies are Words in place of Plies.
	Variant string
	Words   []string

	// Err is the first flaw found; no move is added after it. ErrPly is 0 unless it lies among the moves.
	Err    error
	ErrPly int
}

// A Tag has its PGN name.
type Tag struct{ Name, Value string }

// Len returns the number of plies.
func (d *Draft) Len() int { return len(d.Plies) + len(d.Words) }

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
		d.Fail(fmt.Errorf("it is past the limit of %d tags", MaxTags))
		return
	}
	d.Tags = append(d.Tags, Tag{name, value})
}

// AddMove extends the main line.
func (d *Draft) AddMove(m notation.Move) {
	if d.Plies == nil {
		d.Plies = make([]notation.Move, 0, usualPlies)
	}
	if d.takesPly() {
		d.Plies = append(d.Plies, m)
	}
}

// AddWord extends the main line of a variant.
func (d *Draft) AddWord(text string) {
	if d.takesPly() {
		d.Words = append(d.Words, text)
	}
}

func (d *Draft) takesPly() bool {
	if d.Len() == MaxPlies {
		d.FailAtNextPly(fmt.Errorf("it is past the limit of %d plies", MaxPlies))
	}
	return d.Err == nil
}

// AddComment adds a line to the comment that follows the moves so far.
func (d *Draft) AddComment(text string) {
	if text = strings.TrimSpace(text); text == "" || d.Err != nil {
		return
	}
	if d.Comments == nil {
		d.Comments = map[int][]byte{}
	}
	comment := d.Comments[d.Len()]
	if len(comment) > 0 {
		comment = append(comment, '\n')
	}
	d.Comments[d.Len()] = append(comment, text...)
}

// ParseResult reads a result in PGN's notation or in Chinese.
func ParseResult(text string) (result game.Result, ok bool) {
	switch text {
	case "1-0", "1:0", "红胜", "紅勝", "红先胜", "紅先勝", "红方胜", "紅方勝", "黑负", "黑負":
		return game.FirstWins, true
	case "0-1", "0:1", "黑胜", "黑勝", "红先负", "紅先負", "黑方胜", "黑方勝", "红负", "紅負":
		return game.SecondWins, true
	case "1/2-1/2", "1/2", "½-½", "0.5-0.5", "和", "和局", "和棋", "红先和", "紅先和":
		return game.Draw, true
	}
	return game.Ongoing, text == "*" || text == "未知"
}

// pieceOrder is how XQF and DhtmlXQ list the pieces.
const pieceOrder = "RNBAKABNRCCPPPPPrnbakabnrccppppp"

// PieceCount is the length of a list of pieces.
const PieceCount = len(pieceOrder)

// SetPieces sets the start from a list of pieces. For each index, squareOf
// says where the piece stands, if it is on the board.
func (d *Draft) SetPieces(mover game.Seat, squareOf func(index int) (xiangqi.Square, bool)) {
	var board Board
	for i, letter := range pieceOrder {
		sq, present := squareOf(i)
		if !present {
			continue
		}
		cell := &board[xiangqi.Ranks-1-sq.Rank()][sq.File()]
		if *cell != 0 {
			d.Fail(fmt.Errorf("two pieces start on %v", sq))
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
		return fmt.Errorf("the %s file is cut short in %s", format, where)
	}
	return err
}
