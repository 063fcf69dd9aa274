package pgn

import (
	"regexp"
	"slices"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/data/record/internal/notation"
	"chuhe/game"
)

// This file reads the games that have no tags in brackets, but title lines or a header of "name: value" lines.

// A line is what has been seen of the current line.
type line struct {
	afterBlank bool
	// begun is set by a move, or by a move number with its dot.
	begun bool
	words []rune
}

// maxTitle bounds the title that is made of the prose before a game.
const maxTitle = 200

func (p *parser) endLine() {
	if p.inProse {
		if p.line.afterBlank {
			p.title = p.title[:0]
		}
		p.title = append(p.title, p.line.words[:min(len(p.line.words), maxTitle-len(p.title))]...)
	}
	p.lineEnds++
	p.inProse, p.line = false, line{afterBlank: p.lineEnds > 1, words: p.line.words[:0]}
}

// An interlude is prose after the moves of a game without tags. Only what follows tells whether it is the next game's title, or a flaw.
type interlude struct {
	firstWord  string
	afterBlank bool
}

var likeAMove = regexp.MustCompile(`^([a-zA-Z]{1,2}\d.{0,3}|.{1,3}[进進退平].?)$`)

// beginsInterlude reports whether an unknown word may be prose.
func (p *parser) beginsInterlude(word string) bool {
	if p.stage != inMoves || p.tagged || p.line.begun || likeAMove.MatchString(word) {
		return false
	}
	if p.interlude == nil {
		p.interlude, p.title = &interlude{word, p.line.afterBlank}, p.title[:0]
	}
	return true
}

// closeInterlude ends the game before the prose, or fails it if the prose lies among its moves.
func (p *parser) closeInterlude(newGame bool) {
	if p.interlude == nil {
		return
	}
	word, title := p.interlude.firstWord, slices.Clone(p.title)
	if p.interlude = nil; !newGame {
		p.game.FailAtNextPly(notation.NotAMove(word))
		return
	}
	p.endGame()
	p.title = title
}

// beginMoves gives a game without tags the prose before it as a title.
func (p *parser) beginMoves() {
	if title := strings.TrimSpace(string(p.title)); p.stage == betweenGames && len(p.game.Tags) == 0 && title != "" {
		p.game.AddTag("Title", title)
	}
	p.stage, p.inProse, p.inFooter, p.afterFirstNumber, p.line.begun = inMoves, false, false, false, true
}

var headerTags = func() map[string]string {
	tags := map[string]string{}
	for _, names := range []string{
		"Title 标题 標題", "Event 赛事 賽事 比赛 比賽 比赛名称", "Round 轮次 輪次", "Date 日期 时间 時間 比赛日期", "Site 地点 地點 比赛地点",
		"Red 红方 紅方 红方棋手", "Black 黑方 黑方棋手", "RedTeam 红方单位", "BlackTeam 黑方单位", "Result 结果 結果 比赛结果 棋局结果",
		"Opening 开局 開局", "Annotator 评注 評註 评论", "Author 作者", "FEN 局面",
	} {
		for name := range strings.FieldsSeq(names) {
			tags[strings.ToLower(name)] = strings.Fields(names)[0]
		}
	}
	return tags
}()

// headerLine takes a line such as "红方：甲", given its first word. It begins no game, since prose has such lines too.
func (p *parser) headerLine(word []rune) bool {
	const longestName = len("Annotator")
	if p.lineEnds == 0 || p.stage == inMoves && p.tagged {
		return false
	}
	colon := slices.IndexFunc(word, isColon)
	name, value := word, ""
	if colon >= 0 {
		name, value = word[:colon], string(word[colon+1:])
	}
	if len(name) > longestName {
		return false
	}
	tag := headerTags[strings.ToLower(string(name))]
	if tag == "" || colon < 0 && !p.takeColon() {
		return false
	}
	p.header(tag, strings.TrimSpace(value+p.restOfLine()))
	return true
}

func isColon(r rune) bool { return notation.Narrow(r) == ':' }

func (p *parser) takeColon() bool {
	for isBlank(p.sign) && !p.atLineEnd() {
		p.advance()
	}
	found := isColon(p.sign)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) header(name, value string) {
	repeated := slices.ContainsFunc(p.game.Tags, func(t draft.Tag) bool { return t.Name == name })
	footer := name == "Result" && p.game.Result == game.Ongoing && p.interlude == nil
	if p.closeInterlude(true); p.stage == inMoves && !footer || p.stage == betweenGames && repeated {
		p.endGame()
	}
	if value != "" {
		p.addTag(name, value)
	}
}
