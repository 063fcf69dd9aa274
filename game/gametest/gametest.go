// Package gametest checks that a game keeps the contract of package game.
package gametest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"chuhe/game"
)

// What the network and its files have room for.
const (
	maxFeatures = 512
	maxRows     = math.MaxUint16
	maxPerMove  = 64
)

// Check plays seeded random games, and fails the test at the first breach that it finds.
func Check(t testing.TB, g game.Game) {
	t.Helper()
	random := rand.New(rand.NewPCG(7, 8))
	for range 12 {
		playOut(t, g, g.Start(), random)
	}
}

// CheckFrom plays one random game from a position that random play would seldom reach.
func CheckFrom(t testing.TB, g game.Game, s game.State) {
	t.Helper()
	playOut(t, g, s.Clone(), rand.New(rand.NewPCG(7, 8)))
}

func playOut(t testing.TB, g game.Game, s game.State, random *rand.Rand) {
	t.Helper()
	var fens []string
	var keys []uint64
	for !game.Judge(s).Over() {
		moves := s.AppendMoves([]game.Move{77})
		if moves[0] != 77 || len(moves) == 1 || len(moves) > game.MaxMoves+1 {
			t.Fatalf("%s: AppendMoves gave %v; want 77 kept, then 1 to MaxMoves moves", s.FEN(), moves)
		}
		moves = moves[1:]
		if s.Mover() == game.Chance {
			checkOdds(t, s.(game.ChanceState), moves)
		} else {
			checkText(t, g, s, moves)
			checkCopies(t, g, s, moves)
		}
		fens, keys = append(fens, s.FEN()), append(keys, s.Key())
		chosen := s.Mover() != game.Chance
		if s.Play(moves[random.IntN(len(moves))]); chosen && s.Mover() != game.Chance && s.Key() == keys[len(keys)-1] {
			t.Fatalf("%s and %s have one key", fens[len(fens)-1], s.FEN())
		}
		if len(fens) > 20000 {
			t.Fatal("the game does not end")
		}
	}
	for i := range slices.Backward(fens) {
		if s.Undo(); s.FEN() != fens[i] || s.Key() != keys[i] {
			t.Fatalf("Undo gave %s, not %s", s.FEN(), fens[i])
		}
	}
}

func checkOdds(t testing.TB, s game.ChanceState, outcomes []game.Move) {
	t.Helper()
	var sum float64
	for _, m := range outcomes {
		sum += float64(s.Odds(m))
	}
	if math.Abs(sum-1) > 1e-5 {
		t.Fatalf("%s: the odds sum to %v, want 1", s.FEN(), sum)
	}
}

func checkText(t testing.TB, g game.Game, s game.State, moves []game.Move) {
	t.Helper()
	// A key holds only what the mover knows.
	known := game.View(s, s.Mover()).FEN()
	parsed, err := g.Parse(known)
	if err != nil || parsed.FEN() != known || parsed.Key() != s.Key() {
		t.Fatalf("%s does not round-trip: %v", s.FEN(), err)
	}
	for _, m := range moves {
		if back, err := s.ParseMove(s.MoveText(m)); back != m || err != nil {
			t.Fatalf("%s: %s does not round-trip: %v", s.FEN(), s.MoveText(m), err)
		}
	}
}

func checkCopies(t testing.TB, g game.Game, s game.State, moves []game.Move) {
	t.Helper()
	restored, copied := g.Start(), g.Start()
	snapshot := s.AppendSnapshot(nil)
	if len(snapshot) != len(restored.AppendSnapshot(nil)) {
		t.Fatal("snapshots differ in length")
	}
	restored.Restore(snapshot)
	copied.CopyFrom(s)
	want := features(t, g, s, moves)
	for _, other := range []game.State{restored, copied, s.Clone()} {
		if other.Key() != s.Key() || !slices.Equal(other.AppendMoves(nil), moves) || !slices.Equal(features(t, g, other, moves), want) {
			t.Fatalf("%s is not a true copy of %s", other.FEN(), s.FEN())
		}
		before := s.FEN()
		if other.Play(moves[0]); s.FEN() != before {
			t.Fatal("a copy shares memory with its original")
		}
	}
}

// features returns all that an encoder makes of a state, after checking its ranges.
func features(t testing.TB, g game.Game, s game.State, moves []game.Move) (all []uint16) {
	t.Helper()
	encoder, err := g.Encoder("")
	if err != nil {
		t.Fatal(err)
	}
	shape := encoder.Encoding()
	if shape.Name == "" || min(shape.PerMove, shape.Symmetries) < 1 || max(shape.PerMove, shape.Symmetries) > maxPerMove || max(shape.Inputs, shape.MoveInputs) > maxRows {
		t.Fatalf("%+v needs a name, 1 to %d features a move and symmetries, and at most %d inputs of each kind", shape, maxPerMove, maxRows)
	}
	if named, err := g.Encoder(shape.Name); err != nil || named.Encoding() != shape {
		t.Fatalf("the encoder is not found by its name %q: %v", shape.Name, err)
	}
	for symmetry := range shape.Symmetries {
		position, byMove := encoder.Position(s, symmetry), encoder.Moves(s, moves, symmetry)
		if len(position) > maxFeatures || !below(position, shape.Inputs) || !below(byMove, shape.MoveInputs) || len(byMove) != len(moves)*shape.PerMove {
			t.Fatalf("%s: features outside %+v, or more than %d of the position", s.FEN(), shape, maxFeatures)
		}
		all = slices.Concat(all, position, byMove)
	}
	return all
}

func below(features []uint16, limit int) bool {
	return len(features) == 0 || int(slices.Max(features)) < limit
}
