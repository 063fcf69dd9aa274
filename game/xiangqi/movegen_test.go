package xiangqi

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/internal/testing/sharedtest"
)

// A naiveBoard is the reference for board: the rule book, square by square.
type naiveBoard map[Square]Piece

var allSquares = func() (all []Square) {
	for i := range squares {
		all = append(all, NewSquare(i%Files, i/Files))
	}
	return all
}()

func naiveOf(p *Position) naiveBoard {
	b := naiveBoard{}
	for _, sq := range allSquares {
		if piece, ok := p.PieceAt(sq); ok {
			b[sq] = piece
		}
	}
	return b
}

func abs(n int) int { return max(n, -n) }

func (b naiveBoard) has(file, rank int) bool {
	_, ok := b[NewSquare(file, rank)]
	return ok
}

// between counts the pieces between two squares, or returns -1 if no line joins them.
func (b naiveBoard) between(from, to Square) (n int) {
	dx, dy := to.File()-from.File(), to.Rank()-from.Rank()
	if (dx == 0) == (dy == 0) {
		return -1
	}
	for length, i := abs(dx+dy), 1; i < length; i++ {
		if b.has(from.File()+dx/length*i, from.Rank()+dy/length*i) {
			n++
		}
	}
	return n
}

// bearsOn reports whether the piece on from could capture an enemy on to.
func (b naiveBoard) bearsOn(from, to Square) bool {
	piece := b[from]
	dx, dy := to.File()-from.File(), to.Rank()-from.Rank()
	switch piece.Kind {
	case Rook:
		return b.between(from, to) == 0
	case Cannon:
		return b.between(from, to) == 1
	case Horse:
		return abs(dx*dy) == 2 && !b.has(from.File()+dx/2, from.Rank()+dy/2)
	case Elephant:
		return abs(dx) == 2 && abs(dy) == 2 && to.rankFor(piece.Side) < 5 && !b.has(from.File()+dx/2, from.Rank()+dy/2)
	case Advisor:
		return abs(dx*dy) == 1 && to.inPalace(piece.Side)
	case King:
		return abs(dx)+abs(dy) == 1 && to.inPalace(piece.Side)
	}
	gain := to.rankFor(piece.Side) - from.rankFor(piece.Side)
	return abs(dx)+abs(dy) == 1 && (gain == 1 || gain == 0 && from.rankFor(piece.Side) >= 5)
}

func (b naiveBoard) reaches(from, to Square) bool {
	target, occupied := b[to]
	if !occupied && b[from].Kind == Cannon {
		return b.between(from, to) == 0
	}
	return (!occupied || target.Side != b[from].Side) && b.bearsOn(from, to)
}

func (b naiveBoard) inCheck(side game.Seat) bool {
	var king Square
	for sq, piece := range b {
		if piece == (Piece{side, King}) {
			king = sq
		}
	}
	for sq, piece := range b {
		if piece.Side != side && (b.bearsOn(sq, king) || piece.Kind == King && b.between(sq, king) == 0) {
			return true
		}
	}
	return false
}

func (b naiveBoard) checksAfter(from, to Square, side game.Seat) bool {
	captured, occupied := b[to]
	b[to] = b[from]
	delete(b, from)
	check := b.inCheck(side)
	b[from] = b[to]
	delete(b, to)
	if occupied {
		b[to] = captured
	}
	return check
}

func (b naiveBoard) moves(side game.Seat) (moves []game.Move) {
	for _, from := range allSquares {
		if piece, ok := b[from]; !ok || piece.Side != side {
			continue
		}
		for _, to := range allSquares {
			if b.reaches(from, to) && !b.checksAfter(from, to, side) {
				moves = append(moves, NewMove(from, to))
			}
		}
	}
	return moves
}

// scatter deals pieces at random, thickly around the palaces, where pins and checks are.
func scatter(random *rand.Rand) *Position {
	for {
		p := &Position{board: emptyBoard, side: game.Seat(random.IntN(2))}
		for _, letter := range "Kk" + strings.Repeat("RCNPrcnp", 2) + "ABab" {
			for try := 0; try < 50 && (try == 0 || letter|0x20 == 'k'); try++ {
				sq := NewSquare(2+random.IntN(5), random.IntN(Ranks))
				if p.cells[sq] == empty && p.readPiece(letter, sq.File(), sq.Rank()) == nil {
					break
				}
			}
		}
		if valid, err := ParseFEN(p.FEN()); err == nil {
			return valid
		}
	}
}

// eachPosition visits seeded positions: random games from the start, and short ones from scattered pieces.
func eachPosition(t *testing.T, visit func(p *Position, moves []game.Move)) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 400 {
		p, plies := scatter(random), 6
		if round%40 == 0 {
			p, plies = play(t, game.Rules{}, StartFEN, "").(*Position), 200
		}
		for range plies {
			moves := p.AppendMoves(nil)
			visit(p, moves)
			if len(moves) == 0 {
				break
			}
			p.Play(moves[random.IntN(len(moves))])
		}
	}
}

func checkMoves(t *testing.T, p *Position, moves []game.Move) {
	t.Helper()
	naive := naiveOf(p)
	want := naive.moves(p.side)
	if got := slices.Sorted(slices.Values(moves)); !slices.Equal(got, want) {
		t.Fatalf("%s: got moves %04x, want %04x", p.FEN(), got, want)
	}
	if p.HasMove() != (len(want) > 0) {
		t.Fatalf("%s: HasMove is %v, want the opposite", p.FEN(), p.HasMove())
	}
	if p.InCheck() != naive.inCheck(p.side) {
		t.Fatalf("%s: InCheck is %v, want the opposite", p.FEN(), p.InCheck())
	}
	for from := range naive {
		for to := range 256 {
			if m := NewMove(from, Square(to)); p.Legal(m) != slices.Contains(want, m) {
				t.Fatalf("%s: Legal(%04x) is %v, want the opposite", p.FEN(), m, p.Legal(m))
			}
		}
	}
	sorted := slices.Clone(moves)
	checks := p.ChecksFirst(sorted)
	for i, m := range sorted {
		if naive.checksAfter(From(m), To(m), p.side.Other()) != (i < checks) {
			t.Fatalf("%s: the first %d of %04x are not the checks", p.FEN(), checks, sorted)
		}
	}
	if p.key != p.freshKey() {
		t.Fatalf("%s: the running key is not the fresh one", p.FEN())
	}
}

func TestMovesMatchNaiveGenerator(t *testing.T) {
	eachPosition(t, func(p *Position, moves []game.Move) { checkMoves(t, p, moves) })
}

func TestPerftFromStart(t *testing.T) {
	for depth, want := range []uint64{1, 44, 1920, 79666, 3290240, 133312995} {
		if got := game.Perft(play(t, game.Rules{}, StartFEN, ""), depth); got != want {
			t.Errorf("depth %d: got %d, want %d", depth, got, want)
		}
	}
}

func TestPerftTable(t *testing.T) {
	for _, row := range sharedtest.Table(t, "perft.tsv") {
		depth, _ := strconv.Atoi(row["depth"])
		if got := game.Perft(play(t, game.Rules{}, row["fen"], ""), depth); strconv.FormatUint(got, 10) != row["nodes"] {
			t.Errorf("%s depth %d: got %d, want %s", row["fen"], depth, got, row["nodes"])
		}
	}
}

func BenchmarkPerft(b *testing.B) {
	p, _ := ParseFEN(StartFEN)
	var nodes uint64
	for b.Loop() {
		nodes += game.Perft(p, 4)
	}
	b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
}
