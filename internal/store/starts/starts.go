// Package starts is a user's own positions for self-play to begin from, and their file.
package starts

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/store/safetensors"
)

const (
	version = 1
	// maxPlies leaves a pair of the longest games room in a worker's batch.
	maxPlies  = 1000
	maxStarts = 1_000_000
)

// A Start converts to and from opening.Opening.
type Start struct {
	// FEN is the position before Moves, or "" for the usual one.
	FEN   string      `json:"fen,omitempty"`
	Moves []game.Move `json:"moves"`
}

// A List never changes once it is in use.
type List struct {
	Version int     `json:"version"`
	Starts  []Start `json:"starts"`
}

// New returns a list, if a game can go on from each of the starts.
func New(starts []Start, g game.Game) (*List, error) {
	if len(starts) == 0 || len(starts) > maxStarts {
		return nil, fmt.Errorf("it has %d starts, outside 1 to %d", len(starts), maxStarts)
	}
	for i, s := range starts {
		if err := s.check(g); err != nil {
			return nil, fmt.Errorf("start %d: %w", i+1, err)
		}
	}
	return &List{version, slices.Clone(starts)}, nil
}

// Game returns the start as a game with no targets.
func (s Start) Game() *data.Game {
	g := &data.Game{Start: s.FEN}
	for _, m := range s.Moves {
		g.Plies = append(g.Plies, data.Ply{Move: m})
	}
	return g
}

func (s Start) check(g game.Game) error {
	if len(s.Moves) > maxPlies {
		return fmt.Errorf("it has %d plies, more than %d", len(s.Moves), maxPlies)
	}
	state, err := s.Game().Replay(g, nil)
	switch {
	case err != nil:
		return err
	case state.Mover() == game.Chance:
		return errors.New("it ends before a covered piece is shown")
	case game.Judge(state).Over():
		return fmt.Errorf("the game is already over (%s)", game.Judge(state).Reason)
	}
	return nil
}

// Encode returns the list's file.
func (l *List) Encode() []byte {
	text, _ := json.Marshal(l) // strings and ints cannot fail
	return append(text, '\n')
}

// Decode reads a list's file. Its error completes "the file is".
func Decode(text []byte, g game.Game) (*List, error) {
	var stored List
	switch err := json.Unmarshal(text, &stored); {
	case stored.Version > version:
		return nil, fmt.Errorf("%w: its format is version %d, so upgrade", safetensors.ErrNewer, stored.Version)
	case err != nil:
		return nil, fmt.Errorf("damaged: %w", err)
	}
	l, err := New(stored.Starts, g)
	if err != nil {
		return nil, fmt.Errorf("not fit for the run: %w", err)
	}
	return l, nil
}
