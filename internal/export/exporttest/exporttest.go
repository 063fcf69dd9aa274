// Package exporttest makes run folders for the tests of the exports.
package exporttest

import (
	"math/rand/v2"
	"testing"

	"chuhe/configs"
	"chuhe/data"
	"chuhe/internal/export"
	"chuhe/internal/store/rundir"
)

// Run returns a new run that holds the given games. Its champion has random weights.
func Run(t *testing.T, games ...*data.Game) *export.Run {
	t.Helper()
	config := configs.Default()
	config.Seed = 1
	dir, _, err := rundir.OpenOrCreate(t.TempDir(), func() (rundir.Initial, error) { return rundir.Initial{Config: config}, nil })
	if err != nil {
		t.Fatal(err)
	}
	writer := dir.NewWriter()
	defer writer.Close()
	if err := writer.Append(games); err != nil {
		t.Fatal(err)
	}
	run, err := export.OpenRun(dir.Path, func(err error) { t.Errorf("warning: %v", err) })
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// RandomGame returns a game without a result, of up to so many random moves.
func RandomGame(t *testing.T, plies int, random *rand.Rand) *data.Game {
	t.Helper()
	gameType, err := configs.Default().NewGame()
	if err != nil {
		t.Fatal(err)
	}
	g, s := &data.Game{Ending: data.Stated}, gameType.Start()
	for moves := s.AppendMoves(nil); len(moves) > 0 && len(g.Plies) < plies; moves = s.AppendMoves(nil) {
		m := moves[random.IntN(len(moves))]
		g.Plies = append(g.Plies, data.Ply{Move: m, Policy: data.Certain(m)})
		s.Play(m)
	}
	return g
}
