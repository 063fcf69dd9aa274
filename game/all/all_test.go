package all

import (
	"testing"

	"chuhe/game"
	"chuhe/game/gametest"
	"chuhe/internal/testing/errtest"
)

// TestConformance holds every game to the contract of package game, over seeded random play.
func TestConformance(t *testing.T) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			g, err := Find(name, game.Rules{})
			if err != nil || g.Name() != name {
				t.Fatal(err)
			}
			gametest.Check(t, g)
		})
	}
}

func TestRegisterRefusesANameThatIsTakenOrOdd(t *testing.T) {
	for _, name := range []string{Default, "Connect 4", ""} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%q was registered", name)
				}
			}()
			Register(name, nil)
		}()
	}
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
		_, err := Find(c.game, c.rules)
		errtest.Want(t, err, name)
	}
}
