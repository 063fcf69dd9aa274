package review

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/store/builtin"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func reviewOf(t *testing.T, pgn string) (r Report) {
	t.Helper()
	for g, err := range record.Read(strings.NewReader(pgn), "the game") {
		check(t, err)
		r.Game = g
	}
	g, err := all.Find(r.Game.Name(), game.Rules{})
	check(t, err)
	network, err := builtin.Load(g.Name())
	check(t, err)
	reviewer, err := New(network, g, 1, 3000)
	check(t, err)
	start, err := r.Game.First()
	check(t, err)
	r.Plies = Plies(start, r.Game.Moves)
	r.Judgements = make([]Judgement, len(r.Plies))
	check(t, reviewer.Review(t.Context(), r.Plies, func(i int, j Judgement) { r.Judgements[i] = j }))
	return r
}

// Red, a rook up, lets Black bring the first position about for the third time.
const repeated = `[FEN "3ak4/4a4/9/9/9/9/9/1R7/9/4K4 w"] 1. b2b3 e9f9 2. b3b2 f9e9 3. b2b3 e9f9 4. b3b2 f9e9`

func TestAMoveThatAllowsARepetitionIsABlunder(t *testing.T) {
	if j := reviewOf(t, repeated+" 1/2-1/2").Judgements[6]; j.Mark() != Blunder || j.MissedMate() != 2 {
		t.Errorf("4. b3b2 is judged %+v, want a blunder that misses mate in 2", j)
	}
}

func TestARepetitionThatThePlayersIgnoredCostsNothing(t *testing.T) {
	for i, j := range reviewOf(t, repeated+" 5. b2b3 e9f9 6. b3f3").Judgements {
		if j.Loss() >= inaccuracyLoss {
			t.Errorf("ply %d is judged %+v, want no loss", i+1, j)
		}
	}
}

func TestEachPlyHasWhatItsMoverSaw(t *testing.T) {
	for _, name := range all.Names() {
		g, err := all.Find(name, game.Rules{})
		check(t, err)
		s, random := g.Start(), rand.New(rand.NewPCG(1, 2))
		var moves []game.Move
		var want [][]byte
		for len(moves) < 3*historyMoves || s.Mover() == game.Chance {
			legal := s.AppendMoves(nil)
			if len(legal) == 0 {
				break
			}
			if s.Mover() != game.Chance {
				want = append(want, game.View(s, s.Mover()).AppendSnapshot(nil))
			}
			moves = append(moves, legal[random.IntN(len(legal))])
			s.Play(moves[len(moves)-1])
		}
		for i, p := range Plies(g.Start(), moves) {
			if !slices.Equal(p.Before.AppendSnapshot(nil), want[i]) {
				t.Fatalf("%s: ply %d is judged from %s, which is not what its mover saw", name, i+1, p.Before.FEN())
			}
		}
	}
}
