package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Go is a command to search, as the engine reads it.
type Go struct {
	Limits
	// Mate asks for a mate in so many moves.
	Mate int
	// Perft asks for a count of move sequences to this depth instead of a search.
	Perft int
	// Infinite holds the answer back until "stop", and Ponder until that or "ponderhit".
	Infinite, Ponder bool
	DrawOffered      bool
	// NoSearch is UCCI's "go depth 0", which is answered with no move.
	NoSearch    bool
	SearchMoves []string
}

// ReadGo reads what follows "go", taking the words of both protocols. Unit is
// that of UCCI's times. The error names a value that was passed over as
// unreadable; the rest of the command holds all the same.
func (d Dialect) ReadGo(text string, redToMove bool, unit time.Duration) (Go, error) {
	var g Go
	red, black := &g.Own, &g.Opponent
	if !redToMove {
		red, black = black, red
	}
	flags := map[string]*bool{"infinite": &g.Infinite, "ponder": &g.Ponder, "draw": &g.DrawOffered}
	// A limit of 0 or less is the least there is, never the lack of one.
	count := func(field *int) func(float64) {
		return func(n float64) { *field = int(max(1, min(n, math.MaxInt32))) }
	}
	span := func(field *time.Duration, unit, least time.Duration) func(float64) {
		const longest = 1000 * 24 * time.Hour
		return func(n float64) { *field = time.Duration(max(float64(least), min(n*float64(unit), float64(longest)))) }
	}
	movesToGo := func(c *Clock) func(float64) {
		return func(n float64) { c.MovesToGo = int(max(0, min(n, math.MaxInt32))) }
	}
	const ms = time.Millisecond
	numbers := map[string]func(float64){
		"nodes": count(&g.Nodes), "mate": count(&g.Mate), "perft": count(&g.Perft),
		"depth":    func(n float64) { count(&g.Depth)(n); g.NoSearch = d == UCCI && n <= 0 },
		"movetime": span(&g.MoveTime, ms, ms),
		"wtime":    span(&red.Left, ms, ms), "winc": span(&red.Increment, ms, 0),
		"btime": span(&black.Left, ms, ms), "binc": span(&black.Increment, ms, 0),
		"time": span(&g.Own.Left, unit, ms), "increment": span(&g.Own.Increment, unit, 0),
		"opptime": span(&g.Opponent.Left, unit, ms), "oppincrement": span(&g.Opponent.Increment, unit, 0),
		"movestogo": movesToGo(&g.Own), "oppmovestogo": movesToGo(&g.Opponent),
	}

	var unreadable error
	words := strings.Fields(text)
	for i, word := range words {
		switch rest := words[i+1:]; {
		case flags[word] != nil:
			*flags[word] = true
		case word == "searchmoves" && g.SearchMoves == nil:
			if end := slices.IndexFunc(rest, func(w string) bool { return flags[w] != nil || numbers[w] != nil }); end >= 0 {
				rest = rest[:end]
			}
			g.SearchMoves = rest
		case numbers[word] == nil, word == "depth" && len(rest) > 0 && rest[0] == "infinite":
		default:
			if n, ok := firstNumber(rest); ok {
				numbers[word](n)
			} else {
				unreadable = fmt.Errorf("%s needs a number", word)
			}
		}
	}
	if g.Own.Left == 0 {
		// With only the opponent's clock to go by, that is safer than thinking for ever.
		g.Own.Left = cmp.Or(g.Opponent.Left, g.Own.Increment)
	}
	if g.Own.Left == 0 {
		g.Own = Clock{}
	}
	return g, unreadable
}

func firstNumber(words []string) (float64, bool) {
	if len(words) == 0 {
		return 0, false
	}
	n, err := strconv.ParseFloat(words[0], 64)
	return n, (err == nil || errors.Is(err, strconv.ErrRange)) && !math.IsNaN(n)
}
