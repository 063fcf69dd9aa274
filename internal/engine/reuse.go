package engine

import (
	"slices"
	"strings"

	"chuhe/game"
)

// movesTo returns the moves that lead from p to next, if next continues the same game.
func (p position) movesTo(next position) ([]game.Move, bool) {
	if p.state == nil {
		return nil, false
	}
	if _, private := p.state.(game.PrivateState); private && p.state.Mover() != next.state.Mover() {
		return nil, false
	}
	if n := len(p.moves); n <= len(next.moves) && slices.Equal(p.moves, next.moves[:n]) && p.start.FEN() == next.start.FEN() {
		return next.moves[n:], true
	}
	// UCCI GUIs start anew from each capture, before which no history matters.
	if _, chance := p.state.(game.ChanceState); chance || !followsCapture(next.start) {
		return nil, false
	}
	const ourMoveAndTheReply = 2
	path, ok := pathToCapture(p.state, next.start.Key(), ourMoveAndTheReply)
	return append(path, next.moves...), ok
}

// pathToCapture looks for a few plies from s that end in a capture and the position with key.
func pathToCapture(s game.State, key uint64, plies int) ([]game.Move, bool) {
	if s.Key() == key && followsCapture(s) {
		return nil, true
	}
	if plies == 0 {
		return nil, false
	}
	for _, m := range s.AppendMoves(nil) {
		s.Play(m)
		rest, ok := pathToCapture(s, key, plies-1)
		s.Undo()
		if ok {
			return append([]game.Move{m}, rest...), true
		}
	}
	return nil, false
}

func followsCapture(s game.State) bool {
	const pliesWithoutCapture = 4
	return strings.Fields(s.FEN())[pliesWithoutCapture] == "0"
}
