package game

import (
	"fmt"
	"slices"
	"strings"
)

// PlayPly plays a player's move and what it reveals, from one word: the move's
// text, then a letter for each outcome of chance, as in "b2b9Pn". It appends the
// moves to dst. After an error, s is as it was.
func PlayPly(s State, text string, dst []Move) ([]Move, error) {
	action, letters := text, ""
	if _, chance := s.(ChanceState); chance {
		if end := strings.LastIndexAny(text, "0123456789") + 1; end > 0 {
			action, letters = text[:end], text[end:]
		}
	}
	m, err := s.ParseMove(action)
	start := len(dst)
	for err == nil {
		s.Play(m)
		dst = append(dst, m)
		if s.Mover() != Chance {
			if letters == "" {
				return dst, nil
			}
			err = fmt.Errorf("%.20q: nothing is revealed that %.10q could stand for", text, letters)
			break
		}
		// A game may let the last letter be missing, for a piece that the reader did not see.
		n := min(len(letters), 1)
		if m, err = s.ParseMove(letters[:n]); err != nil {
			err = fmt.Errorf("%.20q: %w", text, err)
		}
		letters = letters[n:]
	}
	for range dst[start:] {
		s.Undo()
	}
	return dst[:start], err
}

// PlyTexts plays moves, and returns a word for each ply as PlayPly reads it. It
// stops with an error at an illegal move.
func PlyTexts(s State, moves []Move) ([]string, error) {
	var texts []string
	legal := make([]Move, 0, MaxMoves)
	for _, m := range moves {
		if unseen, ok := Unseen(s); !slices.Contains(s.AppendMoves(legal), m) && (!ok || m != unseen) {
			ply := len(texts) + 1
			if s.Mover() == Chance {
				ply--
			}
			return nil, fmt.Errorf("ply %d: %q is illegal", ply, s.MoveText(m))
		}
		texts = AppendPlayed(texts, s, m)
	}
	return texts, nil
}

// AppendPlayed plays a legal move and adds it to a list of plies. An outcome of chance extends the last one.
func AppendPlayed(texts []string, s State, m Move) []string {
	if s.Mover() != Chance || len(texts) == 0 {
		texts = append(texts, "")
	}
	texts[len(texts)-1] += s.MoveText(m)
	s.Play(m)
	return texts
}

// Unseen returns the outcome that stands for one that is kept from a player, if
// such an outcome is pending. It may be played on any view, and its text is empty.
func Unseen(s State) (Move, bool) {
	if secret, ok := s.(interface{ Unseen() (Move, bool) }); ok {
		return secret.Unseen()
	}
	return 0, false
}
