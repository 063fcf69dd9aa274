package draft

import (
	"fmt"
	"strconv"
	"strings"

	"chuhe/game"
	"chuhe/game/xiangqi"
)

// pieceOrder is how XQF and DhtmlXQ list the pieces.
const pieceOrder = "RNBAKABNRCCPPPPPrnbakabnrccppppp"

// PieceCount is the length of a list of pieces.
const PieceCount = len(pieceOrder)

// SetPieces sets the start from a list of pieces. For each index, squareOf
// says where the piece stands, if it is on the board.
func (d *Draft) SetPieces(mover game.Seat, squareOf func(index int) (xiangqi.Square, bool)) {
	var board [xiangqi.Ranks][xiangqi.Files]rune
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
