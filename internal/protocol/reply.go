package protocol

import (
	"slices"
	"strconv"
	"strings"
)

// An Identity is what an engine says of itself in answer to Hello.
type Identity struct {
	Name    string
	Options []Option
}

// An Option is a setting that an engine offers.
type Option struct {
	Name string
	// Choices are the values of a combo option.
	Choices []string
}

// Read takes in an "id" or "option" line of either protocol, and ignores any other.
func (id *Identity) Read(line string) {
	words := strings.Fields(line)
	if len(words) < 2 {
		return
	}
	switch words[0] {
	case "id":
		if words[1] == "name" {
			id.Name = strings.Join(words[2:], " ")
		}
	case "option":
		if option := parseOption(words[1:]); option.Name != "" {
			id.Options = append(id.Options, option)
		}
	}
}

func parseOption(words []string) Option {
	if words[0] == "name" {
		words = words[1:]
	}
	end := slices.Index(words, "type")
	if end < 0 {
		end = len(words)
	}
	option := Option{Name: strings.Join(words[:end], " ")}
	for i := end; i+1 < len(words); i++ {
		if words[i] == "var" {
			option.Choices = append(option.Choices, words[i+1])
		}
	}
	return option
}

// Option finds an option by its name, in any case.
func (id *Identity) Option(name string) (Option, bool) {
	for _, option := range id.Options {
		if strings.EqualFold(option.Name, name) {
			return option, true
		}
	}
	return Option{}, false
}

const (
	// MateScore is the score of a mate on the board. Each move to a mate takes one from it.
	MateScore    = 30000
	farthestMate = 1000
)

// A Search is what an engine has said since "go".
type Search struct {
	// Score is in hundredths of a pawn, from the mover's view, if Scored.
	Score  int
	Scored bool
	Nodes  int64
	// Move is the choice, in the engine's dialect, or "" if it found no move.
	Move    string
	Resigns bool
}

// Read takes in a line of either protocol, and reports whether it ends the search.
func (s *Search) Read(line string) (done bool) {
	words := strings.Fields(line)
	if len(words) == 0 {
		return false
	}
	switch words[0] {
	case "info":
		s.readInfo(words[1:])
	case "nobestmove":
		return true
	case "bestmove":
		s.Resigns = slices.Contains(words, "resign")
		if len(words) > 1 && !slices.Contains([]string{"(none)", "0000", "resign"}, words[1]) {
			s.Move = words[1]
		}
		return true
	}
	return false
}

func (s *Search) readInfo(words []string) {
	if end := slices.IndexFunc(words, startsFreeText); end >= 0 {
		words = words[:end]
	}
	if nodes, ok := numberAfter(words, "nodes"); ok && nodes >= 0 {
		s.Nodes = nodes
	}
	if rank, ok := numberAfter(words, "multipv"); ok && rank > 1 {
		return
	}
	if moves, ok := numberAfter(words, "mate"); ok {
		s.Score, s.Scored = ScoreOfMate(int(max(-farthestMate, min(moves, farthestMate)))), true
		return
	}
	for _, key := range []string{"cp", "score"} {
		if score, ok := numberAfter(words, key); ok {
			s.Score, s.Scored = int(max(-MateScore, min(score, MateScore))), true
		}
	}
}

func startsFreeText(word string) bool { return word == "string" || word == "message" || word == "pv" }

// ScoreOfMate scores a mate in so many moves: 0 or fewer if the mover is the one mated.
func ScoreOfMate(moves int) int {
	if moves > 0 {
		return MateScore - min(moves, farthestMate)
	}
	return -MateScore - max(moves, -farthestMate)
}

// MovesToMate returns the moves to the mate that a score stands for, if it does.
// They are negative if the mover is the one mated.
func MovesToMate(score int) (moves int, ok bool) {
	if score > 0 {
		return MateScore - score, score >= MateScore-farthestMate
	}
	return -MateScore - score, score <= farthestMate-MateScore
}

func numberAfter(words []string, key string) (int64, bool) {
	i := slices.Index(words, key)
	if i < 0 || i+1 == len(words) {
		return 0, false
	}
	n, err := strconv.ParseInt(words[i+1], 10, 64)
	return n, err == nil
}
