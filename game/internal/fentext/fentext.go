// Package fentext reads and writes the fields that the games' FENs and moves have in common.
package fentext

import (
	"fmt"
	"strconv"
	"strings"

	"chuhe/internal/flaw"
)

// maxCounter is far above any real count of plies or moves.
const maxCounter = 1 << 24

// ReadBoard reads ranks from the highest down, and calls put for each letter.
func ReadBoard(text string, files, ranks int, put func(letter rune, file, rank int) error) error {
	rows := strings.Split(text, "/")
	if len(rows) != ranks {
		return flaw.New("rankCount", "a board has %d ranks parted by /, and this has %d", ranks, len(rows))
	}
	for i, row := range rows {
		rank, width := ranks-1-i, 0
		for _, letter := range row {
			span := 1
			if letter >= '1' && letter <= '9' {
				span = int(letter - '0')
			} else if width < files {
				if err := put(letter, width, rank); err != nil {
					return err
				}
			}
			width += span
		}
		if width != files {
			return flaw.New("fileCount", "rank %d has %d files, not %d", rank, width, files)
		}
	}
	return nil
}

// AppendBoard writes what ReadBoard reads. An empty square's letter is 0.
func AppendBoard(dst []byte, files, ranks int, letterAt func(file, rank int) byte) []byte {
	for rank := ranks - 1; rank >= 0; rank-- {
		var gap byte
		for file := range files {
			letter := letterAt(file, rank)
			if letter == 0 {
				gap++
			}
			if gap > 0 && (letter != 0 || file == files-1) {
				dst, gap = append(dst, '0'+gap), 0
			}
			if letter != 0 {
				dst = append(dst, letter)
			}
		}
		dst = append(dst, '/')
	}
	return dst[:len(dst)-1]
}

// ReadPool reads letters that each have a count, such as "R2p5", or "-" for none.
// A letter alone counts once. The counts are by place in letters, where a space is no piece.
func ReadPool(text, letters string) (pool [16]uint8, err error) {
	if text == "-" {
		return pool, nil
	}
	for rest := text; rest != ""; {
		piece := strings.IndexByte(letters, rest[0])
		if piece < 0 || rest[0] == ' ' {
			return pool, flaw.New("poolLetter", "the pool has %.1q where a piece's letter should be", rest)
		}
		count := uint8(1)
		if rest = rest[1:]; rest != "" && rest[0] >= '0' && rest[0] <= '9' {
			count, rest = rest[0]-'0', rest[1:]
		}
		// The cap only guards the byte: no game has so many of a kind.
		pool[piece] = min(pool[piece]+count, 99)
	}
	return pool, nil
}

// ReadCounters reads the plies without progress and the move number, either of which may be missing.
func ReadCounters(fields []string) (quiet, moveNumber int, err error) {
	var counters [2]int
	for i, field := range fields {
		if i == len(counters) {
			return 0, 0, flaw.New("afterFEN", "%.20q follows the move number", field)
		}
		if counters[i], err = strconv.Atoi(field); err != nil || counters[i] < 0 || counters[i] > maxCounter {
			return 0, 0, flaw.New("badCounter", "the counter %.20q is not a number from 0 to %d", field, maxCounter)
		}
	}
	return counters[0], max(counters[1], 1), nil
}

// ReadSquares reads a move such as "a0b0", in either case and with or without a dash.
// It returns the file and rank of each square.
func ReadSquares(text string, files, ranks int) (squares [2][2]int, err error) {
	plain := strings.ToLower(text)
	if len(plain) == 5 && plain[2] == '-' {
		plain = plain[:2] + plain[3:]
	}
	ok := len(plain) == 4
	for i := 0; ok && i < 2; i++ {
		file, rank := int(plain[2*i]-'a'), int(plain[2*i+1]-'0')
		squares[i], ok = [2]int{file, rank}, file < files && rank < ranks
	}
	if !ok {
		return squares, fmt.Errorf("%.20q is not a move like a0a1, with files a to %c and ranks 0 to %d", text, 'a'+files-1, ranks-1)
	}
	return squares, nil
}
