package index

import (
	"math/rand/v2"
	"testing"

	"chuhe/internal/testing/errtest"
)

func TestMaterialsAsPeopleWriteThem(t *testing.T) {
	for _, name := range []string{"KRvKNAABB", "krknaabb", "RvHEEAA", "kaanbbVkr", "KNAABBKR"} {
		if m, err := ParseMaterial(name); err != nil || m.String() != "KRvKNAABB" {
			t.Errorf("%s: got %v and %v, want KRvKNAABB", name, m, err)
		}
	}
	for name, message := range map[string]string{"KR": "two sides", "KQvK": "'Q' is not a piece", "RRRv": "at most 2 of R", "PPPPv": "at most 3 of P", "AvB": "always a draw", "KKRvK": "at most 1 of K"} {
		_, err := ParseMaterial(name)
		errtest.Want(t, err, message)
	}
}

func TestNumbersRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"RvAABB", "PPPAvNB", "CCvRP"} {
		m, _ := ParseMaterial(name)
		x := New(m)
		for range 1000 {
			number := random.IntN(x.Size())
			if p := x.Position(number); x.Number(&p) != number {
				t.Fatalf("%s: %d comes back as %d", name, number, x.Number(&p))
			}
		}
	}
}

// A king and four guards can stand in 1,410 ways, of which 18 are their own mirror images.
func TestGuardsAreCountedOnTheirOwnSquares(t *testing.T) {
	m, _ := ParseMaterial("RvAABB")
	if x := New(m); len(x.Groups[0].Mirror) != 1410 || x.PerMover != 714*9*90 {
		t.Errorf("got %d placements and %d numbers a side, want 1410 and %d", len(x.Groups[0].Mirror), x.PerMover, 714*9*90)
	}
}
