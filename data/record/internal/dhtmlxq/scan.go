// Package dhtmlxq reads the games that web pages and forums embed as
// [DhtmlXQ_name]value[/DhtmlXQ_name] fields.
package dhtmlxq

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"chuhe/data/record/internal/draft"
	"chuhe/internal/flaw"
)

const (
	prefix = "dhtmlxq"
	// maxMarker is longer than any marker in use.
	maxMarker = 64
)

// Matches reports whether the start of a text holds a marker, or is a web page that may hold one later.
func Matches(head []byte) bool {
	head = bytes.ToLower(head)
	return bytes.Contains(head, []byte("["+prefix)) || bytes.HasPrefix(bytes.TrimLeft(head, "\uFEFF \t\r\n"), []byte("<"))
}

// A marker opens or closes a field, or a whole game if it names none.
type marker struct {
	field   string
	closing bool
}

// Parse returns the games in a UTF-8 text.
func Parse(text *bufio.Reader) iter.Seq[*draft.Draft] {
	return func(yield func(*draft.Draft) bool) {
		game := fields{}
		open := ""
		for {
			value, m, err := nextMarker(text, isUsed(open))
			if err != nil {
				if len(game) > 0 || open != "" {
					yield(game.atEnd(open, err))
				}
				return
			}
			// Any marker ends a field, since closing ones are often misnamed.
			if isUsed(open) {
				game[open] = value
			}
			if open = m.field; m.closing {
				open = ""
			}
			_, repeated := game[open]
			if len(game) > 0 && (m.field == "" || repeated && open == "movelist") {
				if !yield(game.draft()) {
					return
				}
				game = fields{}
			}
		}
	}
}

// atEnd returns a game that the end of the text, or an error, has left unclosed.
func (f fields) atEnd(open string, err error) *draft.Draft {
	d := f.draft()
	_, hasMoves := f["movelist"]
	switch {
	case !errors.Is(err, io.EOF):
		d.Fail(err)
	case open != "":
		d.Fail(flaw.New("cutShort", "the text is cut short in the field %q", open))
	case !hasMoves:
		d.Fail(flaw.New("cutShort", "the text is cut short before the moves"))
	}
	return d
}

// nextMarker reads past the next marker, and returns the text before it if that is wanted.
func nextMarker(text *bufio.Reader, wanted bool) (string, marker, error) {
	var before []byte
	for {
		chunk, err := text.ReadSlice('[')
		if wanted {
			before = append(before, chunk...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return "", marker{}, err
		}
		ahead, _ := text.Peek(maxMarker)
		inside, _, closed := bytes.Cut(ahead, []byte("]"))
		name, closing := bytes.CutPrefix(inside, []byte("/"))
		if !closed || len(name) < len(prefix) || !strings.EqualFold(string(name[:len(prefix)]), prefix) {
			continue
		}
		_, field, _ := strings.Cut(strings.ToLower(string(name)), "_")
		_, err = text.Discard(len(inside) + 1)
		return strings.TrimSuffix(string(before), "["), marker{field, closing}, err
	}
}
