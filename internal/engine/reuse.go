package engine

import (
	"slices"
	"strings"

	"chuhe/game"
	"chuhe/internal/play/protocol"
)

// movesBetween returns the moves that lead from p to next, if next continues the same game.
func movesBetween(p, next protocol.Position) ([]game.Move, bool) {
	if p.State == nil {
		return nil, false
	}
	if _, private := p.State.(game.PrivateState); private && p.State.Mover() != next.State.Mover() {
		return nil, false
	}
	if n := len(p.Moves); n <= len(next.Moves) && slices.Equal(p.Moves, next.Moves[:n]) && p.Start.FEN() == next.Start.FEN() {
		return next.Moves[n:], true
	}
	// UCCI GUIs start anew from each capture, before which no history matters.
	if _, chance := p.State.(game.ChanceState); chance || !followsCapture(next.Start) {
		return nil, false
	}
	const ourMoveAndTheReply = 2
	path, ok := pathToCapture(p.State, next.Start.Key(), ourMoveAndTheReply)
	return append(path, next.Moves...), ok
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
