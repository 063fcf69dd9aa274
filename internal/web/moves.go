package web

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"chuhe/data/record"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

// A moveName is a move as squares, and as it is written in each language.
type moveName struct {
	Squares string `json:"squares"`
	English string `json:"en"`
	Chinese string `json:"zh"`
}

func nameOf(s game.State, m game.Move) moveName {
	squares := s.MoveText(m)
	if p, ok := s.(*xiangqi.Position); ok {
		return moveName{squares, record.WXF.MoveText(p, m), record.Chinese.MoveText(p, m)}
	}
	text := squares[:2]
	if to := squares[2:]; to != text {
		text += "-" + to
	}
	return moveName{squares, text, text}
}

var twoSquares = regexp.MustCompile(`^([a-i]\d)-?([a-i]\d)$`)

// parseMove reads a move without the letters of revealed pieces, since the deal decides those.
func parseMove(s game.State, text string) (m game.Move, err error) {
	if p, ok := s.(*xiangqi.Position); ok {
		m, err = record.ParseMove(p, text)
	} else {
		m, err = s.ParseMove(text)
	}
	if err == nil {
		return m, nil
	}
	refused := refusal{errors.New(err.Error()), http.StatusBadRequest, "notAMove", []string{text}}
	if squares := twoSquares.FindStringSubmatch(strings.ToLower(text)); squares != nil {
		refused.code, refused.args = whyIllegal(frameOf(s), squares[1], squares[2])
	} else if _, coded := err.(coder); coded { //nolint:errorlint // only the error's own code says what it is
		return 0, err
	}
	return 0, refused
}

// whyIllegal returns the code of a refused move, by what the board shows.
func whyIllegal(f frame, from, to string) (code string, args []string) {
	mover, target := f.letterOn(from), f.letterOn(to)
	switch {
	case mover == "" || target == "":
		return "offBoard", nil
	case mover == ".":
		return "noPiece", []string{from}
	case f.Check:
		return "stillInCheck", []string{from, mover, to}
	case target != "." && from != to:
		return "cannotTake", []string{from, mover, to, target}
	}
	return "cannotMove", []string{from, mover, to}
}
