// Package pgn reads PGN as xiangqi programs write it, and PlayOK's form of it.
//
// Between games any text is passed over, since files carry titles and
// advertisements. Within a game every word must be understood, so
// that no move is ever dropped in silence.
package pgn

import (
	"bufio"
	"iter"
	"slices"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
	"chuhe/game"
	"chuhe/game/all"
	"chuhe/internal/flaw"
)

// A stage is how far the current game has got.
type stage uint8

const (
	betweenGames stage = iota
	inTags
	inMoves
)

type parser struct {
	lexer
	yield   func(*draft.Draft) bool
	stopped bool

	game    *draft.Draft
	stage   stage
	nesting int
	// outer holds the lines that the open parentheses interrupt, and numbered says that the innermost has had a move number.
	outer    []*draft.Line
	numbered bool
	// resultAside is a result in parentheses after the last move so far.
	resultAside string
	// terminated says that the moves were followed by a result or a "*".
	terminated bool
	// lineEnds counts those since the last token.
	lineEnds int
	// inProse marks a line between games on which a word was not understood.
	inProse bool
	// afterFirstNumber is set between a "1." and the token after it.
	afterFirstNumber bool
	// inFooter is set from a ruled line until the next game.
	inFooter bool
	// tagged says that the game has tags in brackets, or PlayOK's.
	tagged    bool
	line      line
	title     []rune
	interlude *interlude
}

// Parse returns the games in a UTF-8 text. Its buffer must hold 16 KiB.
func Parse(text *bufio.Reader) iter.Seq[*draft.Draft] {
	return func(yield func(*draft.Draft) bool) {
		p := parser{lexer: lexer{text: text}, yield: yield, game: new(draft.Draft), lineEnds: 1}
		for p.advance(); p.sign != endOfText && !p.stopped; {
			if !isBlank(p.sign) {
				p.token()
				p.lineEnds = 0
				continue
			}
			if p.sign == '\n' {
				p.endLine()
			}
			p.advance()
		}
		if p.err != nil {
			p.game.Fail(p.err)
		}
		p.endGame()
	}
}

func (p *parser) token() {
	switch sign := notation.Narrow(p.sign); {
	case p.sign == '[':
		p.bracket()
	case p.sign == '{' && !p.inProse:
		p.comment()
	case sign == ';' && (p.stage == inMoves || p.nesting > 0):
		p.game.AddComment(strings.TrimLeft(p.restOfLine(), ";；"))
	case sign == ';', sign == '%' && p.lineEnds > 0:
		p.restOfLine()
	case (sign == '(' || sign == ')') && p.stage != betweenGames && !p.inProse:
		if p.advance(); sign == '(' {
			p.openParenthesis()
		} else {
			p.closeParenthesis()
		}
	case p.nesting > 0:
		p.variationWord(p.readWord())
	default:
		word := p.readWord()
		if !p.tagged && len(p.line.words) < maxTitle {
			p.line.words = append(append(p.line.words, word...), ' ')
		}
		if !p.headerLine(word) && !p.bareFEN(word) && !p.engineLine(word) {
			p.wordOf(word)
		}
	}
}

func (p *parser) comment() {
	text, closed := p.readComment()
	if !closed && p.err == nil && (p.stage != betweenGames || !p.inFooter) {
		p.stage = inMoves
		p.game.FailAtNextPly(flaw.New("openComment", "a comment is never closed"))
	}
	p.game.AddComment(text)
}

func (p *parser) bracket() {
	text := p.readTag()
	switch name, value, form := parseTag(text); {
	case form == quoted, form == unquoted && p.stage == inTags:
		p.tag(name, value)
	case p.stage == inTags:
		p.game.Fail(flaw.New("badTag", "the tag %.40q is not like [Name \"value\"]", "["+text))
	case p.lineEnds > 0 && StartsWithTag([]byte("["+text)):
		p.tag(name, "")
		p.game.Fail(flaw.New("openTag", "the tag %s is never closed", name))
	case p.nesting > 0:
		p.keepAsComment("[" + text)
	default:
		if result, ok := resultIn(text); ok && p.stage == inMoves {
			p.endWith(result)
		} else {
			p.unknown("[" + text)
		}
	}
}

