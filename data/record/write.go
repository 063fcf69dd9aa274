package record

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// WritePGN writes a game as UTF-8 in a single call to w, or nothing if a move is
// illegal. Games written one after another make one PGN file.
// A variant has only its own notation, which is like ICCS.
func WritePGN(w io.Writer, g Game, n Notation) error {
	if g.Variant != "" && n != ICCS {
		return fmt.Errorf("%s has no %v notation", g.Variant, n)
	}
	state, err := g.First()
	if err != nil {
		return err
	}
	moves := moveText{text: append(appendTags(make([]byte, 0, 2048), g, state.FEN(), n), '\n'), state: state, notation: n, numbering: NumberingFrom(state)}
	if err := moves.line(g.MainLine(), 0, 0); err != nil {
		return err
	}
	moves.separate(0, true)
	_, err = w.Write(fmt.Appendf(moves.text, "%v\n\n", g.Result))
	return err
}

// plainTags returns the tags that a writer does not make itself, each fit for one line.
func (g Game) plainTags() (tags []Tag) {
	for _, tag := range g.Tags {
		switch name := cmp.Or(strings.Map(tagNameRune, tag.Name), "_"); strings.ToLower(name) {
		case "game", "result", "fen", "format":
		default:
			tags = append(tags, Tag{name, strings.Map(tagValueRune, tag.Value)})
		}
	}
	return tags
}

func appendTags(dst []byte, g Game, fen string, n Notation) []byte {
	// Xiangqi programs know their files by this first line.
	dst = appendTag(dst, "Game", cmp.Or(g.Variant, "Chinese Chess"))
	for _, tag := range g.plainTags() {
		dst = appendTag(dst, tag.Name, tag.Value)
	}
	dst = appendTag(dst, "Result", g.Result.String())
	if usual, _ := (Game{Variant: g.Variant}).First(); fen != usual.FEN() {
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

func tagValueRune(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

func appendTag(dst []byte, name, value string) []byte {
	dst = append(append(append(dst, '['), name...), ` "`...)
	for _, r := range value {
		if r == '"' || r == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, string(r)...)
	}
	return append(dst, "\"]\n"...)
}
