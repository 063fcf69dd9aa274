package all

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"chuhe/game"
)

// TestConformance holds every game to the contract of package game, over seeded random play.
func TestConformance(t *testing.T) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			g, err := Find(name, game.Rules{})
			if err != nil || g.Name() != name {
				t.Fatal(err)
			}
			random := rand.New(rand.NewPCG(7, 8))
			for range 12 {
				playOut(t, g, random)
			}
		})
	}
}

func playOut(t *testing.T, g game.Game, random *rand.Rand) {
	t.Helper()
	s := g.Start()
	var fens []string
	var keys []uint64
	for !game.Judge(s).Over() {
		moves := s.AppendMoves([]game.Move{77})
		if moves[0] != 77 || len(moves) == 1 || len(moves) > game.MaxMoves+1 {
			t.Fatalf("%s: AppendMoves gave %v", s.FEN(), moves)
		}
		moves = moves[1:]
		if s.Mover() == game.Chance {
			checkOdds(t, s.(game.ChanceState), moves)
		} else {
			checkText(t, g, s, moves)
			checkCopies(t, g, s, moves)
		}
		fens, keys = append(fens, s.FEN()), append(keys, s.Key())
		s.Play(moves[random.IntN(len(moves))])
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

func checkOdds(t *testing.T, s game.ChanceState, outcomes []game.Move) {
	t.Helper()
	var sum float64
	for _, m := range outcomes {
		sum += float64(s.Odds(m))
	}
	if math.Abs(sum-1) > 1e-5 {
		t.Fatalf("%s: the odds sum to %v", s.FEN(), sum)
	}
}

func checkText(t *testing.T, g game.Game, s game.State, moves []game.Move) {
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

func checkCopies(t *testing.T, g game.Game, s game.State, moves []game.Move) {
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
func features(t *testing.T, g game.Game, s game.State, moves []game.Move) (all []uint16) {
	t.Helper()
	encoder, err := g.Encoder("")
	if err != nil {
		t.Fatal(err)
	}
	shape := encoder.Encoding()
	for symmetry := range shape.Symmetries {
		position, byMove := encoder.Position(s, symmetry), encoder.Moves(s, moves, symmetry)
		if int(slices.Max(position)) >= shape.Inputs || int(slices.Max(byMove)) >= shape.MoveInputs || len(byMove) != len(moves)*shape.PerMove {
			t.Fatalf("%s: features outside %+v", s.FEN(), shape)
		}
		all = slices.Concat(all, position, byMove)
	}
	return all
}

func TestFindRefusesByName(t *testing.T) {
	for name, c := range map[string]struct {
		game  string
		rules game.Rules
	}{
		`"chess"`:          {"chess", game.Rules{}},
		`"european"`:       {Default, game.Rules{Repetition: "european"}},
		"no_capture_limit": {Default, game.Rules{NoCaptureLimit: -1}},
		"repetition_limit": {"jieqi", game.Rules{RepetitionLimit: 4}},
		`"check-only"`:     {"banqi", game.Rules{Repetition: game.CheckOnly}},
	} {
		if _, err := Find(c.game, c.rules); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want an error that names %s", err, name)
		}
	}
}
