package review

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/endgame"
	"chuhe/internal/store/builtin"
)

func TestAThrownWinIsAnExactBlunder(t *testing.T) {
	pgn, err := os.ReadFile("testdata/thrown-endgame.pgn")
	check(t, err)
	r := reviewOf(t, string(pgn))
	for notation, want := range map[record.Notation]string{record.ICCS: "?? Blunder: the exact result falls from a win to a draw.", record.Chinese: "?? 败着：确切结果由胜变为和。"} {
		if got := r.Judgements[0].Remark(r.Plies[0].Before, notation); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// Random moves in endings that the built-in tables cover throw away many half-points.
func TestInATableOnlyAMoveThatChangesTheResultIsMarked(t *testing.T) {
	g, err := all.Find(all.Default, game.Rules{})
	check(t, err)
	tables, err := endgame.Open(g, "")
	check(t, err)
	network, err := builtin.Load(g.Name())
	check(t, err)
	reviewer, err := New(network, g, 1, 300)
	check(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	var plies []Ply
	var throws []bool
	for _, fen := range []string{"9/4k4/5N3/9/6b2/9/9/9/3K5/9 w", "3ak4/9/9/9/9/9/9/2N6/9/3K5 w", "2bak4/4a4/4b4/9/9/9/9/9/9/R2K5 b", "4k4/9/9/4P4/9/9/9/9/9/3K5 w"} {
		for range 8 {
			s, err := g.Parse(fen)
			check(t, err)
			for ply := 0; ply < 12 && !game.Judge(s).Over(); ply++ {
				moves := tables.Moves(s)
				if len(moves) == 0 {
					break
				}
				best, played := moves[0], moves[random.IntN(len(moves))]
				if !best.Outlook.Exact() || !played.Outlook.Exact() {
					break
				}
				plies, throws = append(plies, Ply{s.Clone(), played.Move}), append(throws, played.Outlook < best.Outlook)
				s.Play(played.Move)
			}
		}
	}
	thrown := 0
	check(t, reviewer.Review(t.Context(), plies, func(i int, j Judgement) {
		want := Mark("")
		if throws[i] {
			want, thrown = Blunder, thrown+1
		}
		if j.Mark() != want || !j.Exact() {
			t.Errorf("%s: %s is judged %+v, want the exact mark %q", plies[i].Before.FEN(), plies[i].Before.MoveText(plies[i].Move), j, want)
		}
	}))
	if t.Logf("%d of %d moves threw a half-point", thrown, len(plies)); thrown < 30 {
		t.Errorf("only %d moves threw a half-point, want 30", thrown)
	}
}