func (p *parser) tag(name, value string) {
	if strings.EqualFold(name, "White") {
		name = "Red"
	}
	// A game may have no moves, and then only a repeated tag shows where the next begins.
	earlier := slices.IndexFunc(p.game.Tags, func(t draft.Tag) bool { return t.Name == name })
	if p.stage == betweenGames {
		p.game = new(draft.Draft)
	}
	if p.stage != inTags || earlier == 0 || earlier > 0 && p.lineEnds > 1 {
		p.endGame()
	}
	p.stage, p.tagged, p.inProse, p.inFooter = inTags, true, false, false
	p.addTag(name, value)
}

func (p *parser) addTag(name, value string) {
	p.game.AddTag(name, strings.Trim(value, "\x00"))
	switch {
	case strings.EqualFold(name, "FEN"):
		p.game.FEN = strings.TrimSpace(value)
		if fen, rest, found := cutFEN(p.game.FEN, ""); found && rest == "" {
			p.game.FEN = fen
		}
	case strings.EqualFold(name, "Game"), strings.EqualFold(name, "Variant"):
		if variant := strings.ToLower(strings.TrimSpace(value)); variant != all.Default && slices.Contains(all.Names(), variant) {
			p.game.Variant = variant
		}
	case strings.EqualFold(name, "Result"):
		p.game.Result, _ = draft.ParseResult(strings.TrimSpace(value))
	}
}

// playOKLine reads the rest of a header line, such as "RED name ; 1500 ;;".
func (p *parser) playOKLine(name string) {
	value, rest, _ := strings.Cut(p.restOfLine(), ";")
	p.tag(name, strings.TrimSpace(value))
	if rest = strings.Trim(rest, "; \t"); rest != "" {
		if second, ok := map[string]string{"Red": "RedElo", "Black": "BlackElo", "Event": "TimeControl"}[name]; ok {
			p.game.AddTag(second, rest)
		}
	}
}

// endWith ends the game at its result. A Result tag that names one prevails.
func (p *parser) endWith(result game.Result) {
	if p.stage == betweenGames && len(p.game.Tags) > 0 {
		return
	}
	if result != game.Ongoing {
		p.flushAside()
	}
	p.stateResult(result)
	p.terminated = true
	p.endGame()
}

func (p *parser) stateResult(result game.Result) {
	if p.game.Result == game.Ongoing {
		p.game.Result = result
	} else if result != game.Ongoing && result != p.game.Result {
		p.game.Doubt(flaw.New("twoResults", "its Result tag says %v, which is taken, but its moves end with %v", p.game.Result, result))
	}
}

// resultIn reads a result that may stand in brackets.
func resultIn(text string) (game.Result, bool) {
	return draft.ParseResult(strings.Trim(strings.Map(notation.Narrow, text), "[]【】〔〕「」<>。.! "))
}

// takeLateResult takes a result in parentheses after the last move, or in a comment that ends a game with no other.
func (p *parser) takeLateResult() {
	text := p.resultAside
	if text == "" && !p.terminated && p.game.Result == game.Ongoing && p.game.Len() > 0 {
		text = string(p.game.Comments[p.game.Len()])
	}
	result, _ := resultIn(text)
	p.stateResult(result)
}

func (p *parser) endGame() {
	if in := p.interlude; in != nil && !in.afterBlank {
		p.closeInterlude(false)
	}
	if p.nesting > 0 {
		p.game.FailAtNextPly(flaw.New("openVariation", "a variation is never closed"))
	}
	p.takeLateResult()
	// A header with a FEN is a position, even with no moves.
	if (p.stage != betweenGames || p.game.FEN != "") && !p.stopped {
		p.stopped = !p.yield(p.game)
	}
	p.game, p.stage, p.nesting, p.afterFirstNumber = new(draft.Draft), betweenGames, 0, false
	p.tagged, p.interlude, p.title = false, nil, p.title[:0]
	p.outer, p.resultAside, p.terminated = nil, "", false
}
