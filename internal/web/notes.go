package web

import (
	"errors"
	"slices"
	"time"

	"chuhe/data"
	"chuhe/game"
	"chuhe/internal/play/review"
	"chuhe/internal/play/search"
)

// preferredMoves is how many of a stored policy's moves are shown.
const preferredMoves = 3

// notes are what is known of a ply beyond what PGN holds. Browsers store them as part of a [savedGame].
type notes struct {
	// Clocks is what each seat had left when it was played.
	Clocks [2]time.Duration `json:"clocks,omitzero"`
	Search *searchNote      `json:"search,omitempty"`
	Review *reviewNote      `json:"review,omitempty"`
	// Ending is a result that the game had here by its players' or its record's word.
	Ending *ending `json:"ending,omitempty"`
}

type ending struct {
	Result game.Result `json:"result"`
	Reason string      `json:"reason"`
}

// A searchNote is what the search that chose a move thought of the position before it.
type searchNote struct {
	Value     float32     `json:"value"`
	Preferred []moveShare `json:"preferred,omitempty"`
}

type moveShare struct {
	Move  game.Move `json:"move"`
	Share float32   `json:"share"`
}

func searchNoteOf(searched *data.Ply) *searchNote {
	note := &searchNote{Value: searched.Value}
	for i, m := range searched.Policy.Moves[:min(searched.Policy.Len, preferredMoves)] {
		note.Preferred = append(note.Preferred, moveShare{m, searched.Policy.Probability(i)})
	}
	return note
}

// A reviewNote is a [review.Judgement], and the network that made it.
type reviewNote struct {
	Network string      `json:"network"`
	Best    score       `json:"best"`
	Played  score       `json:"played"`
	Line    []game.Move `json:"line"`
	Forced  bool        `json:"forced,omitempty"`
}

type score struct {
	Value float32 `json:"value"`
	Mate  int     `json:"mate,omitempty"`
	Exact bool    `json:"exact,omitempty"`
}

func reviewNoteOf(j review.Judgement, before game.State, network string) *reviewNote {
	scoreOf := func(l search.Line) score { return score{l.Value, l.Mate, l.Exact} }
	note := &reviewNote{Network: network, Best: scoreOf(j.Best), Played: scoreOf(j.Played), Forced: j.Forced}
	for _, m := range review.Shown(before, j.Best.Moves) {
		note.Line = append(note.Line, m)
	}
	return note
}

func (r *reviewNote) judgement() review.Judgement {
	lineOf := func(s score, moves []game.Move) search.Line {
		return search.Line{Moves: moves, Value: s.Value, Mate: s.Mate, Exact: s.Exact}
	}
	return review.Judgement{Best: lineOf(r.Best, r.Line), Played: lineOf(r.Played, nil), Forced: r.Forced}
}

var errBadNote = errors.New("a note of the saved game does not fit its move")

// checkNotes sees that the moves in the notes of all plies after n are legal. s is the state after n.
func checkNotes(n *node, s game.State) error {
	for _, child := range n.children {
		if child.Search != nil && slices.ContainsFunc(child.Search.Preferred, func(p moveShare) bool { return !isLegal(s, []game.Move{p.Move}) }) ||
			child.Review != nil && (len(child.Review.Line) == 0 || !isLegal(s, child.Review.Line)) {
			return errBadNote
		}
		for _, m := range child.moves {
			s.Play(m)
		}
		if err := checkNotes(child, s); err != nil {
			return err
		}
		undo(s, len(child.moves))
	}
	return nil
}

func isLegal(s game.State, moves []game.Move) bool {
	s = s.Clone()
	for _, m := range moves {
		if !slices.Contains(s.AppendMoves(nil), m) {
			return false
		}
		s.Play(m)
	}
	return true
}
