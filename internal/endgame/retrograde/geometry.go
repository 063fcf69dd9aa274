package retrograde

import (
	"slices"
	"sync"

	"chuhe/game"
	"chuhe/game/xiangqi"
	"chuhe/internal/endgame/index"
)

// nowhere is a square off the board, which is always empty.
const nowhere xiangqi.Square = 0xFF

// A leap is a move on an empty board. It is barred while a piece stands on block: a horse's leg, or an elephant's eye.
type leap struct{ to, block xiangqi.Square }

func slides(kind xiangqi.Kind) bool { return kind == xiangqi.Rook || kind == xiangqi.Cannon }

// linesFrom lists a piece's moves on an empty board. A line is a slider's moves in one direction, nearest first, or one move of another piece.
func linesFrom(piece xiangqi.Piece, from xiangqi.Square) (lines [][]leap) {
	forward := 1 - 2*int(piece.Side)
	at := func(files, ranks int) (sq xiangqi.Square, allowed bool) {
		file, rank := from.File()+files, from.Rank()+ranks
		if file < 0 || file >= xiangqi.Files || rank < 0 || rank >= xiangqi.Ranks {
			return nowhere, false
		}
		return xiangqi.NewSquare(file, rank), mayEnter(piece, file, rank)
	}
	add := func(files, ranks int, block xiangqi.Square) {
		if to, ok := at(files, ranks); ok {
			lines = append(lines, []leap{{to, block}})
		}
	}
	for _, d := range [4][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		// Turning each straight direction by 45 degrees gives each diagonal one.
		files, ranks := d[0]-d[1], d[0]+d[1]
		switch piece.Kind {
		case xiangqi.King:
			add(d[0], d[1], nowhere)
		case xiangqi.Pawn:
			if d[1] == forward || d[1] == 0 && ownRank(piece.Side, from.Rank()) > 4 {
				add(d[0], d[1], nowhere)
			}
		case xiangqi.Advisor:
			add(files, ranks, nowhere)
		case xiangqi.Elephant:
			eye, _ := at(files, ranks)
			add(2*files, 2*ranks, eye)
		case xiangqi.Horse:
			leg, _ := at(d[0], d[1])
			add(2*d[0]+d[1], 2*d[1]+d[0], leg)
			add(2*d[0]-d[1], 2*d[1]-d[0], leg)
		default:
			var line []leap
			for to, ok := at(d[0], d[1]); ok; to, ok = at(d[0]*(len(line)+1), d[1]*(len(line)+1)) {
				line = append(line, leap{to, nowhere})
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func ownRank(side game.Seat, rank int) int {
	if side == xiangqi.Black {
		return xiangqi.Ranks - 1 - rank
	}
	return rank
}

func mayEnter(piece xiangqi.Piece, file, rank int) bool {
	switch rank = ownRank(piece.Side, rank); piece.Kind {
	case xiangqi.King, xiangqi.Advisor:
		return file >= 3 && file <= 5 && rank <= 2
	case xiangqi.Elephant:
		return rank <= 4
	}
	return true
}

// A reachTable says, by origin and target, what a move must pass: the square that can block it plus two, so that nowhere is 1. It is 0 where there is no move.
type reachTable [256][256]xiangqi.Square

var reaches = sync.OnceValue(func() *[2][index.Kinds]reachTable {
	tables := new([2][index.Kinds]reachTable)
	for side := range game.Seat(2) {
		for kind := range xiangqi.King + 1 {
			for i := range xiangqi.Files * xiangqi.Ranks {
				from := xiangqi.NewSquare(i%xiangqi.Files, i/xiangqi.Files)
				for _, l := range slices.Concat(linesFrom(xiangqi.Piece{Side: side, Kind: kind}, from)...) {
					tables[side][kind][from][l.to] = l.block + 2
				}
			}
		}
	}
	return tables
})

// A step takes a group from one placement to another, if its two squares are empty.
type step struct {
	leap
	from xiangqi.Square
	// skip counts the further steps along the same line, which a piece on this one's target bars too.
	skip      uint8
	placement int32
}

// groupSteps lists, by placement, the moves that capture nothing: those that lead from it, and those that lead to it.
type groupSteps struct{ forward, backward [][]step }

func stepsOf(g *index.Group) groupSteps {
	s := groupSteps{make([][]step, len(g.Mirror)), make([][]step, len(g.Mirror))}
	for placement := range g.Mirror {
		for i, from := range g.Placement(placement) {
			for _, line := range linesFrom(xiangqi.Piece{Side: g.Side, Kind: g.Kinds[i]}, from) {
				// The group's own pieces end a line.
				if end := slices.IndexFunc(line, func(l leap) bool { return slices.Contains(g.Placement(placement), l.to) }); end >= 0 {
					line = line[:end]
				}
				for n, l := range line {
					squares := slices.Clone(g.Placement(placement))
					squares[i] = l.to
					next := g.Number(squares)
					s.forward[placement] = append(s.forward[placement], step{l, from, uint8(len(line) - 1 - n), int32(next)})
					s.backward[next] = append(s.backward[next], step{leap{from, l.block}, l.to, 0, int32(placement)})
				}
			}
		}
	}
	if slides(g.Kinds[0]) {
		s.backward = s.forward
	}
	return s
}
