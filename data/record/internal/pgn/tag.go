package pgn

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxTagName is enough of a line to see a tag's name and opening quote.
const maxTagName = 64

var tagStart = regexp.MustCompile(`^[\s\x{FEFF}]*\[\w+[ \t]+"`)

// StartsWithTag reports whether the first thing in a text is a PGN tag.
func StartsWithTag(text []byte) bool { return tagStart.Match(text) }

// readTag reads from an opening bracket to its end, or to the end of the line.
// Tools seldom escape quotes, so only a quote before a bracket closes a value.
func (l *lexer) readTag() string {
	var text []byte
	quotes, afterQuote, escaped := 0, false, false
	for l.advance(); !l.atLineEnd(); l.advance() {
		if l.sign == ']' && (quotes == 0 || quotes > 1 && afterQuote) {
			l.advance()
			return string(append(text, ']'))
		}
		if l.sign != ' ' {
			if afterQuote = l.sign == '"' && !escaped; afterQuote {
				quotes++
			}
		}
		escaped = l.sign == '\\' && !escaped
		text = utf8.AppendRune(text, l.sign)
	}
	return string(text)
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// A tagForm says how closely some text in brackets follows the form of a tag.
type tagForm uint8

const (
	malformed tagForm = iota
	unquoted
	quoted
)

// parseTag takes what readTag returned.
func parseTag(text string) (name, value string, form tagForm) {
	text, closed := strings.CutSuffix(strings.TrimSpace(text), "]")
	nameEnd := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
	if nameEnd < 0 {
		nameEnd = len(text)
	}
	name, value = text[:nameEnd], strings.TrimSpace(text[nameEnd:])
	if !closed || name == "" {
		return name, value, malformed
	}
	for _, quotes := range [][2]string{{`"`, `"`}, {"“", "”"}} {
		if inside, ok := strings.CutPrefix(value, quotes[0]); ok {
			inside = strings.TrimSuffix(inside, quotes[1])
			if strings.Contains(inside, `\`) {
				inside = unescaper.Replace(inside)
			}
			return name, inside, quoted
		}
	}
	return name, value, unquoted
}

// playOKTags are the words that begin the header lines of PlayOK's files.
var playOKTags = map[string]string{
	"FORMAT": "Format", "GAME": "Title", "RED": "Red", "BLACK": "Black", "RESULT": "Result",
	"DATE": "Date", "EVENT": "Event", "SITE": "Site", "ROUND": "Round", "FEN": "FEN",
}
