package external_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"chuhe/game"
	"chuhe/internal/engine"
	"chuhe/internal/match/arena"
	"chuhe/internal/store/rundir"
	"chuhe/internal/testing/errtest"
	"chuhe/internal/testing/nntest"
)

const realFlag = "-real-engine"

// runReal is Chuhe's own engine, which logs what it hears.
func runReal(network, logPath string) {
	log, err := os.Create(logPath)
	if err == nil {
		commands := io.MultiReader(strings.NewReader("setoption name Hash value 1\n"), io.TeeReader(os.Stdin, log))
		err = engine.Run(context.Background(), engine.Config{Network: network, Load: rundir.LoadNetwork}, commands, os.Stdout)
	}
	if err != nil {
		panic(err)
	}
}

// realSpec returns the spec of Chuhe's engine for a game, and the file where it logs what it hears.
func realSpec(t *testing.T, name string) (g game.Game, spec, log string) {
	t.Helper()
	g, network := nntest.Small(t, name)
	path := filepath.Join(t.TempDir(), "net")
	self, err := os.Executable()
	if err == nil {
		err = network.Save(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return g, fmt.Sprintf(`engine="%s" %s "%s" "%[3]s.log",timeout=2m,margin=2m,`, self, realFlag, path), path + ".log"
}

func TestOutsideEnginesOfBanqi(t *testing.T) {
	for settings, heard := range map[string]string{"clock=20ms": "11 flip ", "protocol=uci,nodes=10": "position fen "} {
		g, text, log := realSpec(t, "banqi")
		m := newMatchOf(t, g, text+settings, "random")
		m.Adjudication.MaxMoves = 25
		m.Book = book(t, g, "startpos\nX7/8/C1X1g3/4S1sG b R1H1")
		_, games := play(t, m, 4)
		for _, p := range games {
			if p.Fault != "" {
				t.Errorf("%s: %s, want no forfeit", settings, p.Ending())
			}
		}
		if len(m.Book) != 2 || len(logged(t, log, heard)) < 10 {
			t.Errorf("%s: the engine heard %s, want %q ten times or more", settings, logged(t, log, ""), heard)
		}
	}
	g, text, _ := realSpec(t, "banqi")
	_, err := arena.Load(t.Context(), spec(t, text+"nodes=10"), g)
	errtest.Want(t, err, "no limit but a clock")
}

func TestAJieqiEngineHearsOnlyItsView(t *testing.T) {
	g, text, log := realSpec(t, "jieqi")
	m := newMatchOf(t, g, text+"protocol=uci,nodes=10", "random")
	m.Adjudication.MaxMoves = 10
	m.Book = book(t, g, "b2b9Pn h7h0cR")
	_, games := play(t, m, 2)
	heard := map[string]bool{}
	for _, moves := range logged(t, log, "position startpos moves") {
		heard[strings.Join(strings.Fields(moves)[:2], " ")] = true
	}
	if want := map[string]bool{"b2b9Pn h7h0c": true, "b2b9P h7h0cR": true}; !reflect.DeepEqual(heard, want) || games[0].Fault+games[1].Fault != "" {
		t.Errorf("the engine heard %v; the games ended in %s and %s, want %v and no forfeit", heard, games[0].Ending(), games[1].Ending(), want)
	}
}
