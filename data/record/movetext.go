package record

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"chuhe/data/record/internal/notation"
	"chuhe/game"
	"chuhe/game/xiangqi"
)

const (
	// A variation's text goes on in a new line after variationWidth bytes, indented by its depth up to maxIndent.
	variationWidth = 72
	maxIndent      = 8
)

// A moveText is the part of PGN after the tags. The main line has one numbered move a line, as xiangqi programs expect.
type moveText struct {
	text      []byte
	state     game.State
	notation  Notation
	numbering Numbering
	// lineStart is where the last line of the text begins.
	lineStart int
}

// line writes a line that begins after so many of the game's plies.
func (w *moveText) line(l Line, before, depth int) error {
	w.comment(l.Comments[0], depth)
	interrupted := true
	return l.Walk(w.state, func(n int, ply []game.Move) error {
		if number, seat := w.numbering.Of(before + n); seat == game.First || interrupted {
			w.separate(depth, depth == 0)
			w.text = append(strconv.AppendInt(w.text, int64(number), 10), [...]string{".", ". ..."}[seat]...)
		}
		w.text = append(w.text, ' ')
		if p, ok := w.state.(*xiangqi.Position); ok {
			w.text = w.notation.appendMove(w.text, p, ply[0])
		} else {
			w.text = append(w.text, PlyWord(w.state, ply)...)
		}
		if err := w.signs(l.Signs[n+1]); err != nil {
			return fmt.Errorf("ply %d: %w", before+n+1, err)
		}
		w.comment(l.Comments[n+1], depth)
		interrupted = l.Comments[n+1] != "" || len(l.Variations[n]) > 0
		for _, variation := range l.Variations[n] {
			w.separate(depth+1, true)
			w.text = append(w.text, '(')
			if err := w.line(variation, before+n, depth+1); err != nil {
				return fmt.Errorf("in a variation of ply %d: %w", before+n+1, err)
			}
			w.text = append(w.text, ')')
		}
		if len(l.Variations[n]) > 0 {
			// What follows begins a line of its own.
			w.lineStart = -variationWidth
		}
		return nil
	})
}

// separate parts what comes next from what came before.
func (w *moveText) separate(depth int, newLine bool) {
	switch last := w.text[len(w.text)-1]; {
	case last == '\n', last == '(' && !newLine:
	case newLine || len(w.text)-w.lineStart > variationWidth:
		w.lineStart = len(w.text) + 1
		w.text = append(append(w.text, '\n'), strings.Repeat(" ", min(depth, maxIndent))...)
	default:
		w.text = append(w.text, ' ')
	}
}

func (w *moveText) signs(signs []string) error {
	for i, text := range signs {
		sign, length := notation.ScanSign([]rune(text))
		if length == 0 || length < len([]rune(text)) {
			return fmt.Errorf("%.20q is not a sign like ! or $14", text)
		}
		if i > 0 || sign[0] == '$' {
			sign = " " + notation.SignCode(sign)
		}
		w.text = append(w.text, sign...)
	}
	return nil
}

func (w *moveText) comment(comment string, depth int) {
	if comment != "" {
		w.separate(depth, depth == 0)
		w.text = fmt.Appendf(w.text, "{%s}", strings.Map(commentRune, comment))
	}
}

// commentRune gives braces their full-width forms, since PGN cannot escape them.
func commentRune(r rune) rune {
	switch {
	case r == '{':
		return '｛'
	case r == '}':
		return '｝'
	case unicode.IsControl(r) && r != '\n' && r != '\t':
		return -1
	}
	return r
}
