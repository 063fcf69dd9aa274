package search

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"chuhe/game"
	"chuhe/internal/numeric/tunable"
	"chuhe/internal/play/alphabeta"
	"chuhe/mcts"
)

// The searches. Auto stands for the one that [Settings.For] picks.
const (
	Auto      = "auto"
	MCTS      = "mcts"
	AlphaBeta = "alphabeta"
)

// Settings choose a search and hold its constants.
type Settings struct {
	// Tables is where the endgame tables are, as [endgame.Open] takes it.
	Tables string
	// named is the search that was asked for, and implied the one whose constants were set. Either may be empty.
	named, implied string
	tree           mcts.Params
	alphaBeta      alphabeta.Params
}

// Defaults returns the settings for strongest play.
func Defaults() Settings {
	return Settings{tree: mcts.PlayParams(), alphaBeta: tunable.Defaults[alphabeta.Params]()}
}

// Strongest returns the defaults, with the game's stronger search.
func Strongest(g game.Game) Settings { return Defaults().For(g) }

// Search returns the name of the search.
func (s Settings) Search() string { return cmp.Or(s.named, s.implied, Auto) }

// For settles Auto as the stronger search that plays the game.
func (s Settings) For(g game.Game) Settings {
	if s.Search() == Auto {
		if s.named = MCTS; alphabeta.Plays(g) {
			s.named = AlphaBeta
		}
	}
	return s
}

// Check refuses a search that does not play the game.
func (s Settings) Check(g game.Game) error {
	if s.Search() == AlphaBeta && !alphabeta.Plays(g) {
		return fmt.Errorf("the alphabeta search plays only xiangqi: use mcts for %s", g.Name())
	}
	return nil
}

// Constants returns those of the search, which are MCTS's under Auto. Setting one changes s.
func (s *Settings) Constants() []tunable.Constant { return s.ConstantsOf(s.Search()) }

// ConstantsOf returns one search's constants. Setting one changes s, but not its choice of search.
func (s *Settings) ConstantsOf(search string) []tunable.Constant {
	if search == AlphaBeta {
		return tunable.List(&s.alphaBeta)
	}
	return tunable.List(&s.tree)
}

// Set changes "search", or a constant by its name, such as "first_play".
func (s *Settings) Set(name, text string) error {
	if name == "search" {
		return s.choose(strings.ToLower(text))
	}
	known := ""
	for _, search := range []string{MCTS, AlphaBeta} {
		known += "; for " + search + ":"
		for _, c := range s.ConstantsOf(search) {
			if known += " " + c.Name; c.Name == name {
				return s.setConstant(search, c, text)
			}
		}
	}
	return fmt.Errorf("search setting %q is unknown: use search%s", name, known)
}

func (s *Settings) choose(search string) error {
	switch {
	case !slices.Contains([]string{Auto, MCTS, AlphaBeta}, search):
		return fmt.Errorf("search is %q: use auto, mcts or alphabeta", search)
	case search == Auto:
		search = ""
	case s.implied != "" && s.implied != search:
		return fmt.Errorf("search=%s does not go with a setting of %s", search, s.implied)
	}
	s.named = search
	return nil
}

func (s *Settings) setConstant(search string, c tunable.Constant, text string) error {
	if chosen := s.Search(); chosen != Auto && chosen != search {
		return fmt.Errorf("%s is a setting of %s, and the search is %s", c.Name, search, chosen)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("%s is %q, which is not a number", c.Name, text)
	}
	s.implied = search
	return c.Set(value)
}
