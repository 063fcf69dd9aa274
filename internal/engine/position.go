package engine

import (
	"fmt"
	"slices"
	"strings"

	"chuhe/game"
	"chuhe/internal/protocol"
)

// A position is the game as the GUI last gave it.
type position struct {
	// text is what followed "position", kept to be read again under other rules.
	text string
	// state is start after the moves. Both are nil if err says what was wrong.
	start, state game.State
	moves        []game.Move
	banned       []game.Move
	err          error
}

func readPosition(g game.Game, text string) position {
	fen, moves, err := protocol.ReadPosition(text)
	if err != nil {
		return position{err: err}
	}
	p := position{text: text, start: g.Start()}
	if fen != "" {
		if p.start, err = g.Parse(fen); err != nil {
			return position{err: err}
		}
	}
	p.state = p.start.Clone()
	for i, move := range moves {
		if p.moves, err = game.PlayPly(p.state, move, p.moves); err != nil {
			return position{err: fmt.Errorf("move %d of the list: %w", i+1, err)}
		}
	}
	return p
}

// clone returns a copy for another goroutine.
func (p position) clone() position {
	if p.err == nil {
		p.start, p.state = p.start.Clone(), p.state.Clone()
	}
	return p
}

func (p position) redToMove() bool { return p.err != nil || p.state.Mover() == game.RedSeat(p.state) }

func (p position) mated() bool { return p.err == nil && len(p.state.AppendMoves(nil)) == 0 }

// allowed returns the legal moves that are not banned and, if any are wanted, are among those.
func (p position) allowed(wanted []game.Move) []game.Move {
	if p.err != nil {
		return nil
	}
	return slices.DeleteFunc(p.state.AppendMoves(nil), func(m game.Move) bool {
		return slices.Contains(p.banned, m) || len(wanted) > 0 && !slices.Contains(wanted, m)
	})
}

func (e *engine) setPosition(text string) {
	if e.position = readPosition(e.settings.game, text); e.position.err != nil {
		e.tell("position refused: " + e.position.err.Error())
	}
}

func (e *engine) ban(text string) { e.position.banned = e.readMoves("banmoves", strings.Fields(text)) }

// readMoves returns the legal moves of a list, and names the first that is not.
func (e *engine) readMoves(command string, texts []string) (moves []game.Move) {
	if e.position.err != nil {
		return nil
	}
	told := false
	for _, text := range texts {
		m, err := e.position.state.ParseMove(text)
		if err == nil {
			moves = append(moves, m)
		} else if !told {
			e.tell(command + ": " + err.Error())
			told = true
		}
	}
	return moves
}
