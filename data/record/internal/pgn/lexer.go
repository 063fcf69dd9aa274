package pgn

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode"
	"unicode/utf8"
)

const (
	endOfText rune = -1
	// maxWord leaves room for a long game written with no spaces.
	maxWord = 1 << 16
)

// A lexer reads characters, with every kind of line end as '\n'.
type lexer struct {
	text *bufio.Reader
	// sign is the next character, not yet consumed.
	sign rune
	// err is what ended the text early.
	err  error
	word []rune
}

func (l *lexer) advance() {
	if l.sign == endOfText {
		return
	}
	r, _, err := l.text.ReadRune()
	switch {
	case err != nil:
		if r = endOfText; !errors.Is(err, io.EOF) {
			l.err = err
		}
	case r == '\r':
		if next, _ := l.text.Peek(1); len(next) == 1 && next[0] == '\n' {
			_, _ = l.text.Discard(1)
		}
		r = '\n'
	}
	l.sign = r
}

func (l *lexer) atLineEnd() bool { return l.sign == '\n' || l.sign == endOfText }

// isBlank includes the marks that joining files leaves between them: byte order marks and control codes.
func isBlank(r rune) bool {
	return r >= 0 && r <= ' ' || r == '\uFEFF' ||
		r >= utf8.RuneSelf && r <= '\u3000' && (unicode.IsSpace(r) || r == '\u200B')
}

func (l *lexer) readWord() []rune {
	l.word = l.word[:0]
	for ; len(l.word) < maxWord && l.sign != endOfText && !isBlank(l.sign); l.advance() {
		switch l.sign {
		case '{', '}', '(', ')', '[', ';', '（', '）', '；':
			if len(l.word) > 0 {
				return l.word
			}
		}
		l.word = append(l.word, l.sign)
	}
	return l.word
}

func (l *lexer) restOfLine() string {
	var line []byte
	for ; !l.atLineEnd(); l.advance() {
		line = utf8.AppendRune(line, l.sign)
	}
	return string(line)
}

// readComment reads from an opening brace. One that is never closed ends where
// the next game begins, so that only its own game is lost.
func (l *lexer) readComment() (text string, closed bool) {
	var comment []byte
	for l.advance(); l.sign != '}'; l.advance() {
		if l.sign == endOfText || l.sign == '\n' && l.gameFollows() {
			return "", false
		}
		comment = utf8.AppendRune(comment, l.sign)
	}
	l.advance()
	return string(comment), true
}

// tagFollows reports whether the next line is a tag.
func (l *lexer) tagFollows() bool {
	line, _ := l.text.Peek(maxTagName)
	return bytes.HasPrefix(line, []byte("[")) && StartsWithTag(line)
}

// gameFollows reports whether the next line is a tag, and no brace closes the comment that it might be quoted in.
func (l *lexer) gameFollows() bool {
	const lookahead = 16 << 10
	if !l.tagFollows() {
		return false
	}
	ahead, _ := l.text.Peek(lookahead)
	brace := bytes.IndexAny(ahead, "{}")
	return brace < 0 || ahead[brace] == '{'
}
