package main

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"chuhe/game"
)

const (
	columns, rows = 7, 6
	// height leaves an empty bit above each column, so that no line runs on into the next.
	height  = rows + 1
	letters = "xo"
)

// A board is a game.State. A move is the number of a column, from 0.
type board struct {
	discs   [2]uint64 // by seat
	history []uint64  // the discs dropped
}

func (b *board) filled() uint64 { return b.discs[0] | b.discs[1] }

// landing returns the square on which a disc would come to rest, or 0 in a full column.
func (b *board) landing(m game.Move) uint64 {
	bottom := uint64(1) << (m * height)
	return (b.filled() + bottom) & (bottom<<rows - bottom)
}

func (b *board) Mover() game.Seat { return game.Seat(bits.OnesCount64(b.filled()) % 2) }

func (b *board) AppendMoves(moves []game.Move) []game.Move {
	for m := range game.Move(columns) {
		if b.landing(m) != 0 {
			moves = append(moves, m)
		}
	}
	return moves
}

func (b *board) Play(m game.Move) {
	disc := b.landing(m)
	b.discs[b.Mover()] |= disc
	b.history = append(b.history, disc)
}

func (b *board) Undo() {
	b.discs[b.Mover().Other()] &^= b.history[len(b.history)-1]
	b.history = b.history[:len(b.history)-1]
}

func hasFour(discs uint64) bool {
	for _, step := range [...]int{1, height - 1, height, height + 1} {
		if pairs := discs & (discs >> step); pairs&(pairs>>(2*step)) != 0 {
			return true
		}
	}
	return false
}

func (b *board) Judge(int) game.Verdict {
	last := b.Mover().Other()
	if hasFour(b.discs[last]) {
		return game.Verdict{Result: game.WinFor(last), Reason: "four in a row"}
	}
	if bits.OnesCount64(b.filled()) == columns*rows {
		return game.Verdict{Result: game.Draw, Reason: "full board"}
	}
	return game.Verdict{}
}

// Key mixes a number that is different for every position, since caches use a key's low bits.
func (b *board) Key() uint64 {
	high, low := bits.Mul64(b.discs[0]+b.filled()+1, 0x9E3779B97F4A7C15)
	return bits.RotateLeft64(low, 32) ^ high
}

func (b *board) Clone() game.State {
	clone := new(board)
	clone.CopyFrom(b)
	return clone
}

func (b *board) CopyFrom(s game.State) {
	source := s.(*board)
	b.discs, b.history = source.discs, append(b.history[:0], source.history...)
}

func (b *board) AppendSnapshot(dst []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, b.discs[0]), b.discs[1])
}

func (b *board) Restore(snapshot []byte) {
	b.discs, b.history = [2]uint64{binary.LittleEndian.Uint64(snapshot), binary.LittleEndian.Uint64(snapshot[8:])}, b.history[:0]
}

// FEN lists each column from the bottom, as in "//x/ox///".
func (b *board) FEN() string {
	stacks := make([]string, columns)
	for square := range columns * height {
		for seat, discs := range b.discs {
			if discs>>square&1 != 0 {
				stacks[square/height] += letters[seat : seat+1]
			}
		}
	}
	return strings.Join(stacks, "/")
}

func (b *board) MoveText(m game.Move) string { return strconv.Itoa(int(m) + 1) }

func (b *board) ParseMove(text string) (game.Move, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > columns || b.landing(game.Move(n-1)) == 0 {
		return 0, fmt.Errorf("%q is not a column from 1 to %d with room", text, columns)
	}
	return game.Move(n - 1), nil
}
