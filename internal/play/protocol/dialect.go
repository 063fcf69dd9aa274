// Package protocol holds the engine's front end for each protocol: UCI, UCCI, CECP and
// MGTP. A front end turns lines of text into neutral requests to an [Engine], and
// words the answers. The referee's end is in package external, which shares the
// limits, the scores and the texts of moves. Nothing here knows of processes.
package protocol

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"chuhe/game"
)

// A Dialect is a protocol together with its way of numbering ranks.
type Dialect string

const (
	// UCI has ranks 0 to 9, as Pikafish speaks it.
	UCI Dialect = "uci"
	// UCI10 is UCI with ranks 1 to 10, as Fairy-Stockfish speaks it.
	UCI10 Dialect = "uci10"
	// UCCI has ranks 0 to 9.
	UCCI Dialect = "ucci"
	// CECP is XBoard's protocol, with ranks 0 to 9.
	CECP Dialect = "cecp"
	// MGTP is the protocol of banqi's tournaments.
	MGTP Dialect = "mgtp"
)

// ParseDialect reads a dialect's name.
func ParseDialect(name string) (Dialect, error) {
	switch d := Dialect(strings.ToLower(name)); d {
	case UCI, UCI10, UCCI, CECP, MGTP:
		return d, nil
	}
	return "", fmt.Errorf("%q is unknown: use uci (ranks 0-9), uci10 (ranks 1-10), ucci, cecp or mgtp", name)
}

var (
	ranksFrom0 = regexp.MustCompile(`^([a-i])(\d)([a-i])(\d)$`)
	ranksFrom1 = regexp.MustCompile(`^([a-i])([1-9]|10)([a-i])([1-9]|10)$`)
)

// WriteMove turns an ICCS move into the dialect's text.
func (d Dialect) WriteMove(iccs string) string {
	if d == UCI10 {
		if parts := ranksFrom0.FindStringSubmatch(iccs); parts != nil {
			return shiftRanks(parts, 1)
		}
	}
	return iccs
}

// ReadMove turns the dialect's text into ICCS. It is for the game to say whether
// the result is a move.
func (d Dialect) ReadMove(text string) (string, error) {
	if d != UCI10 {
		return text, nil
	}
	parts := ranksFrom1.FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return "", fmt.Errorf("%.20q is not a move with ranks 1 to 10", text)
	}
	return shiftRanks(parts, -1), nil
}

// ParseMove reads a legal move in the dialect.
func (d Dialect) ParseMove(s game.State, text string) (game.Move, error) {
	iccs, err := d.ReadMove(text)
	if err != nil {
		return 0, err
	}
	return s.ParseMove(iccs)
}

func shiftRanks(parts []string, by int) string {
	from, _ := strconv.Atoi(parts[2])
	to, _ := strconv.Atoi(parts[4])
	return parts[1] + strconv.Itoa(from+by) + parts[3] + strconv.Itoa(to+by)
}
