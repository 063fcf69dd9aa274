package banqi

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"chuhe/game"
)

func newGame(t *testing.T, name string, rules game.Rules) game.Game {
	t.Helper()
	g, err := map[string]func(game.Rules) (game.Game, error){Name: New, SimpleName: NewSimple}[name](rules)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// forRandomPositions visits every position of some random games of both variants.
func forRandomPositions(t *testing.T, games int, visit func(p *Position)) {
	t.Helper()
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 2 * games {
		p := newGame(t, []string{Name, SimpleName}[i&1], game.Rules{}).Start().(*Position)
		for !game.Judge(p).Over() {
			if !p.flipping {
				visit(p)
			}
			moves := p.AppendMoves(nil)
			p.Play(moves[random.IntN(len(moves))])
		}
	}
}

func plainDistance(a, b square) int {
	return max(a.file()-b.file(), b.file()-a.file()) + max(a.rank()-b.rank(), b.rank()-a.rank())
}

// plainReaches is the rule book, read square by square: whether the face-up piece on from may go to to.
func plainReaches(cells [squares]piece, simple bool, from, to square) bool {
	mover, target := cells[from], cells[to]
	switch {
	case target == empty:
		return plainDistance(from, to) == 1
	case target == covered || target.colour() == mover.colour():
		return false
	case mover.kind() == cannon && !simple:
		screens := 0
		for sq := range square(squares) {
			if sq != from && sq != to && cells[sq] != empty && plainDistance(from, sq)+plainDistance(sq, to) == plainDistance(from, to) {
				screens++
			}
		}
		return screens == 1 && (from.file() == to.file() || from.rank() == to.rank())
	}
	prey := [kinds]string{"GAERHC", "AERHCS", "ERHCS", "RHCS", "HCS", "CS", "SG"}[mover.kind()]
	return plainDistance(from, to) == 1 && strings.ContainsRune(prey, rune(letters[target.kind()]))
}

func TestMovesAgreeWithThePlainTwin(t *testing.T) {
	forRandomPositions(t, 20, func(p *Position) {
		var want []game.Move
		for from := range square(squares) {
			for to := range square(squares) {
				mover := p.cells[from]
				if mover == covered && from == to || mover.kind() < kinds && mover.colour() == p.side && plainReaches(p.cells, p.variant.simple, from, to) {
					want = append(want, newMove(from, to))
				}
			}
		}
		if got := slices.Sorted(slices.Values(p.AppendMoves(nil))); !slices.Equal(got, want) || !p.hasMove() {
			t.Fatalf("%s %s: got %x, want %x", p.variant.name, p.FEN(), got, want)
		}
	})
}

func TestAttacksAndDistancesAgreeWithThePlainTwin(t *testing.T) {
	forRandomPositions(t, 6, func(p *Position) {
		for own := p.byColour[p.side]; own != 0; own &= own - 1 {
			sq, enemies := own.first(), p.byColour[p.side^1]
			var attackers kindSet
			nearest := 0
			for from := range square(squares) {
				if enemies&from.bit() == 0 {
					continue
				}
				if plainReaches(p.cells, p.variant.simple, from, sq) {
					attackers |= 1 << p.cells[from].kind()
				}
				if d := plainDistance(from, sq); nearest == 0 || d < nearest {
					nearest = d
				}
			}
			if p.attackers(p.cells[sq], sq, p.occupied()) != attackers || enemies.distanceTo(sq) != nearest {
				t.Fatalf("%s: %v should have attackers %b and an enemy %d away", p.FEN(), sq, attackers, nearest)
			}
		}
	})
}

func TestSymmetriesAreMirrorImages(t *testing.T) {
	var plain, mirrored encoder
	sorted := func(features []uint16) []uint16 { return slices.Sorted(slices.Values(features)) }
	forRandomPositions(t, 2, func(p *Position) {
		for symmetry, mirror := range mirrors {
			// The image has its colours swapped too, which the mover cannot tell.
			image := p.Clone().(*Position)
			for sq, held := range p.cells {
				if held.kind() < kinds {
					held ^= pieceOf(black, 0)
				}
				image.set(square(sq)^mirror, held)
			}
			image.side, image.pool = p.side^1, [2]material{p.pool[black], p.pool[red]}
			image.recount()
			moves := p.AppendMoves(nil)
			images := slices.Clone(moves)
			for i := range images {
				images[i] ^= newMove(mirror, mirror)
			}
			if !slices.Equal(sorted(plain.Position(p, symmetry)), sorted(mirrored.Position(image, 0))) ||
				!slices.Equal(plain.Moves(p, moves, symmetry), mirrored.Moves(image, images, 0)) {
				t.Fatalf("symmetry %d of %s is not %s", symmetry, p.FEN(), image.FEN())
			}
		}
	})
}
