package protocol

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// MateScore is the score of a mate on the board. Each move to a mate takes one from it.
	MateScore    = 30000
	farthestMate = 1000
	// pawnsPerHorse converts UCCI's scores, in which a horse is 100.
	pawnsPerHorse = 4
	// A mate is elephantEyeMate less its plies in most UCCI engines, and cecpMate plus its moves in CECP.
	elephantEyeMate = 10_000
	cecpMate        = 100_000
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
	// ClaimsDraw means that it holds the game to be drawn already.
	ClaimsDraw bool
}

// Read takes in a line of UCI or UCCI, and reports whether it ends the search.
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
	if rank, ok := numberAfter(words, "multipv"); ok && rank > 1 || slices.ContainsFunc(words, marksBound) {
		return
	}
	if moves, ok := numberAfter(words, "mate"); ok {
		s.Score, s.Scored = ScoreOfMate(int(max(-farthestMate, min(moves, farthestMate)))), true
		return
	}
	if score, ok := numberAfter(words, "cp"); ok {
		s.Score, s.Scored = int(max(-MateScore, min(score, MateScore))), true
	} else if score, ok := numberAfter(words, "score"); ok {
		s.Score, s.Scored = fromUCCI(int(max(-MateScore, min(score, MateScore)))), true
	}
}

func marksBound(word string) bool { return word == "lowerbound" || word == "upperbound" }

// fromUCCI converts a score that comes with no unit.
func fromUCCI(score int) int {
	const longestMate = 100 // plies; further ones stand for wins by rule
	if _, mate := MovesToMate(score); mate {
		return score
	}
	switch plies := elephantEyeMate - max(score, -score); {
	case plies < 0 || plies >= longestMate:
		return short(score * pawnsPerHorse)
	case score > 0:
		return ScoreOfMate(max((plies+1)/2, 1))
	default:
		return ScoreOfMate(-plies / 2)
	}
}

// short keeps a score from reading as a mate.
func short(score int) int {
	const most = MateScore - farthestMate - 1
	return max(-most, min(score, most))
}

// ReadCECP is Read for CECP, whose results name Red as White.
func (s *Search) ReadCECP(line string, redToMove bool) (done bool) {
	words := strings.Fields(line)
	if len(words) == 0 {
		return false
	}
	switch words[0] {
	case "move":
		s.Move = strings.Join(words[1:], "")
	case "resign":
		s.Resigns = true
	case "1-0", "0-1":
		s.Resigns = (words[0] == "0-1") == redToMove
	case "1/2-1/2":
		s.ClaimsDraw = true
	default:
		var depth string
		var score, centiseconds int
		var nodes int64
		if _, err := fmt.Sscan(line, &depth, &score, &centiseconds, &nodes); err == nil && depth[0] >= '0' && depth[0] <= '9' {
			s.readThinking(score, nodes, strings.HasSuffix(line, "!") || strings.HasSuffix(line, "?"))
		}
		return false
	}
	return true
}

func (s *Search) readThinking(score int, nodes int64, bound bool) {
	s.Nodes = max(nodes, 0)
	switch {
	case bound:
		return
	case score > cecpMate:
		s.Score = ScoreOfMate(score - cecpMate)
	case score <= -cecpMate:
		s.Score = ScoreOfMate(score + cecpMate)
	default:
		s.Score = short(score)
	}
	s.Scored = true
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
