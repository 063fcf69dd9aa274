package xiangqi

import (
	"fmt"
	"hash/fnv"
	"slices"
	"testing"

	"chuhe/game"
)

// A naiveEncoder is the reference for encoder: the encoding's description, word for word.
type naiveEncoder struct {
	naiveBoard
	mover    game.Seat
	mirrored bool
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (e naiveEncoder) square(sq Square) int {
	if e.mirrored {
		return sq.rankFor(e.mover)*Files + Files - 1 - sq.File()
	}
	return sq.rankFor(e.mover)*Files + sq.File()
}

func (e naiveEncoder) whose(side game.Seat) int { return bit(side != e.mover) }

func (e naiveEncoder) pieceType(piece Piece) int { return e.whose(piece.Side)*kinds + int(piece.Kind) }

// bearers returns the kinds of side's pieces that bear on a square, but for the one on except.
func (b naiveBoard) bearers(side game.Seat, sq, except Square) (set int) {
	for from, piece := range b {
		if piece.Side == side && from != except && b.bearsOn(from, sq) {
			set |= 1 << piece.Kind
		}
	}
	return set
}

func (b naiveBoard) safety(side game.Seat, sq, except Square) int {
	return bit(b.bearers(side.Other(), sq, noSquare) != 0) * (2 - bit(b.bearers(side, sq, except) != 0))
}

func (e naiveEncoder) position() (features []int) {
	var counts [2][kinds]int
	for sq, piece := range e.naiveBoard {
		whose, t := e.whose(piece.Side), e.pieceType(piece)
		counts[whose][piece.Kind]++
		features = append(features, pieceBase+t*squares+e.square(sq))
		features = append(features, e.lines(sq)...)
		threats, defended := e.bearers(piece.Side.Other(), sq, noSquare), bit(e.bearers(piece.Side, sq, noSquare) != 0)
		for kind := range kinds {
			if threats>>kind&1 != 0 && piece.Kind != King {
				features = append(features, attackBase+(t*kinds+kind)*2+defended)
			}
		}
		if piece.Kind <= Horse {
			moves := 0
			for _, to := range allSquares {
				moves += bit(e.reaches(sq, to))
			}
			features = append(features, mobilityBase+(whose*3+int(piece.Kind))*mobilities+moves)
		}
	}
	army := func(whose int) int { return counts[whose][Rook]*9 + counts[whose][Cannon]*3 + counts[whose][Horse] }
	for whose, own := range counts {
		for kind, full := range []int{2, 2, 2, 2, 2, 5} {
			if own[kind] < full {
				features = append(features, countBase+(whose*kinds+kind)*maxCount+own[kind])
			}
		}
		features = append(features, siegeBase+(whose*armies+army(whose))*guards+counts[1-whose][Elephant]*3+counts[1-whose][Advisor])
	}
	if e.inCheck(e.mover) {
		features = append(features, checkFeature)
	}
	return append(features, armiesBase+army(0)*armies+army(1))
}

func (e naiveEncoder) lines(from Square) (features []int) {
	piece := e.naiveBoard[from]
	if piece.Kind > Cannon && piece.Kind != King {
		return nil
	}
	for _, step := range straight {
		met, enemy, n := [3]int{pieceTypes, pieceTypes, pieceTypes}, [3]int{}, 0
		for sq := from + step; sq.onBoard() && n < 3; sq += step {
			if other, ok := e.naiveBoard[sq]; ok {
				met[n], enemy[n] = e.pieceType(other), bit(other.Side != piece.Side)
				n++
			}
		}
		looker, seen := int(piece.Kind), enemy != [3]int{}
		switch {
		case piece.Kind == Rook:
			seen = enemy[1] == 1
		case piece.Kind == King && step == forward[piece.Side]:
			looker, seen = kingAhead, true
		case piece.Kind == King:
			looker = kingAside
		}
		looker += e.whose(piece.Side) * lookers
		if seen {
			features = append(features, pairBase+(looker*sights+met[0])*sights+met[1])
		}
		if piece.Kind != Rook && enemy[2] == 1 {
			features = append(features, thirdBase+(looker*4+enemy[0]*2+enemy[1])*kinds+met[2]%kinds)
		}
	}
	return features
}

func (e naiveEncoder) move(from, to Square) []int {
	kind, victim := int(e.naiveBoard[from].Kind), int(King)
	captured, captures := e.naiveBoard[to]
	arriving := 0
	if captures {
		victim = int(captured.Kind)
	} else {
		arriving = e.effect(to)
	}
	tactic := ((kind*kinds+victim)*safeties+e.safety(e.mover, to, from))*safeties + e.safety(e.mover, from, noSquare)
	return []int{
		fromBase + kind*squares + e.square(from),
		toBase + kind*squares + e.square(to),
		tacticBase + tactic*2 + bit(e.checksAfter(from, to, e.mover.Other())),
		exchangeBase + (kind*2+bit(e.bearers(e.mover, to, from) != 0))<<kinds + e.bearers(e.mover.Other(), to, noSquare),
		aimBase + kind*256 + e.aim(from, to),
		effectBase + (kind*lineEffects+e.effect(from))*lineEffects + arriving,
	}
}

func (b naiveBoard) without(sq Square) naiveBoard {
	other := make(naiveBoard, len(b))
	for at, piece := range b {
		if at != sq {
			other[at] = piece
		}
	}
	return other
}

func (e naiveEncoder) aim(from, to Square) (set int) {
	after := e.without(from)
	after[to] = e.naiveBoard[from]
	for sq, piece := range after {
		switch {
		case !after.bearsOn(to, sq):
		case piece.Side != e.mover:
			set |= int(preyInterest[bit(e.bearers(piece.Side, sq, noSquare) != 0)][piece.Kind])
		case e.safety(e.mover, sq, noSquare) == 2:
			set |= int(wardInterest[piece.Kind])
		}
	}
	return set
}

// effect compares the attacks among rooks, cannons and horses with those once sq is emptied, or filled.
func (e naiveEncoder) effect(sq Square) (effect int) {
	after := e.without(sq)
	if len(after) == len(e.naiveBoard) {
		after[sq] = Piece{Kind: Pawn}
	}
	var officers []Square
	for at, piece := range after {
		if piece.Kind <= Horse {
			officers = append(officers, at)
		}
	}
	for _, hunter := range officers {
		for _, prey := range officers {
			if side := after[hunter].Side; side != after[prey].Side {
				was, is := e.bearsOn(hunter, prey), after.bearsOn(hunter, prey)
				effect |= bit(is && !was)<<e.whose(side) | bit(was && !is && side != e.mover)<<2
			}
		}
	}
	return effect
}

func ints(features []uint16) (all []int) {
	for _, f := range features {
		all = append(all, int(f))
	}
	return all
}

func checkEncoder(t *testing.T, e *encoder, p *Position, moves []game.Move) {
	t.Helper()
	symmetry, before := int(p.key>>8&1), p.board
	naive := naiveEncoder{naiveOf(p), p.side, symmetry == 1}
	for i, got := range slices.Collect(slices.Chunk(ints(e.Moves(p, moves, symmetry)), perMove)) {
		if want := naive.move(From(moves[i]), To(moves[i])); !slices.Equal(got, want) {
			t.Fatalf("%s, %s: got %v, want %v", p.FEN(), p.MoveText(moves[i]), got, want)
		}
	}
	got, want := ints(e.Position(p, symmetry)), naive.position()
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("%s:\n got %v\nwant %v", p.FEN(), got, want)
	}
	slots, _ := e.Slots(p, make([]uint16, maxSlots))
	got, want = ints(slices.DeleteFunc(slots, func(f uint16) bool { return f == vacant })), ints(e.Position(p, 0))
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("%s:\nslots hold %v\nwant %v", p.FEN(), got, want)
	}
	if before.cells != p.cells || before.rankBits != p.rankBits || before.fileBits != p.fileBits {
		t.Fatalf("%s: encoding changed the board, want it unchanged", p.FEN())
	}
}

