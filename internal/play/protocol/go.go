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

// A goCommand is what follows "go", before it is applied to the position.
type goCommand struct {
	Go
	// perft asks for a count of move sequences to this depth instead of a search.
	perft       int
	depthZero   bool
	searchMoves []string
}

// readGo takes the words of both UCI and UCCI. Unit is that of UCCI's times. The error
// names a value that was passed over as unreadable; the rest of the command still holds.
func readGo(text string, redToMove bool, unit time.Duration) (goCommand, error) {
	var g goCommand
	red, black := &g.Own, &g.Opponent
	if !redToMove {
		red, black = black, red
	}
	flags := map[string]*bool{"infinite": &g.Infinite, "ponder": &g.Ponder, "draw": &g.DrawOffered}
	// A limit of 0 or less becomes the smallest limit, since 0 would mean none.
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
		"nodes": count(&g.Nodes), "mate": count(&g.Mate), "perft": count(&g.perft),
		"depth":    func(n float64) { count(&g.Depth)(n); g.depthZero = n <= 0 },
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
		case word == "searchmoves" && g.searchMoves == nil:
			if end := slices.IndexFunc(rest, func(w string) bool { return flags[w] != nil || numbers[w] != nil }); end >= 0 {
				rest = rest[:end]
			}
			g.searchMoves = rest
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
		// Given only the opponent's clock or an increment, use that rather than think for ever.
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
