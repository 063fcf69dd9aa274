package banqi

import (
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/internal/testing/errtest"
)

func after(g game.Game, fen, plies string) (s game.State, err error) {
	if s = g.Start(); fen != "" {
		s, err = g.Parse(fen)
	}
	for text := range strings.FieldsSeq(plies) {
		if err == nil {
			_, err = game.PlayPly(s, text, nil)
		}
	}
	return s, err
}

func TestVerdicts(t *testing.T) {
	const apart, cycle = "G7/8/8/7a r -", "a3b3 h0g0 b3a3 g0h0 "
	for _, c := range []struct {
		game, fen, plies string
		rules            game.Rules
		want             game.Result
	}{
		{Name, "Ga6/8/8/8 r -", "a3b3", game.Rules{}, game.FirstWins},
		{Name, "Gs6/8/8/8 b -", "b3a3", game.Rules{}, game.SecondWins},
		{Name, "Ga6/8/8/7X r s1", "a3b3", game.Rules{}, game.Ongoing},
		{Name, "SSSa4/SSa5/ee6/8 r -", "", game.Rules{}, game.SecondWins},
		{Name, "SSSa4/SSa5/ee6/8 r - 60", "", game.Rules{}, game.SecondWins},
		{SimpleName, "SSSa4/SSa5/ee6/8 r -", "", game.Rules{}, game.FirstWins},
		{SimpleName, "SSa5/ee6/8/8 r -", "", game.Rules{}, game.SecondWins},
		{SimpleName, "SSSa4/SSa5/ee6/7h r -", "", game.Rules{}, game.Draw},
		{Name, apart, cycle, game.Rules{}, game.Ongoing},
		{Name, apart, cycle + cycle, game.Rules{}, game.Draw},
		{Name, apart, cycle + cycle, game.Rules{RepetitionLimit: 4}, game.Ongoing},
		{Name, apart, cycle + cycle + cycle, game.Rules{RepetitionLimit: 4}, game.Draw},
		{SimpleName, apart, cycle + cycle + cycle, game.Rules{}, game.Ongoing},
		{SimpleName, apart + " 59", "a3b3", game.Rules{}, game.Draw},
		{Name, apart + " 58", "a3b3", game.Rules{}, game.Ongoing},
		{Name, apart + " 59", "a3b3", game.Rules{}, game.Draw},
		{Name, apart + " 59", "a3b3", game.Rules{NoCaptureLimit: 180}, game.Ongoing},
		{Name, "G6X/8/8/7a r s1 59", "h3h3s", game.Rules{}, game.Ongoing},
	} {
		s, err := after(newGame(t, c.game, c.rules), c.fen, c.plies)
		if err != nil || game.Judge(s).Result != c.want {
			t.Errorf("%+v: got %+v, %v; want %v", c, game.Judge(s), err, c.want)
		}
	}
	if s, _ := after(newGame(t, Name, game.Rules{}), apart, cycle); !s.Judge(4).PathDependent || s.Judge(3).Over() {
		t.Error("a search should see a repetition within its own plies, and no other")
	}
}

func TestTheFirstFlipDecidesTheColours(t *testing.T) {
	for _, c := range []struct {
		game, flip, colour string
		red                game.Seat
	}{{Name, "c2c2H", " b ", game.First}, {Name, "c2c2h", " r ", game.Second}, {SimpleName, "c2c2h", " b ", game.First}} {
		s, err := after(newGame(t, c.game, game.Rules{}), "", c.flip)
		if err != nil || s.Mover() != game.Second || game.RedSeat(s) != c.red || !strings.Contains(s.FEN(), c.colour) {
			t.Errorf("%+v: got %s, %v; want the second seat to move, with that red seat and colour", c, s.FEN(), err)
		}
	}
}

func TestBadTextIsExplained(t *testing.T) {
	for _, c := range [][3]string{
		{"XX6/8/8/8 r G1", "", "the pool has 1 pieces for 2 covered squares"},
		{"G7/8/8/7a r s1", "", "the pool has 1 pieces for 0 covered squares"},
		{"GX6/8/8/8 r G1", "", "2 of the red general"},
		{"G7/8/8/7a - -", "", "only before the first flip"},
		{"K7/8/8/7a r -", "", "'K' on a3"},
		{"G7/8/8 r -", "", "4 ranks"},
		{"G7/8/8/7a r", "", "needs a board"},
		{"", "c2c2", "needs the letter"},
		{"", "c2c2G d2d2G", "the pool has no red general"},
		{"", "c2c2Gs", "nothing is revealed"},
		{"", "c2c4", "ranks 0 to 3"},
		{"Gs6/8/8/8 r -", "a3b3", "cannot take the black soldier"},
		{"Cs6/8/8/8 r -", "a3b3", "cannot take"},
		{"GX6/8/8/8 r s1", "a3b3", "can only be flipped"},
	} {
		_, err := after(newGame(t, Name, game.Rules{}), c[0], c[1])
		errtest.Want(t, err, c[2])
	}
}
