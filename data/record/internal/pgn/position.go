package pgn

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"chuhe/data/record/internal/notation"
	"chuhe/game/xiangqi"
)

// This file reads a position as people copy it: from an engine's command, a web address or a puzzle's caption.

// gap is a space, or what stands for one in an address.
const gap = `(?:[ \t_+,，\x{A0}\x{3000}]|%20)`

var (
	fenBoard = regexp.MustCompile(`^(?:\S*[=/:：?#])??((?:[a-zA-Z1-9]{1,9}(?:/|%2[fF])){9}[a-zA-Z1-9]{1,9})(?:\[\]|%5[bB]%5[dD])?`)
	fenField = regexp.MustCompile(`^` + gap + `*([^\s_+,，\x{A0}\x{3000}%&]+)`)
	// A caption names the side to move in words. Its first group is Black.
	caption = regexp.MustCompile(`(?i)(黑[方棋]?[先走]|black to (?:move|play))|[红紅][方棋]?[先走]|(?:red|white) to (?:move|play)`)
	// A FEN may be wrapped onto the next line just before its side to move.
	wrappedSide = regexp.MustCompile(`^[ \t]*\r?\n[ \t]*([wrb])(?:\s*$|[ \t]*[\r\n]| +(?:-|\d+ |moves))`)
	counter     = regexp.MustCompile(`^(-|\d+)$`)
	movesWord   = regexp.MustCompile(`^` + gap + `*moves\b`)

	sideWords = map[string]string{
		"w": "w", "r": "w", "red": "w", "white": "w", "红": "w", "紅": "w", "红方": "w", "紅方": "w",
		"b": "b", "black": "b", "黑": "b", "黑方": "b",
	}
)

// cutFEN reads the position with which text begins, and returns it as a plain FEN. The title may name the side to move.
// A word that should be the side and is none stays in the FEN, which is then refused.
func cutFEN(text, title string) (fen, rest string, found bool) {
	board := fenBoard.FindStringSubmatch(text)
	if board == nil {
		return "", text, false
	}
	side, rest := cutSide(text[len(board[0]):], title)
	fields := []string{strings.NewReplacer("%2f", "/", "%2F", "/").Replace(board[1]), side}
	for field := fenField.FindStringSubmatch(rest); field != nil && counter.MatchString(field[1]); field = fenField.FindStringSubmatch(rest) {
		fields, rest = append(fields, field[1]), rest[len(field[0]):]
	}
	return strings.Join(fields, " "), rest[len(movesWord.FindString(rest)):], true
}

func cutSide(text, title string) (side, rest string) {
	sideOf := func(match []int) string { return [...]string{"w", "b"}[min(match[2]+1, 1)] }
	titled := caption.FindStringSubmatchIndex(title)
	if match := caption.FindStringSubmatchIndex(text); match != nil {
		before := text[:match[0]]
		if strings.Trim(before, " \t\r\n\u00a0\u3000,，(（【[") == "" && (titled == nil || !strings.ContainsAny(before, "\r\n")) {
			return sideOf(match), strings.TrimLeft(text[match[1]:], "行走胜勝和负負)）】].。")
		}
	}
	if field := fenField.FindStringSubmatch(text); field != nil {
		word := strings.Map(notation.Narrow, field[1])
		if side = sideWords[strings.ToLower(strings.Trim(word, `()[]【】."`))]; side != "" || !beginsMoves(word) {
			return cmp.Or(side, word), text[len(field[0]):]
		}
	}
	if match := wrappedSide.FindStringSubmatchIndex(text); match != nil {
		return sideWords[text[match[2]:match[3]]], text[match[3]:]
	}
	if titled != nil {
		return sideOf(titled), text
	}
	return "w", text
}

// beginsMoves reports whether a word may follow a board that has no side to move.
func beginsMoves(word string) bool {
	_, move := notation.Scan([]rune(word))
	return move > 0 || word == "moves" || strings.ContainsAny(word[:1], "0123456789-{;*")
}

// bareFEN takes a position that stands before its moves with no name, given its first word.
func (p *parser) bareFEN(word []rune) bool {
	const shortest, lookahead = len("3k5/9/9/9/9/9/9/9/9/4K4"), 96
	isStart := len(word) == len("startpos") && string(word) == "startpos"
	if len(word) < shortest && !isStart || p.stage != betweenGames && (p.tagged || p.line.begun) {
		return false
	}
	after := ""
	if p.sign != endOfText {
		ahead, _ := p.text.Peek(lookahead)
		after = string(p.sign) + string(ahead)
	}
	fen, rest, found := cutFEN(string(word)+after, string(p.title)+string(p.line.words))
	if isStart {
		fen, rest, found = xiangqi.StartFEN, after[len(movesWord.FindString(after)):], true
	}
	if !found {
		return false
	}
	// The lexer takes "\r\n" for one character.
	for range utf8.RuneCountInString(strings.ReplaceAll(after[:max(len(after)-len(rest), 0)], "\r\n", "\n")) {
		p.advance()
	}
	p.inProse = false
	p.header("FEN", fen)
	p.title = p.title[:0]
	return true
}

var engineCommands = []string{"go", "stop", "quit", "isready", "ucinewgame", "setoption", "bestmove", "info"}

// engineLine passes over a command that follows an engine's "position", given its first word.
func (p *parser) engineLine(word []rune) bool {
	if p.lineEnds == 0 || p.tagged || p.game.FEN == "" || !slices.Contains(engineCommands, string(word)) {
		return false
	}
	p.restOfLine()
	return true
}