func TestFeaturesMatchNaiveEncoder(t *testing.T) {
	e, n := new(encoder), 0
	eachPosition(t, func(p *Position, moves []game.Move) {
		if n++; n%3 == 0 {
			checkEncoder(t, e, p, moves)
		}
	})
}

func TestEqualPositionsWithSwappedSlots(t *testing.T) {
	e := new(encoder)
	p := play(t, game.Rules{}, "3k5/9/9/9/9/9/9/1n7/n8/4K4 w", "").(*Position)
	checkEncoder(t, e, p, nil)
	snapshot := p.AppendSnapshot(nil)
	snapshot[slots+firstHorse], snapshot[slots+firstHorse+1] = snapshot[slots+firstHorse+1], snapshot[slots+firstHorse]
	p.Restore(snapshot)
	checkEncoder(t, e, p, nil)
}

// Stored networks rely on every feature's number, so a change needs a new name.
func TestEncodingNeverChanges(t *testing.T) {
	e, hash := new(encoder), fnv.New64a()
	eachPosition(t, func(p *Position, moves []game.Move) {
		_, _ = fmt.Fprint(hash, slices.Sorted(slices.Values(e.Position(p, 0))), e.Moves(p, moves, 0))
	})
	if got, want := fmt.Sprintf("%v %x", e.Encoding(), hash.Sum64()), "{tactics-1 4874 6174 6 2} 6a4800748a92eb30"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
