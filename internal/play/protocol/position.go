package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"chuhe/game"
)

// A Position is a game so far, as a client gave it.
type Position struct {
	// State is Start after the moves. Both are nil if Err says what was wrong.
	Start, State game.State
	Moves        []game.Move
	Err          error

	// game, dialect and text are what it was read from.
	game    game.Game
	dialect Dialect
	text    string
	banned  []game.Move
}

// ReadPosition reads what follows UCI's "position".
func ReadPosition(g game.Game, text string) Position { return UCI.readPosition(g, text) }

func (d Dialect) readPosition(g game.Game, text string) Position {
	fen, moves, err := splitPosition(text)
	if err != nil {
		return Position{Err: err}
	}
	p := Position{game: g, dialect: d, text: text, Start: g.Start()}
	if fen != "" {
		if p.Start, err = g.Parse(fen); err != nil {
			return Position{Err: err}
		}
	}
	p.State = p.Start.Clone()
	for i, move := range moves {
		if move, err = d.ReadMove(move); err == nil {
			p.Moves, err = game.PlayPly(p.State, move, p.Moves)
		}
		if err != nil {
			return Position{Err: fmt.Errorf("move %d of the list: %w", i+1, err)}
		}
	}
	return p
}

// under returns a copy that shares no state, under the rules of g.
func (p Position) under(g game.Game) Position {
	switch {
	case p.Err != nil:
	case p.game == g:
		p.Start, p.State = p.Start.Clone(), p.State.Clone()
	default:
		reread := p.dialect.readPosition(g, p.text)
		reread.banned = p.banned
		return reread
	}
	return p
}

func (p Position) redToMove() bool { return p.Err != nil || p.State.Mover() == game.RedSeat(p.State) }

// allowed returns the legal moves that are not banned and, if any are wanted, are among those.
func (p Position) allowed(wanted []game.Move) []game.Move {
	if p.Err != nil {
		return nil
	}
	return slices.DeleteFunc(p.State.AppendMoves(nil), func(m game.Move) bool {
		return slices.Contains(p.banned, m) || len(wanted) > 0 && !slices.Contains(wanted, m)
	})
}

// splitPosition returns an empty FEN for the usual start.
func splitPosition(text string) (fen string, moves []string, err error) {
	words := strings.Fields(text)
	if i := slices.Index(words, "moves"); i >= 0 {
		words, moves = words[:i], words[i+1:]
	}
	switch {
	case len(words) == 1 && words[0] == "startpos":
		return "", moves, nil
	case len(words) == 1 && words[0] == "fen":
		return "", nil, errors.New("the FEN is missing")
	case len(words) > 1 && words[0] == "fen":
		return strings.Join(words[1:], " "), moves, nil
	}
	return "", nil, fmt.Errorf("%.60q is neither startpos nor fen and a FEN", strings.Join(words, " "))
}
