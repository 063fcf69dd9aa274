package alphabeta

import (
	"testing"

	"chuhe/game"
)

// BenchmarkGame searches the opening and the middle of a game.
func BenchmarkGame(b *testing.B) {
	s, nodes := newSearcher(b, 1, 16<<20), 0
	for b.Loop() {
		s.Forget()
		state := position(b, "")
		for ply := 0; ply < 60 && !game.Judge(state).Over(); ply++ {
			r := s.Search(state, Request{Nodes: 20_000, Expired: never})
			nodes += r.Nodes
			state.Play(r.Lines[0].Moves[0])
		}
	}
	b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
}
