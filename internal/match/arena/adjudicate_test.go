package arena

import (
	"context"
	"math"
	"testing"

	"chuhe/game"
	"chuhe/internal/play/protocol"
)

func TestAdjudication(t *testing.T) {
	const unscored = math.MinInt
	resign := Adjudication{ResignMoves: 2, ResignScore: 500}
	draw := Adjudication{DrawMoves: 2, DrawScore: 10, DrawAfter: 3}
	for name, c := range map[string]struct {
		rules  Adjudication
		scores []int // by turns, from the mover's view
		want   game.Result
	}{
		"both agree":          {resign, []int{0, 600, -500, 700, -900}, game.SecondWins},
		"only one is sure":    {resign, []int{900, 0, 900, 0, 900, 0}, game.Ongoing},
		"both claim the lead": {resign, []int{900, 900, 900, 900, 900}, game.Ongoing},
		"one gives no score":  {resign, []int{900, unscored, 900, unscored, 900}, game.Ongoing},
		"a streak is broken":  {resign, []int{900, -900, 900, -499, 900, -900, 900, -900}, game.FirstWins},
		"level, but not soon": {draw, []int{0, 10, -10, 0, 0, 0}, game.Draw},
		"silence is not zero": {draw, []int{0, unscored, 0, unscored, 0, unscored, 0}, game.Ongoing},
		"too long":            {Adjudication{MaxMoves: 2}, []int{900, -900, 900, -900}, game.Draw},
		"off":                 {Adjudication{}, []int{0, 0, 0, 0, 0, 0}, game.Ongoing},
	} {
		a := adjudicator{Adjudication: c.rules}
		for ply, score := range c.scores {
			said, want := choice{Score: score, Scored: true}, game.Ongoing
			if score == unscored {
				said = choice{}
			}
			if ply == len(c.scores)-1 {
				want = c.want
			}
			if got := a.see(game.Seat(ply%2), said).Result; got != want {
				t.Errorf("%s: ply %d gives %v, want %v", name, ply, got, want)
			}
		}
	}
}

// A levelPlayer moves at random, and always sees a level game.
type levelPlayer struct{ randomAgent }

func (a *levelPlayer) Choose(ctx context.Context, limits protocol.Limits) (choice, error) {
	c, err := a.randomAgent.Choose(ctx, limits)
	c.Scored = true
	return c, err
}

func TestDrawAfterCountsFromTheStartOfTheGame(t *testing.T) {
	const afterThreePlies = "rnbakab1r/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C1N2/9/RNBAKAB1R b - - 3 2"
	for _, text := range []string{"h2e2 h9g7 h0g2", afterThreePlies} {
		m := newMatch(t, "random", "random")
		m.Book, m.Adjudication = book(t, text), Adjudication{DrawMoves: 1, DrawAfter: 4}
		for _, p := range m.Players {
			p.newAgent = func() (agent, error) { return new(levelPlayer), nil }
		}
		if _, games := play(t, m, 1); len(games[0].Plies) != 5 || games[0].Reason != "adjudicated draw" {
			t.Errorf("%s: %s after %d more plies, want a draw after 5", text, games[0].Reason, len(games[0].Plies))
		}
	}
}
