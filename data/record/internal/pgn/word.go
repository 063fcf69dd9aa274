package pgn

import (
	"regexp"
	"strings"
	"unicode"

	"chuhe/data/record/internal/notation"
	"chuhe/game"
)

// wordOf takes a run of characters with no space, which may hold several things: "1.炮二平五!马８进７".
func (p *parser) wordOf(word []rune) {
	for first := true; len(word) > 0; first = false {
		if length := p.ply(word); length > 0 {
			word = word[length:]
			continue
		}
		if length := p.moveNumber(word, first); length > 0 {
			word = word[length:]
			continue
		}
		if p.keyword(word, first) {
			return
		}
		length := p.annotation(word)
		if length == 0 {
			p.unknown(string(word))
			return
		}
		word = word[length:]
	}
}

// revealingPly is two squares, and a letter for each piece shown.
var revealingPly = regexp.MustCompile(`^[a-iA-I]\d-?[a-iA-I]\d[a-zA-Z]*`)

// ply takes the ply with which a word begins, and returns its length.
func (p *parser) ply(word []rune) int {
	if p.game.Variant == "" {
		m, length := notation.Scan(word)
		if length == 0 || !m.Distinct() && !p.expectsMove() {
			return 0
		}
		p.move(m)
		return length
	}
	const longest = len("a0-a1Rr") + 1
	text := revealingPly.FindString(strings.Map(notation.Narrow, string(word[:min(len(word), longest)])))
	if text != "" {
		if p.stage, p.afterFirstNumber = inMoves, false; p.nesting == 0 {
			p.flushAside()
		}
		p.game.AddWord(text)
	}
	return len(text)
}

func (p *parser) move(m notation.Move) {
	if p.nesting > 0 {
		p.game.AddMove(m)
		return
	}
	if p.inProse && !p.afterFirstNumber {
		if p.interlude != nil {
			// The move may be the game's, so now only a "1." shows that this is a title.
			p.interlude.afterBlank = false
		}
		return
	}
	p.closeInterlude(p.interlude != nil && (p.afterFirstNumber || p.interlude.afterBlank && !p.line.begun))
	p.beginMoves()
	p.flushAside()
	p.game.AddMove(m)
}

func (p *parser) expectsMove() bool {
	if p.stage == betweenGames || p.interlude != nil {
		return p.afterFirstNumber && !p.inProse
	}
	return true
}

func isDigit(r rune) bool { r = notation.Narrow(r); return r >= '0' && r <= '9' }

func countDigits(word []rune) int {
	n := 0
	for n < len(word) && isDigit(word[n]) {
		n++
	}
	return n
}

// numberLength measures the move number with which a word begins, and counts its digits.
func numberLength(word []rune, wholeWord bool) (length, digits int) {
	if digits = countDigits(word); digits == 0 || notation.Narrow(word[0]) == '0' && digits == 1 {
		return 0, 0
	}
	rest := word[digits:]
	if len(rest) > 0 && strings.ContainsRune(".、。", notation.Narrow(rest[0])) {
		return digits + 1, digits
	}
	if _, move := notation.Scan(rest); !wholeWord || len(rest) > 0 && move == 0 {
		return 0, 0
	}
	return digits, digits
}

// moveNumber takes the number with which a word of the main line begins, and returns its length.
func (p *parser) moveNumber(word []rune, wholeWord bool) int {
	length, digits := numberLength(word, wholeWord)
	if length == 0 {
		return 0
	}
	p.line.begun = p.line.begun || length > digits
	isFirst := digits == 1 && notation.Narrow(word[0]) == '1'
	// With neither tags nor results, only the move numbers separate the games.
	if isFirst && p.lineEnds > 0 && wholeWord && (len(p.game.Plies) > 2 || p.resultAside != "") && !p.tagged && p.interlude == nil {
		p.endGame()
	}
	p.afterFirstNumber = isFirst
	return length
}

// maxKeyword is the length of the longest word that keyword knows, a ruled line aside.
const maxKeyword = 8

// keyword acts on a result, a ruled line, or a word of PlayOK's frame.
func (p *parser) keyword(word []rune, wholeWord bool) bool {
	text := strings.Map(notation.Narrow, string(word[:min(len(word), maxKeyword+1)]))
	if result, ok := resultIn(text); ok {
		if p.interlude != nil && (p.inProse || p.interlude.afterBlank) {
			// It is part of a title.
			return false
		}
		p.endWith(result)
		return true
	}
	switch name := playOKTags[text]; {
	case !wholeWord:
		return false
	case name != "" && p.lineEnds > 0:
		p.playOKLine(name)
	case text == "START" && p.sign == '{':
		p.advance()
	case text == "}END":
		p.endWith(game.Ongoing)
	case strings.HasPrefix(text, "===") || strings.HasPrefix(text, "----"):
		if p.stage == inMoves {
			p.endGame()
		}
		p.inFooter = p.stage == betweenGames
	default:
		return false
	}
	return true
}

// annotation takes the sign or the punctuation with which a word begins, and returns its length.
func (p *parser) annotation(word []rune) int {
	amongMoves := p.nesting > 0 || p.stage == inMoves && !p.inProse && p.interlude == nil
	// After a blank line, an N may begin the next game's title.
	if sign, length := notation.ScanSign(word); length > 0 && (!unicode.IsLetter(word[0]) || amongMoves && (p.tagged || p.lineEnds < 2)) {
		if amongMoves {
			p.game.AddSign(sign)
		}
		return length
	}
	if strings.ContainsRune(".…+#,、。", notation.Narrow(word[0])) {
		return 1
	}
	return 0
}

// unknown fails the game, unless there is none.
func (p *parser) unknown(word string) {
	if p.beginsInterlude(word) || p.interlude != nil && p.inProse {
		p.inProse, p.afterFirstNumber = true, false
		return
	}
	if p.stage == betweenGames && (!p.afterFirstNumber || p.inFooter || p.inProse || !p.movesFollow()) {
		p.inProse, p.afterFirstNumber = true, false
		return
	}
	p.stage = inMoves
	p.game.FailAtNextPly(notation.NotAMove(word))
}

// movesFollow distinguishes a game with a garbled first move from a numbered heading.
func (p *parser) movesFollow() bool {
	ahead, _ := p.text.Peek(32)
	m, length := notation.Scan([]rune(strings.TrimLeftFunc(string(ahead), isBlank)))
	return length > 0 && m.Distinct()
}
