package record

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"chuhe/game/xiangqi"
)

// WritePGN writes a game as UTF-8 in a single call to w, or nothing if a move is
// illegal. Games written one after another make one PGN file.
func WritePGN(w io.Writer, g Game, n Notation) error {
	p, err := g.start()
	if err != nil {
		return err
	}
	text := appendTags(make([]byte, 0, 2048), g, p.FEN(), n)
	if text, err = appendMoves(append(text, '\n'), g, p, n); err != nil {
		return err
	}
	_, err = w.Write(fmt.Appendf(text, "%v\n\n", g.Result))
	return err
}

func appendTags(dst []byte, g Game, fen string, n Notation) []byte {
	// Xiangqi programs know their files by this first line.
	dst = appendTag(dst, "Game", "Chinese Chess")
	for _, tag := range g.Tags {
		switch name := cmp.Or(strings.Map(tagNameRune, tag.Name), "_"); strings.ToLower(name) {
		case "game", "result", "fen", "format":
		default:
			dst = appendTag(dst, name, tag.Value)
		}
	}
	dst = appendTag(dst, "Result", g.Result.String())
	if fen != xiangqi.StartFEN {
		dst = appendTag(dst, "FEN", fen)
	}
	return appendTag(dst, "Format", n.String())
}

func tagNameRune(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return '_'
}

func appendTag(dst []byte, name, value string) []byte {
	dst = append(append(append(dst, '['), name...), ` "`...)
	for _, r := range value {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\')
		case unicode.IsControl(r):
			r = ' '
		}
		dst = append(dst, string(r)...)
	}
	return append(dst, "\"]\n"...)
}

// appendMoves writes one numbered move a line, and leaves p at the game's end.
func appendMoves(dst []byte, g Game, p *xiangqi.Position, n Notation) ([]byte, error) {
	dst = appendComment(dst, g.Comments[0])
	number, midLine := int64(1), false
	for i, m := range g.Moves {
		if !p.Legal(m) {
			return nil, illegalMove(p, m, i+1)
		}
		red := p.Mover() == xiangqi.Red
		switch {
		case midLine:
			dst = append(dst, ' ')
		case red:
			dst = append(strconv.AppendInt(dst, number, 10), ". "...)
		default:
			dst = append(strconv.AppendInt(dst, number, 10), ". ... "...)
		}
		dst = n.appendMove(dst, p, m)
		p.Play(m)
		if !red {
			number++
		}
		comment := g.Comments[i+1]
		if midLine = red && comment == "" && i+1 < len(g.Moves); !midLine {
			dst = appendComment(append(dst, '\n'), comment)
		}
	}
	return dst, nil
}

func appendComment(dst []byte, comment string) []byte {
	if comment == "" {
		return dst
	}
	return fmt.Appendf(dst, "{%s}\n", strings.Map(commentRune, comment))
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
