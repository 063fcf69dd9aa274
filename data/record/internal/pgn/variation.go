package pgn

import (
	"strings"
	"unicode/utf8"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
	"chuhe/internal/flaw"
)

// This file reads what stands in parentheses: a variation, or an aside such as "(!)", "(Red is better)" or "（红胜）".

func (p *parser) openParenthesis() {
	if p.nesting++; p.nesting > draft.MaxPlies {
		p.game.FailAtNextPly(flaw.New("tooDeep", "variations are nested past the limit of %d", draft.MaxPlies))
		return
	}
	from := p.game.Current()
	p.outer, p.numbered = append(p.outer, from), false
	p.game.Branch(from, from.Before+max(from.Len()-1, 0))
}

func (p *parser) closeParenthesis() {
	if p.nesting == 0 {
		p.game.FailAtNextPly(flaw.New("strayParenthesis", `")" closes no variation`))
		return
	}
	if p.nesting--; p.nesting >= draft.MaxPlies {
		return
	}
	inner := p.game.Current()
	p.game.Resume(p.outer[p.nesting])
	if p.outer = p.outer[:p.nesting]; inner.Len() > 0 || inner.Unread != nil {
		return
	}
	for _, sign := range inner.Signs[1] {
		p.game.AddSign(sign)
	}
	aside := string(inner.Comments[0])
	inner.Signs, inner.Comments = nil, nil
	if _, isResult := resultIn(aside); isResult && p.nesting == 0 {
		p.flushAside()
		p.resultAside = aside
	} else {
		p.game.AddComment(aside)
	}
}

// flushAside makes a comment of a result in parentheses, once it is clear that the game did not end there.
func (p *parser) flushAside() {
	p.game.AddComment(p.resultAside)
	p.resultAside = ""
}

// variationWord is wordOf inside parentheses.
func (p *parser) variationWord(word []rune) {
	for first := true; len(word) > 0; first = false {
		length := p.ply(word)
		if length == 0 {
			length, _ = numberLength(word, first)
			p.numbered = p.numbered || length > 0 && !isDigit(word[length-1])
		}
		if length == 0 {
			if _, isResult := resultIn(string(word[:min(len(word), maxKeyword+1)])); isResult {
				p.game.AddComment(strings.Trim(string(word), "*"))
				return
			}
			length = p.annotation(word)
		}
		if length == 0 {
			p.keepAsComment(string(word))
			return
		}
		word = word[length:]
	}
}

// keepAsComment takes the rest of a variation, from a word that is not understood. That is a flaw unless the parentheses hold only prose.
func (p *parser) keepAsComment(word string) {
	if line := p.game.Current(); line.Len() > 0 || p.numbered || likeAMove.MatchString(word) {
		line.Unread = notation.NotAMove(word)
	}
	text, depth := []byte(word), 0
	for p.sign != endOfText {
		switch notation.Narrow(p.sign) {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 || p.sign == '\n' && p.tagFollows() {
			break
		}
		if p.sign == '{' {
			comment, _ := p.readComment()
			text = append(text, comment...)
			continue
		}
		text = utf8.AppendRune(text, p.sign)
		p.advance()
	}
	p.game.AddComment(string(text))
}
