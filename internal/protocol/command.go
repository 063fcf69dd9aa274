package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// SplitCommand parts a line to an engine into its first word and the rest.
func SplitCommand(line string) (name, rest string) {
	const byteOrderMark = "\uFEFF"
	line = strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark))
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		return line, ""
	}
	return line[:end], strings.TrimSpace(line[end:])
}

// ReadPosition reads what follows "position". The FEN is empty for the usual start.
func ReadPosition(text string) (fen string, moves []string, err error) {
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

// ReadSetOption reads what follows "setoption", in the form of either protocol.
// The value keeps its inner spaces, as it may be a path.
func ReadSetOption(text string) (name, value string) {
	word, rest := SplitCommand(text)
	if word != "name" {
		return word, rest
	}
	var words []string
	for word, rest = SplitCommand(rest); word != "" && word != "value"; word, rest = SplitCommand(rest) {
		words = append(words, word)
	}
	return strings.Join(words, " "), rest
}
